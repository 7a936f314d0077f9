// asmjit's AArch64 assembler, with what the macro assembler's operations share.
//
// asmjit refuses an immediate or offset that does not fit, so each goes through a function here.
#pragma once

#include <asmjit/arm.h>
#include <asmjit/arm/a64assembler.h>
#include <asmjit/arm/a64utils.h>

#include <cassert>
#include <optional>
#include <span>

#include "jit/assembler/code_buffer.h"
#include "jit/assembler/macro_assembler.h"
#include "jit/assembler/widths.h"

namespace breve::jit {

namespace a64 = asmjit::a64;
using Inst = a64::Inst::Id;
using CondCode = asmjit::arm::CondCode;

inline constexpr Register kScratch{14};
inline constexpr Register kSecondScratch{15};
inline constexpr Register kValueScratch{16};
inline constexpr Register kAddressScratch{17};
inline constexpr Register kFloatScratch{kFirstFloatRegister + 31};

// Of an index without a base, within one instruction.
inline constexpr uint32_t kLargestFreeShift = 0;

inline constexpr uint32_t kInstructionSize = 4;

enum class FieldForm : uint8_t {
  kDistance14,  // tbz, in instructions
  kDistance19,  // b.cond, cbz and literal loads
  kDistance26,  // b and bl
  kPage,        // adrp
  kLowTwelve,   // the add that follows adrp
  kMove32,      // movz and one movk
  kMove64,      // movz and three
  kAddress32,   // a word of data
};

// Makes newly written code safe to run on every core.
void publishInstructions(std::span<std::byte> code);

inline a64::Gp gp(Register reg, Kind kind = Kind::kLong) {
  assert(!isFloat(reg));
  if (isWide(kind)) return a64::x(indexOf(reg));
  return a64::w(indexOf(reg));
}

inline a64::Gp zeroRegister(Kind kind) {
  if (isWide(kind)) return a64::xzr;
  return a64::wzr;
}

inline a64::Vec scalar(Register reg, Kind kind) {
  assert(isFloat(reg));
  if (isWide(kind)) return a64::d(indexOf(reg) - kFirstFloatRegister);
  return a64::s(indexOf(reg) - kFirstFloatRegister);
}

// A bit for each optional feature of the CPU that instructions are chosen by.
uint64_t featuresInUse();

struct MacroAssembler::Emitter final : a64::Assembler {
  void begin(bool withLongBranches);

  // An instruction whose field CodeBuffer fills in.
  template <typename Target>
  void emitWithDistance(uint32_t word, FieldForm field, Target target) {
    embed(&word, kInstructionSize);
    buffer.setDistance(field, buffer.offset() - kInstructionSize, target);
  }
  // adrp: the near address, less its low twelve bits.
  void loadPage(Register destination, Operand address);
  void loadLabelAddress(Register destination, Label label);

  void jumpIf(CondCode condition, Label target);
  void jumpIfZero(bool isZero, Kind kind, Register value, Label target);

  // Sets the flags. A constant that does not fit goes through kSecondScratch.
  CondCode compare(Condition condition, Kind kind, Register left, Operand right);

  bool fitsAddition(int64_t value) const;
  bool fitsBitwise(Kind kind, int64_t value) const;

  // These leave the flags alone. Both registers of addConstant may be the stack pointer.
  void moveConstant(Kind kind, Register destination, Operand constant);
  void moveNumber(Kind kind, Register destination, int64_t value);
  // With a field of 32 or 64 bits, by the kind.
  void moveSymbol(Kind kind, Register destination, Operand symbolic);
  void moveRegister(Kind kind, Register destination, Register source);
  void addConstant(Kind kind, Register destination, Register source, int64_t value,
                   Register scratch);
  // The operand's own register, or kSecondScratch with the constant in it.
  Register inRegister(Kind kind, Operand operand);

  CodeBuffer buffer{*this};
  // The distance from the stack pointer to the frame pointer.
  std::optional<uint32_t> frameSize;
  bool longBranches = false;
  bool farForms = false;
  bool hasAtomics = false;  // LSE
};

}  // namespace breve::jit
