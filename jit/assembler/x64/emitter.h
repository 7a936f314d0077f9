// asmjit's x86-64 assembler, with what the macro assembler's operations share.
#pragma once

#include <asmjit/x86.h>

#include <cassert>
#include <span>

#include "jit/assembler/code_buffer.h"
#include "jit/assembler/macro_assembler.h"
#include "jit/assembler/widths.h"

namespace breve::jit {

namespace x86 = asmjit::x86;
using Inst = x86::Inst::Id;

inline constexpr Register kScratch{0};         // rax
inline constexpr Register kSecondScratch{11};  // r11
inline constexpr Register kFloatScratch{kFirstFloatRegister + 15};

// Of an index without a base, within one instruction.
inline constexpr uint32_t kLargestFreeShift = 3;

// A distance counts from the end of the field, so the field must end its instruction.
enum class FieldForm : uint8_t { kDistance8, kDistance32, kAddress32, kAddress64 };

// Instruction fetch on x86-64 is coherent with stores.
inline void publishInstructions(std::span<std::byte> /*code*/) {}

inline x86::Gp gp(Register reg, Kind kind = Kind::kLong) {
  assert(!isFloat(reg));
  if (isWide(kind)) return x86::gpq(indexOf(reg));
  return x86::gpd(indexOf(reg));
}

inline x86::Xmm xmm(Register reg) {
  assert(isFloat(reg));
  return x86::xmm(indexOf(reg) - kFirstFloatRegister);
}

inline x86::Mem memory(Address address, uint32_t size) {
  const auto [base, offset, index, shift, symbol] = address;
  assert(shift <= 3 && symbol == Symbol::kNone);
  if (index == Register::kNone) {
    if (base == Register::kNone) return x86::ptr_abs(static_cast<uint64_t>(offset), size);
    return x86::ptr(gp(base), offset, size);
  }
  if (base == Register::kNone) {
    return x86::ptr_abs(static_cast<uint64_t>(offset), gp(index), shift, size);
  }
  return x86::ptr(gp(base), gp(index), shift, offset, size);
}

inline x86::Mem memory(Address address, Kind kind) { return memory(address, bitsIn(kind) / 8); }

// A scalar floating-point instruction in its four encodings.
struct FloatInstruction {
  Inst sseFloat;
  Inst sseDouble;
  Inst avxFloat;
  Inst avxDouble;
};

// A bit for each optional feature of the CPU that instructions are chosen by.
uint64_t featuresInUse();

struct MacroAssembler::Emitter final : x86::Assembler {
  void begin(bool withLongBranches);

  Inst select(const FloatInstruction& instruction, Kind kind) const {
    if (isWide(kind)) return hasLevel3 ? instruction.avxDouble : instruction.sseDouble;
    return hasLevel3 ? instruction.avxFloat : instruction.sseFloat;
  }

  void jumpTo(Label target, Reach reach);
  void jumpIf(x86::CondCode condition, Label target, Reach reach = Reach::kShort);

  // These set the flags. A wide constant goes through kSecondScratch.
  x86::CondCode compare(Condition condition, Kind kind, Register left, Operand right);
  x86::CondCode compare(Condition condition, Kind kind, Address left, Operand right);
  void compareFloats(Kind kind, Register left, Register right);

  // These leave the flags undefined.
  void moveConstant(Kind kind, Register destination, Operand constant);
  void moveNumber(Kind kind, Register destination, int64_t value);
  // With a field of 32 or 64 bits, by the kind.
  void moveSymbol(Kind kind, Register destination, Operand symbolic);
  void moveRegister(Kind kind, Register destination, Register source);
  // The operand's own register, or kSecondScratch with the constant in it.
  Register inRegister(Kind kind, Operand operand);

  // Makes the instruction just emitted, whose last operand is pooled(), refer to these bits.
  static x86::Mem pooled(uint32_t size) { return x86::ptr(x86::rip, 0, size); }
  void referToConstant(uint64_t bits) {
    buffer.setDistance(FieldForm::kDistance32, buffer.offset() - 4, buffer.constant(bits));
  }

  // If the constant is symbolic, notes its field: the 32 bits that end `bytesAfter` before the end
  // of the instruction just emitted.
  void noteField(Operand constant, uint32_t bytesAfter = 0);

  CodeBuffer buffer{*this};
  bool longBranches = false;
  bool hasLevel2 = false;  // POPCNT and SSE4.1
  bool hasLevel3 = false;  // AVX, BMI1, BMI2 and LZCNT
};

}  // namespace breve::jit
