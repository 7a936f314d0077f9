// Reads one method's bytecode into the graph, in one forward pass. An inlined call is another
// builder, which starts in the caller's block and hands back the block in which it returns.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "jit/code/code_notes.h"
#include "jit/optimizer/builder/method_plan.h"
#include "jit/optimizer/reducer.h"

namespace breve::jit {

struct FailureStubs;
struct Intrinsic;
struct Routine;

// Thrown to give up on a method. Without a culprit, trying again would not help.
struct Bailout {
  std::string_view reason;
  const Method* culprit = nullptr;
};

// What the builders of one compilation share.
struct BuildContext {
  Graph& graph;
  Inquiry& inquiry;
  Reducer reducer;
  std::span<const Method* const> excluded;  // from inlining
  std::vector<InliningNote>* notes;
  std::deque<Scope> scopes = {};
  std::map<std::pair<const Method*, const CallingContext*>, MethodPlan> plans = {};
  uint32_t ownBytes = 0;
  uint32_t inlinedBytes = 0;
  uint32_t adapterBytes = 0;  // of those, the ones of method handles' forms
  size_t stateValues = 0;     // that frame states and paths have copied
  bool prunesBranches = true;
  bool boxesVectors = false;  // so far

  // Of counting and deep code: see jit/engine/studies.h.
  ContextProfile* counts = nullptr;
  const CallingContext* guide = nullptr;
  const MethodBody* guesser = nullptr;  // see Guidance
  float workPerRun = 0;                 // in bytes of bytecode; zero for first code
};

class Builder {
 public:
  // Builds the whole graph. Throws Bailout.
  static void build(BuildContext& context, Method& method, std::optional<uint32_t> loopEntry);

 private:
  friend class VectorCall;

  using Arguments = std::span<Node* const>;

  // An edge whose block has no terminator yet, with the frame at its end.
  struct Path {
    BasicBlock* block;
    std::span<Node*> values;
    KnownMemory memory;
  };

  struct Junction {
    std::vector<Path> paths;
    BasicBlock* header = nullptr;  // of a loop that is being read
    std::vector<uint32_t> phiSlots;
  };

  Builder(BuildContext& context, Method& method, const MethodPlan& plan, Builder* caller);

  // builder.cpp
  void takeArguments(Arguments arguments);
  void takeInterpretedFrame(const Block& header);
  void run();
  // False if no path leads there.
  bool enterStep(size_t index);
  void readBlock();
  void enterLoop(Junction& junction);
  Path suspend();
  void resume(Path path);
  void describePhi(Node& phi, const std::vector<Path>& paths);
  // False if there are none.
  bool merge(std::vector<Path>& paths);
  void continueAt(uint32_t bci);
  void continueAtStep(size_t step);
  void enterEdge(BasicBlock& from, float frequency);
  void terminate(Node* terminator);
  bool isLive() const { return reducer_.block != nullptr; }

  FrameState* captureState(uint32_t bci, uint32_t depth, bool awaitsResult);
  FrameState* stateBefore();
  FrameState* stateAt(uint32_t bci) { return captureState(bci, depth_, false); }
  FrameState* stateInCall() { return captureState(bci_, depth_, true); }

  Origin origin() const { return {&scope_, bci_}; }
  // In no block yet.
  template <typename Op>
  Node* make(const Op& operation, Inputs inputs = {}, FrameState* state = nullptr) {
    Node* node = graph_.newNode(operation, inputs, origin());
    node->state = state;
    return node;
  }
  // These three give what the Reducer puts in the new node's place.
  template <typename Op>
  Node* add(const Op& operation, Inputs inputs = {}, FrameState* state = nullptr) {
    return reducer_.add(make(operation, inputs, state));
  }
  template <typename Op>
  Node* addOfType(Type type, const Op& operation, Inputs inputs = {}, FrameState* state = nullptr) {
    Node* node = make(operation, inputs, state);
    node->type = type;
    return reducer_.add(node);
  }
  Node* evaluate(const Predicate& predicate) {
    return reducer_.add(graph_.newTester(op::TestValue{}, predicate, origin()));
  }
  Node* null() { return graph_.constant(Kind::kReference, 0); }
  Node* integer(int64_t value) { return graph_.constant(Kind::kInt, value); }
  Node*& lock() { return values_[body_.maxLocals]; }
  Node** operands() { return &values_[body_.maxLocals + 1]; }
  void push(Node* value);
  Node* pop();

