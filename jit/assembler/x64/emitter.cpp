#include "jit/assembler/x64/emitter.h"

#include <cstring>

// The C library has asked the CPU already, and CPUID is slow in a virtual machine.
using _Bool = bool;  // NOLINT(bugprone-reserved-identifier): this header is written in C
#include <sys/platform/x86.h>

#include "vm/base/fatal.h"

namespace breve::jit {
namespace {

constexpr uint64_t kLevel2 = 1;
constexpr uint64_t kLevel3 = 2;

}  // namespace

bool encodeField(FieldForm field, std::byte* bytes, int64_t site, int64_t target) {
  if (field == FieldForm::kDistance8) {
    const int64_t distance = target - (site + 1);
    *bytes = static_cast<std::byte>(distance);
    return fitsSigned(distance, 8);
  }
  if (field == FieldForm::kAddress64) {
    std::memcpy(bytes, &target, sizeof(target));
    return true;
  }
  const auto word =
      static_cast<int32_t>(field == FieldForm::kAddress32 ? target : target - (site + 4));
  std::memcpy(bytes, &word, sizeof(word));
  return true;
}

uint64_t featuresInUse() {
  static const bool hasLevel2 = CPU_FEATURE_ACTIVE(POPCNT) && CPU_FEATURE_ACTIVE(SSE4_1);
  static const bool hasLevel3 = CPU_FEATURE_ACTIVE(AVX) && CPU_FEATURE_ACTIVE(BMI1) &&
                                CPU_FEATURE_ACTIVE(BMI2) && CPU_FEATURE_ACTIVE(LZCNT);
  if (assemblerSwitches.baselineCpu || !hasLevel2) return 0;
  return hasLevel3 ? kLevel2 | kLevel3 : kLevel2;
}

void MacroAssembler::Emitter::begin(bool withLongBranches) {
  buffer.clear();
  addEncodingOptions(asmjit::EncodingOptions::kOptimizedAlign);
  longBranches = withLongBranches;
  hasLevel2 = (featuresInUse() & kLevel2) != 0;
  hasLevel3 = (featuresInUse() & kLevel3) != 0;
}

void MacroAssembler::Emitter::noteField(Operand constant, uint32_t bytesAfter) {
  if (constant.symbol() == Symbol::kNone) return;
  uint32_t encoded = 0;
  const uint32_t site = buffer.offset() - bytesAfter - sizeof(encoded);
  std::memcpy(&encoded, bufferData() + site, sizeof(encoded));
  if (encoded != constant.valueInThisRun())
    fatal("an address is not where its instruction should have it");
  buffer.setConstant(FieldForm::kAddress32, site, constant);
}

}  // namespace breve::jit
