// Jumps, comparisons and branches on x86-64.
#include <array>
#include <utility>

#include "jit/assembler/x64/emitter.h"

namespace breve::jit {
namespace {

using x86::CondCode;
using Emitter = MacroAssembler::Emitter;

constexpr uint32_t kLoopAlignment = 16;

constexpr uint8_t kShortJump = 0xeb;
constexpr uint8_t kLongJump = 0xe9;
constexpr uint8_t kShortBranch = 0x70;  // plus the condition
constexpr std::array<uint8_t, 2> kLongBranch = {0x0f, 0x80};
constexpr uint32_t kShortJumpSize = 2;

CondCode codeOf(Condition condition) {
  static constexpr std::array kCodes = {CondCode::kE, CondCode::kNE, CondCode::kL, CondCode::kGE,
                                        CondCode::kG, CondCode::kLE, CondCode::kB, CondCode::kAE,
                                        CondCode::kA, CondCode::kBE, CondCode::kZ, CondCode::kNZ};
  return kCodes[static_cast<size_t>(condition)];
}

bool takesShortForm(const Emitter& emitter, Label target, Reach reach) {
  const CodeBuffer& buffer = emitter.buffer;
  if (!buffer.isBound(target)) return reach == Reach::kShort && !emitter.longBranches;
  return fitsSigned(int64_t{buffer.offsetOf(target)} - (buffer.offset() + kShortJumpSize), 8);
}

void emitShort(Emitter& emitter, uint8_t opcode, Label target) {
  const std::array<uint8_t, kShortJumpSize> bytes = {opcode};
  emitter.embed(bytes.data(), bytes.size());
  emitter.buffer.setDistance(FieldForm::kDistance8, emitter.buffer.offset() - 1, target);
}

template <size_t kOpcodeSize, typename Target>
void emitLong(Emitter& emitter, std::array<uint8_t, kOpcodeSize> opcode, Target target) {
  std::array<uint8_t, kOpcodeSize + 4> bytes{};
  std::copy(opcode.begin(), opcode.end(), bytes.begin());
  emitter.embed(bytes.data(), bytes.size());
  emitter.buffer.setDistance(FieldForm::kDistance32, emitter.buffer.offset() - 4, target);
}

// `left` is a register or memory, and `lowByte` its first byte.
void emitComparison(Emitter& emitter, Condition condition, Kind kind, const asmjit::Operand& left,
                    const asmjit::Operand& lowByte, Operand right) {
  const Inst instruction = testsBits(condition) ? Inst::kIdTest : Inst::kIdCmp;
  if (right.symbol() != Symbol::kNone) {
    emitter.emit(instruction, left, right.valueInThisRun());
    emitter.noteField(right);
    return;
  }
  const int64_t value = signedValue(kind, right.value());
  if (right.isRegister() || !fitsSigned(value, 32)) {
    emitter.emit(instruction, left, gp(emitter.inRegister(kind, right), kind));
  } else if (testsBits(condition) && fitsUnsigned(value, 8)) {
    emitter.emit(instruction, lowByte, value);
  } else {
    emitter.emit(instruction, left, value);
  }
}

}  // namespace

void Emitter::jumpTo(Label target, Reach reach) {
  if (takesShortForm(*this, target, reach)) {
    emitShort(*this, kShortJump, target);
  } else {
    emitLong<1>(*this, {kLongJump}, target);
  }
}

void Emitter::jumpIf(CondCode condition, Label target, Reach reach) {
  const auto code = static_cast<uint8_t>(condition);
  if (takesShortForm(*this, target, reach)) {
    emitShort(*this, kShortBranch + code, target);
  } else {
    emitLong<2>(*this, {kLongBranch[0], static_cast<uint8_t>(kLongBranch[1] + code)}, target);
  }
}

CondCode Emitter::compare(Condition condition, Kind kind, Register left, Operand right) {
  const x86::Gp reg = gp(left, kind);
  if (right.isNumber() && right.value() == 0 && !testsBits(condition)) {
    test(reg, reg);
  } else {
    emitComparison(*this, condition, kind, reg, reg.r8(), right);
  }
  return codeOf(condition);
}

CondCode Emitter::compare(Condition condition, Kind kind, Address left, Operand right) {
  emitComparison(*this, condition, kind, memory(left, kind), memory(left, 1), right);
  return codeOf(condition);
}

void Emitter::compareFloats(Kind kind, Register left, Register right) {
  emit(select({Inst::kIdUcomiss, Inst::kIdUcomisd, Inst::kIdVucomiss, Inst::kIdVucomisd}, kind),
       xmm(left), xmm(right));
}

void MacroAssembler::alignLoop() { emitter_.align(asmjit::AlignMode::kCode, kLoopAlignment); }

// The assembler can align only to the start of the code, so its long no-ops come 16 bytes at a
// time.
void MacroAssembler::alignToLine() {
  alignLoop();
  while ((offset() + kCodeOffsetInLine) % kCodeLineSize != 0) {
    emitter_.nop();
    alignLoop();
  }
}

void MacroAssembler::jump(Label target, Reach reach) { emitter_.jumpTo(target, reach); }

void MacroAssembler::jump(Address placeOfTarget) {
  emitter_.jmp(memory(placeOfTarget, Kind::kLong));
}

void MacroAssembler::jump(Register target) { emitter_.jmp(gp(target)); }

void MacroAssembler::jump(const void* nearCode) { emitLong<1>(emitter_, {kLongJump}, nearCode); }

void MacroAssembler::jumpThroughTable(Register index, std::span<const Label> targets) {
  load(BasicType::kInt, kScratch, {.index = index, .shift = 2});
  emitter_.buffer.setAddress(FieldForm::kAddress32, offset() - 4, emitter_.buffer.table(targets));
  jump(kScratch);
}

void MacroAssembler::branch(Condition condition, Kind kind, Register left, Operand right,
                            Label target, Reach reach) {
  emitter_.jumpIf(emitter_.compare(condition, kind, left, right), target, reach);
}

void MacroAssembler::branch(Condition condition, Kind kind, Address left, Operand right,
                            Label target, Reach reach) {
  emitter_.jumpIf(emitter_.compare(condition, kind, left, right), target, reach);
}

// An unordered comparison reads as both "below" and "equal", and alone sets the parity flag.
void MacroAssembler::branchFloat(Condition condition, Kind kind, Register left, Register right,
                                 bool ifUnordered, Label target) {
  assert(condition <= Condition::kLessOrEqual);
  if (condition == Condition::kEqual || condition == Condition::kNotEqual) {
    const Label done = newLabel();
    emitter_.compareFloats(kind, left, right);
    if (condition == Condition::kEqual && !ifUnordered) emitter_.jumpIf(CondCode::kP, done);
    emitter_.jumpIf(codeOf(condition), target, Reach::kAny);
    if (condition == Condition::kNotEqual && ifUnordered) {
      emitter_.jumpIf(CondCode::kP, target, Reach::kAny);
    }
    bind(done);
    return;
  }
  const bool wantsLess = condition == Condition::kLess || condition == Condition::kLessOrEqual;
  const bool isStrict = condition == Condition::kLess || condition == Condition::kGreater;
  if (wantsLess != ifUnordered) std::swap(left, right);
  const CondCode below = isStrict ? CondCode::kB : CondCode::kBE;
  const CondCode above = isStrict ? CondCode::kA : CondCode::kAE;
  emitter_.compareFloats(kind, left, right);
  emitter_.jumpIf(ifUnordered ? below : above, target, Reach::kAny);
}

void MacroAssembler::trap() { emitter_.ud2(); }

void MacroAssembler::setIf(Condition condition, Kind kind, Register destination, Register left,
                           Operand right) {
  const Register flag = destination == left || destination == right.reg() ? kScratch : destination;
  move(Kind::kInt, flag, 0);
  emitter_.set(emitter_.compare(condition, kind, left, right), gp(flag).r8());
  move(Kind::kInt, destination, flag);
}

void MacroAssembler::select(Condition condition, Kind kind, Register left, Operand right,
                            Register destination, Register ifTrue, Register ifFalse) {
  if (destination == ifTrue) {
    std::swap(ifTrue, ifFalse);
    condition = negated(condition);
  }
  const CondCode holds = emitter_.compare(condition, kind, left, right);
  if (destination != ifFalse) emitter_.mov(gp(destination), gp(ifFalse));
  emitter_.cmov(holds, gp(destination), gp(ifTrue));
}

void MacroAssembler::compare(Kind kind, Register destination, Register left, Register right,
                             int ifUnordered) {
  if (isFloat(kind)) {
    // Unordered reads as below, so for +1 the comparison is made the other way round.
    if (ifUnordered > 0) std::swap(left, right);
    const x86::Gp result = gp(destination, Kind::kInt);
    move(Kind::kInt, destination, 0);
    emitter_.compareFloats(kind, left, right);
    emitter_.seta(result.r8());
    emitter_.sbb(result, 0);
    if (ifUnordered > 0) emitter_.neg(result);
    return;
  }
  move(Kind::kInt, kScratch, 0);
  emitter_.cmp(gp(left, kind), gp(right, kind));
  emitter_.setg(x86::al);
  emitter_.setl(gp(destination).r8());
  emitter_.sub(x86::al, gp(destination).r8());
  emitter_.movsx(gp(destination, Kind::kInt), x86::al);
}

}  // namespace breve::jit
