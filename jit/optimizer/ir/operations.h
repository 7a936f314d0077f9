// The table of the optimizer's operations. Each is a struct: its members are its payload, and its
// traits give its name, the kinds of its inputs and result, and its effects. The checker, the
// printer and value numbering all derive from this file.
//
// To add one, declare it here and name it in `Operation` below, make it in builder/, and give it an
// emitter in backend/emitters.cpp.
#pragma once

#include <string_view>
#include <variant>

#include "jit/code/calling_convention.h"
#include "jit/code/context_profile.h"
#include "jit/optimizer/ir/operands.h"
#include "jit/routines/routines.h"
#include "vm/methods/profile.h"

namespace breve::jit {

struct Traits {
  std::string_view name;
  // A letter for each input: I int, A reference, `.` any kind, `=` the kind of the result.
  // A `?` after a letter makes that input optional, and a `*` repeats it any number of times.
  std::string_view inputs;
  // V for none, I, A, or `=` for the kind of the first input. With `.`, a member `result` gives it.
  char result;
  // Those that depend on the payload come from a member `moreEffects`.
  Effects effects = {};
};

namespace op {

// Constants.

// A number, or null. An int or a float is sign-extended.
struct Constant {
  static constexpr Traits kTraits{"constant", "", '.', kFloats};
  Kind result;
  int64_t bits;
};

// The near address of a Class.
struct ClassConstant {
  static constexpr Traits kTraits{"class", "", 'I', kFloats};
  const Class* type;
};

// A java.lang.Class, which never moves.
struct MirrorConstant {
  static constexpr Traits kTraits{"mirror", "", 'A', kFloats};
  const Class* type;
};

// Any other object.
struct ObjectConstant {
  static constexpr Traits kTraits{"object", "", 'A', kFloats};
  HeldObject* held;
};

// Values that come from elsewhere.

struct Parameter {
  static constexpr Traits kTraits{"parameter", "", '.', kStaysInPlace};
  Kind result;
  ArgumentPlace place;
};

// A slot of the frame that on-stack replacement takes over. The input is the address of the first.
struct InheritedSlot {
  static constexpr Traits kTraits{"inherited-slot", ".", '.', kStaysInPlace};
  Kind result;
  uint32_t slot;
};

// An input for each predecessor of its block.
struct Phi {
  static constexpr Traits kTraits{"phi", "=*", '=', kStaysInPlace};
  Range range = {};  // of an int
};

// A reference in the running thread's ThreadState.
struct ThreadObject {
  static constexpr Traits kTraits{"thread-object", "", 'A'};
  uint32_t offset;
  bool isSameThroughout;  // the compiled method

  Effects moreEffects() const { return kStaysInPlace.onlyIf(!isSameThroughout); }
};

struct SetThreadObject {
  static constexpr Traits kTraits{"set-thread-object", "A", 'V', kIsKept};
  uint32_t offset;
};

// Takes the pending exception, at the start of a handler.
struct Caught {
  static constexpr Traits kTraits{"caught", "", 'A', kIsKept};
};

// Arithmetic.

// The distance of a shift is an int.
struct Binary {
  static constexpr Traits kTraits{"binary", "=.", '='};
  BinaryOperation operation;
};

// An int plus a constant, which only frame states name. It stands in no block, as
// deoptimization does the addition.
struct SumInState {
  static constexpr Traits kTraits{"sum-in-state", "II", 'I'};
};

// Math.fma, where the CPU has it: the third input plus the product of the first two.
struct MultiplyAdd {
  static constexpr Traits kTraits{"multiply-add", "===", '='};
};

struct Unary {
  static constexpr Traits kTraits{"unary", ".", '.'};
  UnaryOperation operation;
  Kind result;
};

// i2l to d2f.
struct Convert {
  static constexpr Traits kTraits{"convert", ".", '.'};
  Kind result;
};

// To a byte, char, short or boolean, and back to an int.
struct Narrow {
  static constexpr Traits kTraits{"narrow", "I", 'I'};
  BasicType type;
};

// The same bits as another kind.
struct MoveBits {
  static constexpr Traits kTraits{"move-bits", ".", '.'};
  Kind result;
};

// lcmp, fcmp and dcmp: -1, 0 or 1.
struct Compare {
  static constexpr Traits kTraits{"compare", "..", 'I'};
  int ifUnordered;
};

// 1 if its test holds, or else 0.
struct TestValue {
  static constexpr Traits kTraits{"test", "..?", 'I'};
  Test test;