  // unrolling.cpp
  bool holdsNewArray() const;
  bool isWorthUnrolling();
  // True if no iteration is left for a loop.
  bool unroll(size_t header);

  // instructions.cpp
  void instruction(const Instruction& instruction);
  void arithmetic(Opcode opcode);
  Node* binary(BinaryOperation operation, Node* left, Node* right);
  Node* narrow(BasicType type, Node* value);
  void loadConstant(PoolIndex index);
  void returnFromMethod(Node* result);

  // control.cpp
  Predicate typeTest(TestKind kind, Node* object, const Class& type, bool passesNull);
  // Goes to `target` where the predicate holds.
  void branch(Predicate predicate, uint32_t target);
  bool branchAsValue(const Predicate& predicate, uint32_t target);
  void takeEdge(uint32_t target);
  void branchOnSwitch(const SwitchTable& table);
  // Ends the block with the predicate, goes on where it holds, and returns the path on which it
  // fails. Either may turn out not to exist.
  std::optional<Path> split(Predicate predicate, float likelihood);
  // An if statement, whose two ways then merge.
  void choose(const Predicate& predicate, float likelihood, FunctionRef<void()> ifHolds,
              FunctionRef<void()> ifFails);
  void guard(Predicate predicate, DeoptCause cause);
  void addGuard(const Predicate& predicate, DeoptCause cause, FrameState* state);
  // Speculates that the predicate holds, until it has once failed here.
  void check(const Predicate& predicate, DeoptCause cause, const FailureStubs& failure,
             Inputs operands);
  void fail(const FailureStubs& failure, Inputs operands);
  // `leave` ends the path on which the predicate fails.
  void leaveUnless(const Predicate& predicate, FunctionRef<void()> leave);
  void checkNull(Node* object);
  void deoptimize(DeoptCause cause, FrameState* state);
  void giveUpUnresolved();
  bool hasHotHandler() const;
  void catchAfterCall();
  void dispatchException(Node* exception);
  void throwThrough(const void* stub, Inputs operands, bool mayBeCaught);

  // objects.cpp
  Node* lengthOf(Node* array) { return add(op::ArrayLength{}, {array}); }
  Node* classOf(Node* object) { return add(op::ClassOf{}, {object}); }
  Node* loadField(Node* object, const Field& field, Ordering ordering);
  void storeField(Node* object, const Field& field, Node* value, Ordering ordering);
  void accessField(const Instruction& instruction);
  void checkElement(Node* array, Node* index);
  void loadElement(BasicType type);
  void storeElement(BasicType type);
  void checkStore(Node* array, Node* value);
  Node* newInstance(const Class& type);
  Node* newArray(const Class& type, Node* length);
  void allocate(const Instruction& instruction);
  void checkType(PoolIndex index, bool casts);
  // What stands for a value where it escapes.
  Node* escaping(Node* value);
  void noteEscapingOperand(Opcode opcode);
  void enterMonitor(Node* object, uint32_t resumeAt);

  // calls.cpp
  void invoke(const Instruction& instruction);
  void callVirtual(Method& resolved, const Class* required, const CallSite* site,
                   Arguments arguments);
  bool callPresentReceiver(const CallSite& site, Arguments arguments);
  void callByProfile(Method& resolved, const Class* required, const CallSite& site,
                     Arguments arguments);
  void callByTable(Method& resolved, const Class* required, bool isFixed, Arguments arguments);
  void callPrimitive(Method& primitive, Arguments arguments);
  void callTargetOf(const Method& primitive, Method& target, Arguments arguments);
  void callMethod(Method& target, Arguments arguments);
  void callDirectly(const Method& target, Inputs arguments);
  void finishCall(Node* call, const Method& shape);
  void pushResult(Node* result);

