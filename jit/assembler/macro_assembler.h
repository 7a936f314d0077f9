// The operations from which all machine code is made. Each CPU's folder implements them, and
// nothing else sees asmjit.
//
// - Any register of kGeneralRegisters or kFloatRegisters, any constant and any Address is legal
//   wherever its type is, and a destination may be one of the sources. No other register changes.
// - An int in a register has its upper half zero. A reference in a register is a full address;
//   one that is kept compressed is an int here.
// - No condition flags live from one operation to the next.
// - An access through a null base faults before the operation has changed memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>

#include "jit/assembler/machine_code.h"
#include "jit/assembler/registers.h"
#include "vm/classfile/descriptor.h"

namespace breve::jit {

// With Java's meaning. The first four and the last two also take floats and doubles.
enum class BinaryOperation : uint8_t {
  kAdd,
  kSubtract,
  kMultiply,
  kDivide,  // an integer divisor is not zero
  kRemainder,
  kShiftLeft,
  kShiftRight,
  kShiftRightUnsigned,
  kAnd,
  kOr,
  kXor,
  kRotateLeft,
  kRotateRight,
  kMultiplyHigh,  // signed, of longs
  kMinimum,
  kMaximum,
};

constexpr bool divides(BinaryOperation operation) {
  return operation == BinaryOperation::kDivide || operation == BinaryOperation::kRemainder;
}

constexpr bool commutes(BinaryOperation operation) {
  using enum BinaryOperation;
  return operation == kAdd || operation == kMultiply || (operation >= kAnd && operation <= kXor) ||
         operation >= kMultiplyHigh;
}

constexpr bool takesMemory(BinaryOperation operation, Kind kind) {
  using enum BinaryOperation;
  return isFloat(kind) ? operation <= kDivide
                       : operation <= kMultiply || (operation >= kAnd && operation <= kXor);
}

enum class UnaryOperation : uint8_t {
  kNegate,
  kAbsolute,
  // Of integers; a count is an int.
  kBitCount,
  kLeadingZeros,
  kTrailingZeros,
  kReverseBytes,
  // Of floats and doubles.
  kSquareRoot,
  kFloor,
  kCeiling,
  kRoundToEven,
};

// kRelease is for stores; a kVolatile load also serves as an acquiring one.
enum class Ordering : uint8_t { kPlain, kRelease, kVolatile };

enum class Fence : uint8_t {
  kStoreStore,
  kAcquire,
  kRelease,
  kFull,
  kSpinWait,  // only a hint to the CPU, but no compiler keeps a loaded value across it
};

// A promise that a forward branch passes over at most eight simple operations.
enum class Reach : uint8_t { kAny, kShort };

// For testing the paths that this CPU, or code of ordinary size, would never take.
struct AssemblerSwitches {
  bool baselineCpu = false;  // nothing beyond SSE2 or ARMv8.0
  bool farForms = false;     // as if every branch were far, and every offset and constant large
};

inline constinit AssemblerSwitches assemblerSwitches;

// Whether an Address reaches an object through its compressed reference at no cost.
bool addressesCompressed();

// Differs between two runs unless they would encode every operation alike.
uint64_t encodingVariant();

class MacroAssembler {
 public:
  // Cheap, as buffers are reused. `longBranches` is for a second attempt, after fitsItsBranches has
  // said no.
  explicit MacroAssembler(bool longBranches = false);
  MacroAssembler(const MacroAssembler&) = delete;
  MacroAssembler& operator=(const MacroAssembler&) = delete;
  ~MacroAssembler();

  // The instructions so far, without constants and tables.
  uint32_t offset() const;
  uint32_t offsetOf(Label label) const;
  // Appends constants and tables. May be repeated. The result lives as long as this does, and is of
  // use only if fitsItsBranches.
  MachineCode finish();
  bool fitsItsBranches() const;

  // Control.
  Label newLabel();
  void bind(Label label);
  void alignLoop();
  // Up to a cache line of padding, which is worth it before a loop that runs long.
  void alignToLine();
  void jump(Label target, Reach reach = Reach::kAny);
  void jump(Address placeOfTarget);
  void jump(Register target);
  void jump(const void* nearCode);
  // `index` is below the number of targets.
  void jumpThroughTable(Register index, std::span<const Label> targets);
  // Of ints, longs or references. In memory, a reference is a full address here.
  void branch(Condition condition, Kind kind, Register left, Operand right, Label target,
              Reach reach = Reach::kAny);
  void branch(Condition condition, Kind kind, Address left, Operand right, Label target,
              Reach reach = Reach::kAny);
  void branchFloat(Condition condition, Kind kind, Register left, Register right, bool ifUnordered,
                   Label target);
  // Branches if the stack pointer, less `needed`, is below ThreadState::stackLimit.
  void branchIfStackExhausted(uint32_t needed, Label target);
  void trap();