  Effects moreEffects() const { return kDereferences.onlyIf(test.isOfType()); }
};

// Compares its first two inputs, and gives the third if the test holds or else the fourth.
struct Select {
  static constexpr Traits kTraits{"select", "..==", '.'};
  Test test;
  Kind result;
};

// Facts about an object that never change.

struct ArrayLength {
  static constexpr Traits kTraits{"array-length", "A", 'I', kDereferences | kFaultsOnNull};
};

// The near address of the object's Class.
struct ClassOf {
  static constexpr Traits kTraits{"class-of", "A", 'I', kDereferences | kFaultsOnNull};
};

// The Class that a java.lang.Class stands for.
struct MirroredClass {
  static constexpr Traits kTraits{"mirrored-class", "A", 'I', kDereferences | kFaultsOnNull};
};

// The java.lang.Class of a Class.
struct MirrorOf {
  static constexpr Traits kTraits{"mirror-of", "I", 'A', kDereferences};
};

// Of a Class. Zero unless that is an array class.
struct ComponentOf {
  static constexpr Traits kTraits{"component-of", "I", 'I', kDereferences};
};

// Of a Class: 1 or 0.
// A byte of a Class that never changes.
struct ClassByte {
  static constexpr Traits kTraits{"class-byte", "I", 'I', kDereferences};
  uint32_t offset;
};

// Memory.

// The inputs are a base and perhaps an index.
struct Load {
  static constexpr Traits kTraits{"load", "..?", '.', kDereferences | kReads};
  Place place;

  Kind result() const { return place.isVector() ? Kind::kVector : kindOf(place.type); }
  Effects moreEffects() const {
    return kFaultsOnNull.onlyIf(place.faultsOnNull()) |
           kClobbersMemory.onlyIf(place.ordering != Ordering::kPlain);
  }
};

// The same inputs, and then the value.
struct Store {
  static constexpr Traits kTraits{"store", "...?", 'V', kDereferences | kWrites};
  Place place;
  Barrier barrier = Barrier::kNone;

  Effects moreEffects() const {
    return kFaultsOnNull.onlyIf(place.faultsOnNull()) |
           kClobbersMemory.onlyIf(place.aliasing == Aliasing::kRaw ||
                                  place.ordering == Ordering::kVolatile);
  }
};

// The inputs are a base, an offset, the value, and for compare-and-set the expected one.
struct Atomic {
  enum class Action : uint8_t { kCompareAndSet, kExchange, kFetchAndAdd };

  static constexpr Traits kTraits{"atomic", "A...?", '.', kDereferences | kClobbersMemory};
  Action action;
  BasicType type;

  Kind result() const { return action == Action::kCompareAndSet ? Kind::kInt : kindOf(type); }
};

// From 1 to VectorAssembler::longestShortCopy() bytes, all within both arrays. The inputs are those
// of System.arraycopy.
struct ShortCopy {
  static constexpr Traits kTraits{"short-copy", "AIAII", 'V', kDereferences | kClobbersElements};
  BasicType type;
};

struct MemoryFence {
  static constexpr Traits kTraits{"fence", "", 'V', kIsKept};
  Fence fence;

