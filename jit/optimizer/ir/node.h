// The optimizer's instructions, in SSA form. They stand in order in basic blocks, so a load comes
// after the guard that protects it only by its position. Constants stand in no block.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

#include "jit/assembler/macro_assembler.h"
#include "jit/optimizer/ir/type.h"
#include "vm/execution/profile.h"

namespace breve::jit {

struct BasicBlock;
struct Fact;
struct Node;

enum class Op : uint8_t {
  kConstant,   // `value`; a reference is null or a mirror
  kObject,     // subject: an ObjectConstant
  kParameter,  // `variant` and `value` are its ArgumentPlace
  kPhi,
  // Pure.
  kBinary,
  kUnary,
  kConvert,
  kNarrow,
  kMoveBits,
  kCompare,  // three-way
  kTest,     // 1 or 0
  kSelect,   // the two operands of its test, then the values for true and false; made last of all
  // Base and, if there is one, index.
  kLoad,
  kCurrentThread,  // `value` is its offset in ThreadState
  // The rest are kept even if nothing uses them, but for the allocations.
  kNew,       // subject: the Class
  kNewArray,  // length; subject: the Class
  kCaught,    // takes the pending exception
  kStore,     // base, index if there is one, and value
  kAtomic,    // base, index, value, and what compare-and-set expects
  kFence,
  kGuard,  // deoptimizes unless its test holds
  kMonitorEnter,
  kMonitorExit,
  kPoll,    // `value` is 1 at the entry of the method
  kStress,  // a chance for -XX:+StressDeopt
  kKeepAlive,
  kLoopEntry,  // ends a loop's preheader, and lends its state to the guards that are moved there
  kCall,
  kLeafCall,    // `value` is a Routine's number
  kVectorLoop,  // subject: a VectorProgram; made after the last Reducer
  // Terminators.
  kGoto,
  kBranch,  // to the first successor if its test holds
  kSwitch,  // subject: SwitchCases; the first successor is the default
  kTry,     // follows a call, whose exceptions go to the second successor
  kReturn,
  kDeoptimize,
  kUnreachable,
};

enum class TestKind : uint8_t {
  kCompare,
  kInstance,  // of the subject, or of the Class that a second input holds
  kExact,     // the object's class is the subject
};

struct Test {
  TestKind kind = TestKind::kCompare;
  Condition condition = Condition::kEqual;  // for a test of a type, kEqual means "is"
  bool otherwise = false;                   // the outcome for a NaN, or for null

  Test operator!() const { return {kind, negated(condition), !otherwise}; }
};

// What a load or store may be confused with.
enum class Access : uint8_t {
  kField,      // only accesses of the same Field, which is the subject
  kElement,    // only elements of the same size and kind
  kImmutable,  // nothing
  kRaw,        // anything; it is never moved or merged
};

enum class AtomicKind : uint8_t { kCompareAndSet, kExchange, kFetchAndAdd };

enum class CallKind : uint8_t {
  kDirect,     // subject: the Method
  kByTable,    // subject: a TableCall
  kPrimitive,  // subject: the Method of a method handle primitive
  kRuntime,    // subject: the stub
  kNewMultiArray,
};

// The method being compiled, or one that is inlined in it.
struct Scope {
  Method* method;
  const Scope* parent;
  uint32_t callerBci;
  uint32_t index;
};

// An interpreter frame as it would be at some point; see FrameImage. A dead slot is null.
struct FrameState {
  const Scope* scope;
  uint32_t bci;
  bool awaitsResult;
  FrameState* parent;
  std::span<Node*> values;
  uint64_t visitedIn = 0;  // see StateVisitor
};

// An object that is not allocated, as it stands at one point. Deoptimization makes it real.
struct VirtualObject {
  struct Member {
    uint32_t offset;
    BasicType type;
  };

  Node* allocation;
  std::span<const Member> members;
  std::span<Node*> values;  // one for each member, and then how often its monitor is entered
  VirtualObject* next;
};

struct SwitchCases {
  struct Case {
    int32_t key;
    uint32_t successor;
  };

  std::span<Case> cases;  // by key
};

struct Node {
  Op op = Op::kConstant;
  Kind kind = Kind::kVoid;
  Kind operandKind = Kind::kVoid;  // where it differs: tests, conversions, unary operations
  // Whichever the operation has: see the accessors.
  uint8_t variant = 0;
  Test test;
  DeoptCause cause = {};
  // Of a load, store or narrowing. Of a call or a phi, it bounds the value.
  BasicType memoryType = BasicType::kVoid;
  uint8_t shift = 0;
  Ordering ordering = Ordering::kPlain;
  bool checksNull = false;               // of a test for instances, whose object may be null
  std::optional<DeoptCause> faultCause;  // if the first input may be null, and the access faults
  bool needsBarrier = false;
  bool isVirtual = false;  // an allocation that has been removed
  bool isNatural = false;  // a phi that is never negative

