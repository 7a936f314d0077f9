// The frame as the template compiler knows it at one point of the code: where each operand is, and
// which registers hold copies of locals.
//
// A local's slot is always up to date, since every store writes through. So a register that copies
// a local can be dropped at no cost, and calls, handlers and collections need no spill code for it.
//
// Registers handed out during one instruction stay reserved until the next begins. Asking for one
// can emit code, so an instruction asks for all of them before it branches.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "jit/code/code_builder.h"
#include "vm/methods/stack_shuffle.h"

namespace breve::jit {

struct Value {
  enum class Where : uint8_t { kSlot, kRegister, kConstant };

  Kind kind = Kind::kVoid;  // kVoid in the second slot of a long or double
  Where where = Where::kConstant;
  Register reg = Register::kNone;
  bool isNonNull = false;
  FrameSlot slot = 0;  // its own, or the local that it was loaded from
  int64_t constant = 0;

  bool isConstant() const { return where == Where::kConstant; }
};

struct CachedLocal {
  FrameSlot slot = 0;
  Kind kind = Kind::kVoid;
  Register reg = Register::kNone;

  bool operator==(const CachedLocal&) const = default;
};

class VirtualFrame {
 public:
  VirtualFrame(CodeBuilder& code, const FrameLayout& layout);

  void beginInstruction() { reserved_ = {}; }

  // Operands.
  void push(Kind kind, Register reg, bool isNonNull = false);
  void pushConstant(Kind kind, int64_t bits);
  void pushLocal(Kind kind, FrameSlot local, bool isNonNull);
  const Value& top() const { return stack_[topPosition()]; }
  // The value whose first slot is `slots` below the top.
  const Value& at(uint32_t slots) const { return stack_[depth_ - slots]; }
  // The register must not be written.
  Register registerAt(uint32_t slots) { return toRegister(stack_[depth_ - slots]); }
  Register peekRegister();
  Register popRegister();
  Operand popOperand();
  // For the last instruction of a path, as it takes no care of what the register held.
  void popInto(Register destination);
  void drop(uint32_t slots);
  void shuffle(StackShuffle shuffle);

  // Registers. A result may share one with an operand that was popped; a temporary does not.
  Register temporary(Kind kind = Kind::kInt);
  std::array<Register, 3> threeTemporaries() { return {temporary(), temporary(), temporary()}; }
  // `local` is where the next instruction will store the result, if it does.
  Register result(Kind kind, std::optional<FrameSlot> local, Register preferred = Register::kNone);

  // Locals.
  void storeLocal(FrameSlot local);
  void incrementLocal(FrameSlot local, int32_t amount);
  void adoptLocal(const CachedLocal& local);

  // Merges, where every operand is in its own slot.
  void flushOperands();
  // Returns the address of the lowest.
  Address flushTop(uint32_t slots);
  bool holds(const CachedLocal& local) const { return cached_[indexOf(local.reg)] == local; }
  void appendCachedLocals(std::vector<CachedLocal>& locals) const;
  void reset(std::span<const Kind> operands, std::span<const CachedLocal> locals);
  // The registers in which the loop being compiled wants its locals.
  void prefer(std::span<const CachedLocal> locals);

  // Pops the arguments into their places and saves what lies below them. With `selects`, the value
  // above them goes to kMethodRegister.
  void passArguments(uint32_t slots, bool selects);
  // After that, lists the operands that are not in their own slots.
  void appendLazyOperands(uint32_t bci, std::vector<LazyOperand>& operands) const;

  // The references that a safepoint here must know of.
  RootSet roots();

 private:
  uint32_t topPosition() const { return depth_ - (stack_[depth_ - 1].kind == Kind::kVoid ? 2 : 1); }
  void pushValue(const Value& value);
  bool isLocal(const Value& value) const {
    return value.where == Value::Where::kSlot && value.slot < layout_.locals;
  }
  Register registerOf(const Value& value) const;
  Register toRegister(Value& value);
  void loadInto(Register destination, const Value& value);
  void storeTo(Address address, Value& value);
  void flush(uint32_t position);
  void detachFrom(FrameSlot local);

  Register allocate(Kind kind);
  Register spillOne(RegisterSet candidates);
  Register preferredFor(FrameSlot local, Kind kind) const;
  Register claim(Register reg);
  void use(Register reg);
  void release(const Value& value);
  void forgetRegister(Register reg);
  void forgetLocal(FrameSlot local);
  void forgetLocals();

  CodeBuilder& code_;
  const FrameLayout& layout_;
  std::vector<Value> stack_;
  uint32_t depth_ = 0;

  RegisterSet reserved_;
  RegisterSet used_;  // by operands
  std::array<uint16_t, kRegisterCount> uses_{};
  RegisterSet caching_;
  std::array<CachedLocal, kRegisterCount> cached_{};
  std::vector<Register> registerOfLocal_;
  RegisterSet evicted_;  // lately, so that evictions take turns

  std::span<const CachedLocal> preferred_;
  RegisterSet preferredRegisters_;
};

}  // namespace breve::jit