  Effects moreEffects() const {
    return kClobbersMemory.onlyIf(fence != Fence::kStoreStore && fence != Fence::kRelease);
  }
};

// Objects.

struct New {
  static constexpr Traits kTraits{"new", "", 'A', kAllocates | kThrows | kSafepoint};
  const Class* type;
};

// The input is the length.
struct NewArray {
  static constexpr Traits kTraits{"new-array", "I", 'A', kAllocates | kThrows | kSafepoint};
  const Class* type;
};

// The inputs are the lengths. The class is that of the instruction at which its state stands.
struct NewMultiArray {
  static constexpr Traits kTraits{"new-multi-array", "I*", 'A',
                                  kThrows | kSafepoint | kClobbersRegisters};
};

// Integer.valueOf and its kin. The inputs are the value, and the library's array of shared boxes.
struct Box {
  static constexpr Traits kTraits{"box", ".A", 'A', kThrows | kSafepoint};
  const Class* type;
  BasicType primitive;
  int32_t cacheLength;
};

// The exception for a failed check, with its stack trace. The inputs are those of the stub.
struct NewException {
  static constexpr Traits kTraits{"new-exception", ".?.?", 'A',
                                  kIsOptional | kThrows | kSafepoint | kClobbersRegisters};
  const void* stub;
};

// What an allocation becomes when escape analysis removes it. Only frame states name it.
struct RemovedObject {
  static constexpr Traits kTraits{"removed", "", 'A', kStaysInPlace};
  const Class* type;
  int32_t length;  // or kFromValueOf
};

// Its input is about to escape, on a path that is rarer than where the input comes from. The pass
// `rare-escapes` makes a copy of the object here, or else drops this. Nothing uses the result.
struct Escape {
  static constexpr Traits kTraits{"escape", "A", 'A', kDeoptimizes};
  static constexpr float kLargestShare = 0.5F;  // of the runs of the allocation
};

struct MonitorEnter {
  static constexpr Traits kTraits{"monitor-enter", "A", 'V', kClobbersMemory | kSafepoint};
};

struct MonitorExit {
  static constexpr Traits kTraits{"monitor-exit", "A", 'V', kThrows};
};

// A use that needs no code: Reference.reachabilityFence, or an argument of a blackhole.
struct KeepAlive {
  static constexpr Traits kTraits{"keep-alive", ".", 'V', kIsKept};
};

// Checks.

// Deoptimizes unless its test holds.
struct Guard {
  static constexpr Traits kTraits{"guard", "..?", 'V', kDeoptimizes};
  DeoptCause cause;
  Test test;

  Effects moreEffects() const {
    return (kDereferences | kFaultsOnNull.onlyIf(!test.checksNull)).onlyIf(test.isOfType());
  }
};

// Checks for a safepoint request and for stack overflow, in one comparison.
struct Poll {
  enum class Site : uint8_t { kEntry, kLoop };

  static constexpr Traits kTraits{"poll", "", 'V', kThrows | kSafepoint};
  Site site;
  bool alwaysCalls = false;  // the runtime, so that -XX:+StressStudies gets a sample
};

// A chance for -XX:+StressDeopt.
struct Stress {
  static constexpr Traits kTraits{"stress", "", 'V', kSafepoint};
};

// Ends a loop's preheader, and lends its state to the guards that passes put there.
struct LoopEntry {
  static constexpr Traits kTraits{"loop-entry", "", 'V', kDeoptimizes};
};

// What counting code counts.

struct Count {
  static constexpr Traits kTraits{"count", "", 'V', kIsKept};
  Counter* counter;
};

// The input is an object, null, or the near address of a Method.
struct CountClass {
  static constexpr Traits kTraits{"count-class", ".", 'V', kIsKept};
  ClassCounts* site;
};

// Calls. The inputs are the arguments.

inline constexpr Effects kCallEffects = kClobbersMemory | kThrows | kSafepoint | kClobbersRegisters;

// A call that needs no dispatch. A method handle may drop the result that `method` has.
struct Call {
  static constexpr Traits kTraits{"call", ".*", '.', kCallEffects | kRunsJava};
  const Method* method;
  Kind result;
};

// Through the receiver's vtable or interface table.
struct VirtualCall {
  enum class Selection : uint8_t { kByReceiver, kFixed };

  static constexpr Traits kTraits{"virtual-call", "A.*", '.', kCallEffects | kRunsJava};
  const Method* method;
  const Class* requiredInterface;  // null unless the receiver must be checked for one
  Selection selection;
  Kind result;
};

// invokeBasic or a linkTo method, whose target is not a constant.
struct HandleCall {
  static constexpr Traits kTraits{"handle-call", ".*", '.', kCallEffects | kRunsJava};
  const Method* method;
  Kind result;
};

// Calls a stub of the runtime that throws. A Try or an Unreachable follows.
struct Throw {
  static constexpr Traits kTraits{"throw", ".?.?", 'V', kCallEffects};
  const void* stub;
};

// A C function, which reaches no safepoint and does not throw.
struct LeafCall {
  static constexpr Traits kTraits{"leaf-call", ".*", '.', kIsKept | kClobbersRegisters};
  const Routine* routine;
  Kind result;

