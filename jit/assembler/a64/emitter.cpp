#include "jit/assembler/a64/emitter.h"

#include <linux/membarrier.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstring>

#include "vm/base/system_calls.h"

namespace breve::jit {
namespace {

using Emitter = MacroAssembler::Emitter;

constexpr uint64_t kAtomics = 1;

constexpr uint32_t kMoveZeroing = 0xd280'0000;
constexpr uint32_t kMoveKeeping = 0xf280'0000;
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

bool encodeField(FieldForm field, std::byte* bytes, int64_t site, int64_t target) {
  const auto insertDistance = [&](uint32_t width, uint32_t position) {
    const int64_t instructions = (target - site) / kInstructionSize;
    insertBits(bytes, instructions, width, position);
    return fitsSigned(instructions, width);
  };
  const auto insertHalves = [&](size_t count) {
    for (size_t i = 0; i < count; ++i)
      insertBits(bytes + i * kInstructionSize, target >> 16 * i, 16, 5);
  };
  switch (field) {
    case FieldForm::kDistance14: return insertDistance(14, 5);
    case FieldForm::kDistance19: return insertDistance(19, 5);
    case FieldForm::kDistance26: return insertDistance(26, 0);
    case FieldForm::kPage: {
      const int64_t pages = (target >> kAdrpShift) - (site >> kAdrpShift);
      insertBits(bytes, pages, 2, 29);
      insertBits(bytes, pages >> 2, 19, 5);
      return fitsSigned(pages, 21);
    }
    case FieldForm::kLowTwelve: insertBits(bytes, target, kAdrpShift, 10); return true;
    case FieldForm::kMove32: insertHalves(2); return fitsUnsigned(target, 32);
    case FieldForm::kMove64: insertHalves(4); return true;
    case FieldForm::kAddress32: {
      const auto word = static_cast<uint32_t>(target);
      std::memcpy(bytes, &word, sizeof(word));
      return true;
    }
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

uint64_t featuresInUse() {
  static const bool hasAtomics = (getauxval(AT_HWCAP) & HWCAP_ATOMICS) != 0;
  return hasAtomics && !assemblerSwitches.baselineCpu ? kAtomics : 0;
}

void Emitter::begin(bool withLongBranches) {
  buffer.clear();
  frameSize.reset();
  longBranches = withLongBranches;
  farForms = assemblerSwitches.farForms;
  hasAtomics = (featuresInUse() & kAtomics) != 0;
}

void Emitter::loadPage(Register destination, Operand address) {
  buffer.setConstant(FieldForm::kPage, buffer.offset(), address);
  embedUInt32(kAdrp | indexOf(destination));
}

void Emitter::moveSymbol(Kind kind, Register destination, Operand symbolic) {
  buffer.setConstant(isWide(kind) ? FieldForm::kMove64 : FieldForm::kMove32, buffer.offset(),
                     symbolic);
  for (uint32_t half = 0; half < bitsIn(kind) / 16; ++half)
    embedUInt32((half == 0 ? kMoveZeroing : kMoveKeeping) | half << 21 | indexOf(destination));
}

void Emitter::loadLabelAddress(Register destination, Label label) {
  const uint32_t site = buffer.offset();
  embedUInt32(kAdrp | indexOf(destination));
  add(gp(destination), gp(destination), 0);
  buffer.setAddress(FieldForm::kPage, site, label);
  buffer.setAddress(FieldForm::kLowTwelve, site + kInstructionSize, label);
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
