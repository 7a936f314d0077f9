// Jumps, comparisons and branches on AArch64.
#include <array>
#include <bit>

#include "jit/assembler/a64/emitter.h"

namespace breve::jit {
namespace {

using Emitter = MacroAssembler::Emitter;

constexpr uint32_t kLoopAlignment = 16;

constexpr uint32_t kJump = 0x1400'0000;
constexpr uint32_t kBranchOnFlags = 0x5400'0000;
constexpr uint32_t kBranchOnZero = 0x3400'0000;
constexpr uint32_t kBranchOnClearBit = 0x3600'0000;
constexpr uint32_t kNonZero = 1U << 24;  // in the last two

CondCode codeOf(Condition condition) {
  using enum CondCode;
  static constexpr std::array kCodes = {kEQ, kNE, kLT, kGE, kGT, kLE, kLO, kHS, kHI, kLS, kEQ, kNE};
  return kCodes[static_cast<size_t>(condition)];
}

// For a label that is not bound yet, this is a guess that CodeBuffer checks.
bool reaches(const Emitter& emitter, Label target, uint32_t distanceBits) {
  const CodeBuffer& buffer = emitter.buffer;
  if (!buffer.isBound(target)) return !emitter.longBranches;
  const int64_t distance = int64_t{buffer.offsetOf(target)} - buffer.offset();
  return !emitter.farForms && fitsSigned(distance / kInstructionSize, distanceBits);
}

// The long form is the opposite branch over a jump.
void emitBranch(Emitter& emitter, uint32_t word, uint32_t negatingBit, Label target) {
  if (reaches(emitter, target, 19))
    return emitter.emitWithDistance(word, FieldForm::kDistance19, target);
  constexpr uint32_t kOverNextInstruction = 2 << 5;
  emitter.embedUInt32((word ^ negatingBit) | kOverNextInstruction);
  emitter.emitWithDistance(kJump, FieldForm::kDistance26, target);
}

struct BitTest {
  uint32_t bit;
  bool isSet;
};

std::optional<BitTest> asBitTest(Condition condition, Kind kind, uint64_t constant) {
  if (testsBits(condition) && std::has_single_bit(constant)) {
    return BitTest{static_cast<uint32_t>(std::countr_zero(constant)),
                   condition == Condition::kAnyBitShared};
  }
  if (constant == 0 && (condition == Condition::kLess || condition == Condition::kGreaterOrEqual)) {
    return BitTest{bitsIn(kind) - 1, condition == Condition::kLess};
  }
  return std::nullopt;
}

}  // namespace

void Emitter::jumpIf(CondCode condition, Label target) {
  // asmjit counts conditions from "always", and the CPU from "equal".
  const uint32_t code = static_cast<uint32_t>(condition) - static_cast<uint32_t>(CondCode::kEQ);
  emitBranch(*this, kBranchOnFlags | code, 1, target);
}

void Emitter::jumpIfZero(bool isZero, Kind kind, Register value, Label target) {
  const uint32_t width = isWide(kind) ? 1U << 31 : 0;
  emitBranch(*this, kBranchOnZero | width | (isZero ? 0 : kNonZero) | indexOf(value), kNonZero,
             target);
}

CondCode Emitter::compare(Condition condition, Kind kind, Register left, Operand right) {
  const bool isConstant = right.isNumber();
  const int64_t value = signedValue(kind, right.valueInThisRun());
  if (testsBits(condition)) {
    if (isConstant && fitsBitwise(kind, value)) {
      tst(gp(left, kind), unsignedValue(kind, value));
    } else {
      tst(gp(left, kind), gp(inRegister(kind, right), kind));
    }
  } else if (isConstant && fitsAddition(value)) {
    cmp(gp(left, kind), value);
  } else if (isConstant && fitsAddition(wrappingNegation(value))) {
    cmn(gp(left, kind), wrappingNegation(value));
  } else {
    cmp(gp(left, kind), gp(inRegister(kind, right), kind));
  }
  return codeOf(condition);
}

void MacroAssembler::alignLoop() {
  while (offset() % kLoopAlignment != 0) emitter_.nop();
}

void MacroAssembler::alignToLine() {
  while ((offset() + kCodeOffsetInLine) % kCodeLineSize != 0) emitter_.nop();
}

void MacroAssembler::jump(Label target, Reach /*reach*/) {
  emitter_.emitWithDistance(kJump, FieldForm::kDistance26, target);
}

void MacroAssembler::jump(Address placeOfTarget) {
  load(BasicType::kLong, kValueScratch, placeOfTarget);
  jump(kValueScratch);
}

void MacroAssembler::jump(Register target) { emitter_.br(gp(target)); }

void MacroAssembler::jump(const void* nearCode) {
  emitter_.emitWithDistance(kJump, FieldForm::kDistance26, nearCode);
}

void MacroAssembler::jumpThroughTable(Register index, std::span<const Label> targets) {
  emitter_.loadLabelAddress(kValueScratch, emitter_.buffer.table(targets));
  load(BasicType::kInt, kValueScratch, {kValueScratch, 0, index, 2});
  jump(kValueScratch);
}

void MacroAssembler::branch(Condition condition, Kind kind, Register left, Operand right,
                            Label target, Reach reach) {
  if (right.isNumber()) {
    const uint64_t constant = unsignedValue(kind, right.value());
    if (constant == 0 && condition <= Condition::kNotEqual) {
      return emitter_.jumpIfZero(condition == Condition::kEqual, kind, left, target);
    }
    // tbz reaches only 32 KiB, too little to guess at.
    const bool isNear = (reach == Reach::kShort || emitter_.buffer.isBound(target)) &&
                        reaches(emitter_, target, 14);
    if (const auto test = asBitTest(condition, kind, constant); test && isNear) {
      const uint32_t bit = (test->bit / 32) << 31 | (test->bit % 32) << 19;
      const uint32_t word = kBranchOnClearBit | (test->isSet ? kNonZero : 0) | bit | indexOf(left);
      return emitter_.emitWithDistance(word, FieldForm::kDistance14, target);
    }
  }
  emitter_.jumpIf(emitter_.compare(condition, kind, left, right), target);
}

void MacroAssembler::branch(Condition condition, Kind kind, Address left, Operand right,
                            Label target, Reach reach) {
  load(isWide(kind) ? BasicType::kLong : BasicType::kInt, kValueScratch, left);
  if (right.reg() == kStackPointer) {
    // Only the left operand of a comparison can be the stack pointer.
    return branch(mirrored(condition), kind, kStackPointer, kValueScratch, target, reach);
  }
  branch(condition, kind, kValueScratch, right, target, reach);
}

// An unordered comparison sets C and V, and clears N and Z.
void MacroAssembler::branchFloat(Condition condition, Kind kind, Register left, Register right,
                                 bool ifUnordered, Label target) {
  using enum CondCode;
  static constexpr std::array kIfOrdered = {kEQ, kMI, kMI, kGE, kGT, kLS};
  static constexpr std::array kOrUnordered = {kEQ, kNE, kLT, kPL, kHI, kLE};
  emitter_.fcmp(scalar(left, kind), scalar(right, kind));
  emitter_.jumpIf((ifUnordered ? kOrUnordered : kIfOrdered).at(static_cast<size_t>(condition)),
                  target);
  if (condition == Condition::kEqual && ifUnordered) emitter_.jumpIf(kVS, target);
  if (condition == Condition::kNotEqual && !ifUnordered) emitter_.jumpIf(kGT, target);
}

void MacroAssembler::trap() { emitter_.brk(0); }

void MacroAssembler::setIf(Condition condition, Kind kind, Register destination, Register left,
                           Operand right) {
  const CondCode holds = emitter_.compare(condition, kind, left, right);
  emitter_.emit(Inst::kIdCset, gp(destination, Kind::kInt), holds);
}

void MacroAssembler::select(Condition condition, Kind kind, Register left, Operand right,
                            Register destination, Register ifTrue, Register ifFalse) {
  const CondCode holds = emitter_.compare(condition, kind, left, right);
  emitter_.emit(Inst::kIdCsel, gp(destination, Kind::kLong), gp(ifTrue, Kind::kLong),
                gp(ifFalse, Kind::kLong), holds);
}

void MacroAssembler::compare(Kind kind, Register destination, Register left, Register right,
                             int ifUnordered) {
  if (isFloat(kind)) {
    emitter_.fcmp(scalar(left, kind), scalar(right, kind));
  } else {
    emitter_.cmp(gp(left, kind), gp(right, kind));
  }
  const bool unorderedIsGreater = isFloat(kind) && ifUnordered > 0;
  const a64::Gp result = gp(destination, Kind::kInt);
  emitter_.emit(Inst::kIdCset, result, unorderedIsGreater ? CondCode::kHI : CondCode::kGT);
  emitter_.emit(Inst::kIdCsinv, result, result, a64::wzr,
                unorderedIsGreater ? CondCode::kPL : CondCode::kGE);
}

}  // namespace breve::jit