  Effects moreEffects() const {
    return kClobbersMemory.onlyIf(routine->effect == Routine::Effect::kWrites) |
           kClobbersElements.onlyIf(routine->effect == Routine::Effect::kWritesElements);
  }
};

// Vectors. A VectorComposer makes most of these, and op::Load and op::Store also take vectors.

struct Vector {
  static constexpr Traits kTraits{"vector", ".*", '.'};
  VectorInstruction instruction;

  Kind result() const {
    switch (instruction.operation) {
      case VectorOperation::kCompareToBits:
      case VectorOperation::kMaskToBits: return Kind::kLong;
      case VectorOperation::kFirstLane: return kindOf(instruction.shape.lane);
      default: return Kind::kVector;
    }
  }
};

// The inputs are a base, an index, and the mask in the form that the VectorAssembler takes.
struct MaskedLoad {
  static constexpr Traits kTraits{"masked-load", "...", '.', kDereferences | kStaysInPlace};
  Place place;

  static Kind result() { return Kind::kVector; }
};

// The same inputs, and then the vector.
struct MaskedStore {
  static constexpr Traits kTraits{"masked-store", "....", 'V', kDereferences | kClobbersMemory};
  Place place;
};

// The lanes in the array of an object of a VectorClass.
struct VectorPayload {
  static constexpr Traits kTraits{"vector-payload", "A", '.', kDereferences};
  const Class* type;

  static Kind result() { return Kind::kVector; }
};

// These three have no code, as the pass that unboxes vectors replaces them.

// An object of a VectorClass with these lanes.
struct BoxVector {
  static constexpr Traits kTraits{"box-vector", ".", 'A', kAllocates | kThrows | kSafepoint};
  const Class* type;
};

struct UnboxVector {
  static constexpr Traits kTraits{"unbox-vector", "A", '.', kDereferences};
  const Class* type;

  static Kind result() { return Kind::kVector; }
};

// Its input, which is about to escape. If that is a removed box, it can be allocated here.
struct Rebox {
  static constexpr Traits kTraits{"rebox", "A", 'A', kThrows | kSafepoint};
};

// The ends of blocks.

struct Goto {
  static constexpr Traits kTraits{"goto", "", 'V', kEndsBlock};
};

// To the first successor if its test holds, or else to the second.
struct Branch {
  static constexpr Traits kTraits{"branch", "..?", 'V', kEndsBlock};
  Test test;

  Effects moreEffects() const {
    return kDereferences.onlyIf(test.isOfType()) |
           kFaultsOnNull.onlyIf(test.kind == TestKind::kExact);
  }
};

// The first successor is the default.
struct Switch {
  static constexpr Traits kTraits{"switch", "I", 'V', kEndsBlock};
  const SwitchCases* cases;
};

// Follows a call, whose exceptions go to the second successor.
struct Try {
  static constexpr Traits kTraits{"try", "", 'V', kEndsBlock};
};

struct Return {
  static constexpr Traits kTraits{"return", ".?", 'V', kEndsBlock};
};

struct Deoptimize {
  static constexpr Traits kTraits{"deoptimize", "", 'V', kDeoptimizes | kEndsBlock};
  DeoptCause cause;
};

struct Unreachable {
  static constexpr Traits kTraits{"unreachable", "", 'V', kEndsBlock};
};

using Operation =
    std::variant<Constant, ClassConstant, MirrorConstant, ObjectConstant, Parameter, InheritedSlot,
                 Phi, ThreadObject, SetThreadObject, Caught, Binary, SumInState, Unary, Convert,
                 Narrow, MoveBits, Compare, TestValue, Select, ArrayLength, ClassOf, MirroredClass,
                 MirrorOf, ComponentOf, ClassByte, Load, Store, Atomic, MemoryFence, New, NewArray,
                 NewMultiArray, NewException, Box, ShortCopy, MultiplyAdd, RemovedObject, Escape,
                 MonitorEnter, MonitorExit, KeepAlive, Guard, Poll, Stress, LoopEntry, Count,
                 CountClass, Call, VirtualCall, HandleCall, Throw, LeafCall, Vector, MaskedLoad,
                 MaskedStore, VectorPayload, BoxVector, UnboxVector, Rebox, Goto, Branch, Switch,
                 Try, Return, Deoptimize, Unreachable>;

}  // namespace op

using op::Operation;

}  // namespace breve::jit