  // contexts.cpp. The first two do nothing but in counting code.
  void count(Counter BlockCounts::* counter);
  void countClass(Node* object);
  // Null unless this instruction was counted often enough in this context.
  const ClassCounts* countedClasses(bool ofMethods = false) const;
  void guessClass(Node* object);
  // Adds a path for each usual target of a handle that is no constant, and goes on with the rest.
  void callCountedTargets(const Method& primitive, Arguments arguments,
                          std::vector<Path>& returned);

  // inlining.cpp
  const MethodPlan& planFor(Method& callee);
  bool isWorthDeepInlining(const MethodPlan& plan, bool takesNewObject) const;
  std::string_view reasonNotToInline(Method& target, Arguments arguments);
  bool tryInline(Method& target, Arguments arguments);

  // copying.cpp
  bool cloneObject(Node* original);
  bool cloneInstance(Node* original, const Class& type);
  bool copyArray(Arguments arguments);
  void copyElements(const Class& arrayType, Arguments arguments, bool isKnownToFit);
  bool copyWords(Arguments arguments);
  bool allocateRows(const Class& type, Arguments lengths);
  Node* newRows(const Class& type, Arguments lengths);

  // intrinsics.cpp
  bool tryIntrinsic(Method& target, Arguments arguments);
  Node* sharedIntrinsic(const Intrinsic& intrinsic, const Method& target, Arguments arguments);
  Node* unsafeAccess(const Intrinsic& intrinsic, const Method& target, Arguments arguments);
  void isInstance(Node* mirror, Node* object);
  bool castToConstant(const Node& mirror, Node* object);
  bool foldClassQuestion(KnownMethod question, Arguments arguments);
  bool foldCallerClass();
  bool divideDownwards(bool wantsModulus, Node* dividend, Node* divisor);
  bool allocateInstance(const Node& mirror);
  bool newArrayOf(const Node& componentMirror, Node* length);
  bool libraryIntrinsic(Method& target, Arguments arguments);
  void constructObject(Method& constructor, Node* object);
  void identityHash(Method& target, Node* object);
  bool changesCurrentThread() const;
  bool box(const Method& valueOf, Node* value);
  void compareBytes(Method& equals, Arguments arguments);
  Node* callRoutine(const Routine& routine, Kind kind, Inputs arguments);
  bool tryRoutine(Method& target, Arguments arguments);

  // vector_boxes.cpp
  bool vectorIntrinsic(const Method& target, Arguments arguments);
  void guardExactly(Node* object, const Class& type, FrameState* state);
  Node* rebox(Node* value);
  // Guesses that a loop keeps the class of a vector, and checks that on a back edge.
  void guessVectorClass(Node& loopPhi);
  void checkVectorClasses(const Junction& loop, uint32_t headerBci);

  BuildContext& context_;
  Graph& graph_;
  Inquiry& inquiry_;
  Reducer& reducer_;
  Method& method_;
  const MethodBody& body_;
  const MethodPlan& plan_;
  Builder* caller_;
  const Scope& scope_;
  FrameState* callerState_;
  CallingContext* counted_ = nullptr;
  float frequencyPerCount_ = 0;

  std::vector<Node*> values_;  // locals, the locked object, operands
  uint32_t depth_ = 0;
  std::vector<Junction> junctions_;  // for each step
  std::vector<Path> returns_;
  const Step* step_ = nullptr;

  // Of the instruction being read.
  uint32_t bci_ = 0;
  uint32_t nextBci_ = 0;
  uint32_t depthBefore_ = 0;
  FrameState* stateBefore_ = nullptr;
  Kind callResult_ = Kind::kVoid;
};

}  // namespace breve::jit
