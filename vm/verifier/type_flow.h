// What each instruction does to the types in a frame (JVMS 4.10.1.9). Type checking and type
// inference both build on this, and differ in what they do where control flow joins.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "vm/classfile/instruction.h"
#include "vm/verifier/checked_method.h"
#include "vm/verifier/types.h"

namespace breve {

// The types in a frame, held elsewhere. Locals beyond those listed are top.
struct FrameTypes {
  std::span<const SlotType> locals;
  std::span<const SlotType> stack;
  bool thisIsUninitialized = false;

  SlotType local(size_t slot) const { return slot < locals.size() ? locals[slot] : kTopType; }
};

class TypeFlow {
 public:
  TypeFlow(const TypeFlow&) = delete;
  TypeFlow& operator=(const TypeFlow&) = delete;

 protected:
  // Starts with the frame in which the method is entered.
  explicit TypeFlow(CheckedMethod& method);
  virtual ~TypeFlow() = default;

  CheckedMethod& method() const { return method_; }
  TypeSystem& types() const { return types_; }
  FrameTypes frame() const { return {locals_, stack_, thisIsUninitialized_}; }
  void setFrame(const FrameTypes& frame);

  // Applies the instruction to the frame. Does nothing for jsr and ret, and follows no jump.
  void execute(Instruction instruction);
  void push(SlotType type);
  // Turns the type of every object that a `new` has left uninitialized into top.
  void forgetNewObjects();

  // Called for each frame in which that row of the exception table can be entered.
  virtual void reachHandler(uint32_t row, const FrameTypes& frame) = 0;

 private:
  void reachHandlers();
  void applyEffect(Instruction instruction);
  void applyPlainEffect(const OpcodeInfo& info);

  SlotType popSlot();
  SlotType pop(SlotType expected);
  SlotType popAnyReference();
  SlotType popArray();
  [[noreturn]] void failOperand(SlotType found, std::string_view expected) const;
  void requireWholeValues(size_t depth, size_t count) const;
  void duplicate(size_t count, size_t under);

  void accessLocal(const LocalAccess& access);
  void store(uint32_t slot, SlotType type);
  void replace(SlotType from, SlotType to);

  void loadConstant(PoolIndex index);
  void accessArray(int family, bool stores);
  void returnValue(Opcode opcode);
  void accessField(Instruction instruction);
  void invoke(Instruction instruction);
  void checkSpecialCall(PoolIndex member, SlotType holder);
  void construct(PoolIndex constructor, SlotType holder);
  void checkProtected(PoolIndex member, SlotType receiver);

  CheckedMethod& method_;
  const ClassFile& file_;
  TypeSystem& types_;
  SlotType result_;
  std::vector<SlotType> locals_;
  std::vector<SlotType> stack_;
  bool thisIsUninitialized_ = false;
  // Handlers are checked again only when the locals have changed.
  bool localsChanged_ = true;
};

}  // namespace breve
