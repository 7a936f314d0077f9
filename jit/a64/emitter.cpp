#include "jit/a64/emitter.h"

#include <linux/membarrier.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstring>

#include "vm/base/system_calls.h"

namespace breve::jit {
namespace {

using Emitter = MacroAssembler::Emitter;

constexpr uint32_t kAdrp = 0x9000'0000;
constexpr uint32_t kAdrpShift = 12;  // fixed by the instruction, whatever the size of a page

// Done as the library is loaded: while the process has one thread this is quick, and later it takes
// milliseconds.
const bool canSynchronizeCores =
    syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED_SYNC_CORE, 0, 0) == 0;

void insertBits(std::byte* bytes, int64_t value, uint32_t width, uint32_t position) {
  uint32_t word = 0;
  std::memcpy(&word, bytes, sizeof(word));
  word |= (static_cast<uint32_t>(value) & ((1U << width) - 1)) << position;
  std::memcpy(bytes, &word, sizeof(word));
}

}  // namespace

bool encodeField(Field field, std::byte* bytes, int64_t site, int64_t target) {
  const auto insertDistance = [&](uint32_t width, uint32_t position) {
    const int64_t instructions = (target - site) / kInstructionSize;
    insertBits(bytes, instructions, width, position);
    return fitsSigned(instructions, width);
  };
  switch (field) {
    case Field::kDistance14: return insertDistance(14, 5);
    case Field::kDistance19: return insertDistance(19, 5);
    case Field::kDistance26: return insertDistance(26, 0);
    case Field::kPage: {
      const int64_t pages = (target >> kAdrpShift) - (site >> kAdrpShift);
      insertBits(bytes, pages, 2, 29);
      insertBits(bytes, pages >> 2, 19, 5);
      return fitsSigned(pages, 21);
    }
    case Field::kLowTwelve: insertBits(bytes, target, kAdrpShift, 10); return true;
  }
}

// The cache maintenance reaches every core, but a core's pipeline may still hold what it fetched
// before. The system call interrupts just those cores that are running one of our threads.
void publishInstructions(std::span<std::byte> code) {
  char* start = reinterpret_cast<char*>(code.data());
  __builtin___clear_cache(start, start + code.size());
  if (canSynchronizeCores) {
    mustSucceed(syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED_SYNC_CORE, 0, 0),
                "membarrier");
  }
}

void Emitter::begin(bool withLongBranches) {
  static const bool cpuHasAtomics = (getauxval(AT_HWCAP) & HWCAP_ATOMICS) != 0;
  buffer.clear();
  frameSize.reset();
  longBranches = withLongBranches;
  farForms = assemblerSwitches.farForms;
  hasAtomics = cpuHasAtomics && !assemblerSwitches.baselineCpu;
}

void Emitter::loadPage(Register destination, uint32_t address) {
  emitWithDistance(kAdrp | indexOf(destination), Field::kPage,
                   reinterpret_cast<const void*>(uintptr_t{address}));
}

void Emitter::loadLabelAddress(Register destination, Label label) {
  const uint32_t site = buffer.offset();
  embedUInt32(kAdrp | indexOf(destination));
  add(gp(destination), gp(destination), 0);
  buffer.setAddress(Field::kPage, site, label);
  buffer.setAddress(Field::kLowTwelve, site + kInstructionSize, label);
}

bool Emitter::fitsAddition(int64_t value) const {
  return !farForms && ((value & ~0xfff) == 0 || (value & ~0xfff'000) == 0);
}

bool Emitter::fitsBitwise(Kind kind, int64_t value) const {
  return !farForms && a64::Utils::isLogicalImm(unsignedValue(kind, value), bitsIn(kind));
}

void Emitter::addConstant(Kind kind, Register destination, Register source, int64_t value,
                          Register scratch) {
  if (value == 0) return moveRegister(kind, destination, source);
  const Inst instruction = value < 0 ? Inst::kIdSub : Inst::kIdAdd;
  const int64_t magnitude = value < 0 ? wrappingNegation(value) : value;
  const a64::Gp result = gp(destination, kind);
  if (fitsAddition(magnitude)) {
    emit(instruction, result, gp(source, kind), magnitude);
  } else if (fitsAddition(magnitude & ~0xfff) && destination != kStackPointer) {
    // The stack pointer moves in one step, or a signal between two could overwrite the frame.
    emit(instruction, result, gp(source, kind), magnitude & ~0xfff);
    emit(instruction, result, result, magnitude & 0xfff);
  } else {
    moveConstant(kind, scratch, magnitude);
    emit(instruction, result, gp(source, kind), gp(scratch, kind));
  }
}

}  // namespace breve::jit