  // Frames. The frame pointer points at the caller's, above which lies the return address, and
  // above that the arguments that did not fit in registers. `size` is a multiple of 16.
  // Code emitted later may reach the frame from the stack pointer, so wherever it addresses the
  // frame, the size last given here must hold.
  void enterFrame(uint32_t size);
  // Derives the stack pointer from the frame pointer, as an exception handler must.
  void resumeFrame(uint32_t size);
  // Lowers the stack pointer by a multiple of 16.
  void extendFrame(Register bytes);
  // Leaves the return address where the call put it, as a tail jump needs.
  void leaveFrame();
  void leaveFrameAndReturn();

  // Calls. The return address is offset() just afterwards.
  void call(Address placeOfTarget);
  void call(Register target);
  void call(const void* nearCode);
  // A C function that reaches no safepoint and does not throw. Only kNativePreserved survive.
  // Arguments that are float registers are passed as such; `result` may be kNone. It gets all 64
  // bits, so a function with a general result returns a pointer or a 64-bit integer.
  void callLeaf(Operand function, std::span<const Operand> arguments, Register result);
  void callLeaf(const void* function, std::initializer_list<Operand> arguments, Register result) {
    callLeaf(Operand::pointer(function), std::span(arguments.begin(), arguments.size()), result);
  }
  // Calls a stub made by runtimeStub (stubs.h) with at most three general arguments. Returns the
  // offset of the return address. All 64 bits of the function's result go to `result`, of either
  // class, unless that is kNone.
  uint32_t callRuntime(const void* stub, std::initializer_list<Operand> arguments,
                       Register result = Register::kNone);

  // Moves. Between a general and a float register, the bits are moved as they are.
  void move(Kind kind, Register destination, Operand source);
  void loadAddress(Register destination, Address address);
  // kReference is the heap's compressed form. Use kLong for a full address, kInt for a near one.
  void load(BasicType type, Register destination, Address address,
            Ordering ordering = Ordering::kPlain);
  // From the heap's form of a reference to a full address, and back.
  void expand(Register reference);
  void compress(Register reference);
  // Without a write barrier. A boolean is stored as the byte that it is given.
  void store(BasicType type, Address address, Operand value, Ordering ordering = Ordering::kPlain);
  // Marks the card of `address` unless it is dirty, so that processors can share the table's lines.
  // The table is a near constant, and starts a page.
  void dirtyCard(Address address, Operand table);
  // Not atomic.
  void addToMemory(Kind kind, Address address, int32_t amount);

  // Arithmetic. For floats and doubles, `right` is a register.
  void binary(BinaryOperation operation, Kind kind, Register destination, Register left,
              Operand right);
  // Only for the operations that takeMemory.
  void binary(BinaryOperation operation, Kind kind, Register destination, Register left,
              Address right);
  void unary(UnaryOperation operation, Kind kind, Register destination, Register source);
  // i2l to d2f.
  void convert(Kind from, Kind to, Register destination, Register source);
  // To a byte, char or short; to a boolean by keeping the lowest bit.
  void narrow(BasicType type, Register destination, Register source);
  // lcmp, fcmp and dcmp: -1, 0 or 1.
  void compare(Kind kind, Register destination, Register left, Register right, int ifUnordered);
  // 1 if the condition holds of two ints, longs or references, otherwise 0.
  void setIf(Condition condition, Kind kind, Register destination, Register left, Operand right);

  // Moves all 64 bits of one of two general registers, by the same kind of condition.
  void select(Condition condition, Kind kind, Register left, Operand right, Register destination,
              Register ifTrue, Register ifFalse);

  // Atomics, all sequentially consistent. The type is kInt, kLong or kReference (compressed in
  // memory, and without a write barrier); fetchAndAdd does not take references.
  void compareAndSwap(BasicType type, Address address, Register expected, Register value,
                      Label ifDifferent);
  // 1 or 0.
  void compareAndSet(BasicType type, Register destination, Address address, Register expected,
                     Register value);
  void exchange(BasicType type, Register destination, Address address, Register value);
  void fetchAndAdd(BasicType type, Register destination, Address address, Register amount);
  void fence(Fence fence);

  struct Emitter;  // each CPU's own

 private:
  friend class VectorAssembler;

  Emitter& emitter_;
};

}  // namespace breve::jit