  uint32_t id = 0;
  uint32_t bci = 0;
  const Scope* scope = nullptr;
  int64_t value = 0;  // a constant's bits, or an offset
  const void* subject = nullptr;
  std::span<Node*> inputs;
  FrameState* state = nullptr;
  VirtualObject* virtuals = nullptr;  // those that `state` can reach
  Type type;

  BasicBlock* block = nullptr;
  Node* replacement = nullptr;  // uses are redirected lazily
  Fact* facts = nullptr;
  Node* nextEquivalent = nullptr;

  BinaryOperation binary() const { return BinaryOperation{variant}; }
  UnaryOperation unary() const { return UnaryOperation{variant}; }
  Access access() const { return Access{variant}; }
  AtomicKind atomic() const { return AtomicKind{variant}; }
  Fence fence() const { return Fence{variant}; }
  CallKind call() const { return CallKind{variant}; }
  template <typename T>
  const T& about() const {
    return *static_cast<const T*>(subject);
  }

  bool isConstant() const { return op == Op::kConstant; }
  bool isConstant(int64_t bits) const { return isConstant() && value == bits; }
  bool isFloating() const { return op <= Op::kObject; }
  bool isPure() const { return op >= Op::kBinary && op <= Op::kTest; }
  bool isAllocation() const { return op == Op::kNew || op == Op::kNewArray; }
  bool isBinary(BinaryOperation operation) const {
    return op == Op::kBinary && binary() == operation;
  }
  bool dividesIntegers() const { return op == Op::kBinary && divides(binary()) && !isFloat(kind); }
  bool isArrayLength() const {
    return op == Op::kLoad && access() == Access::kImmutable && value == kArrayLengthOffset &&
           inputs[0]->kind == Kind::kReference;
  }
  bool isEntryPoll() const { return op == Op::kPoll && value != 0; }
  bool isNullCheck() const {
    return op == Op::kGuard && test.kind == TestKind::kCompare && operandKind == Kind::kReference &&
           test.condition == Condition::kNotEqual && inputs[1]->isConstant(0) &&
           !inputs[0]->isFloating();
  }
  bool hasTest() const { return op == Op::kTest || op == Op::kGuard || op == Op::kBranch; }
  bool clobbersRegisters() const { return op == Op::kCall || op == Op::kLeafCall; }
  bool isSafepoint() const {
    return isAllocation() || op == Op::kCall || op == Op::kPoll || op == Op::kStress ||
           op == Op::kMonitorEnter;
  }
  // Whether another thread's writes, or writes to unknown places, may be seen after it.
  bool clobbersMemory() const;

  // Of a load or store.
  Node* index() const { return inputs.size() == (op == Op::kStore ? 3 : 2) ? inputs[1] : nullptr; }
};

// A model for Graph::newNode.
inline Node binaryNode(BinaryOperation operation, Kind kind) {
  return {.op = Op::kBinary, .kind = kind, .variant = static_cast<uint8_t>(operation)};
}

// The node that stands for this one now. Null stays null.
inline Node* current(Node* node) {
  while (node != nullptr && node->replacement != nullptr) node = node->replacement;
  return node;
}

// Calls `visit` with each place in the node's state that holds a value, until `stopsAt` a frame.
template <typename Visitor, typename Predicate>
void forEachStateValue(const Node& node, Visitor visit, Predicate stopsAt) {
  const auto visitAll = [&](std::span<Node*> values) {
    for (Node*& value : values) {
      if (value != nullptr) visit(value);
    }
  };
  for (FrameState* frame = node.state; frame != nullptr && !stopsAt(*frame);
       frame = frame->parent) {
    visitAll(frame->values);
  }
  for (const VirtualObject* object = node.virtuals; object != nullptr; object = object->next) {
    visitAll(object->values);
  }
}

// Visits states that share outer frames, each frame once.
class StateVisitor {
 public:
  StateVisitor() { startOver(); }

  void startOver() { pass_ = ++lastPass_; }

  template <typename Visitor>
  void operator()(const Node& node, Visitor visit) {
    forEachStateValue(node, visit, [&](FrameState& frame) {
      return std::exchange(frame.visitedIn, pass_) == pass_;
    });
  }

 private:
  static inline constinit thread_local uint64_t lastPass_ = 0;
  uint64_t pass_ = 0;
};

std::string_view nameOf(Op op);

}  // namespace breve::jit
