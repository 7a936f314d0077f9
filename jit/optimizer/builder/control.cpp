// Branches, guards and exceptions.
#include "jit/code/runtime_calls.h"
#include "jit/optimizer/builder/builder.h"
#include "vm/library/names.h"
#include "vm/model/thread_events.h"

namespace breve::jit {
namespace {

// The share of a block's runs that is given to a path which the profile does not count.
constexpr float kRare = 1e-4F;

// A phi of constants in the same block: `threadJumps` will spare its predecessors the test.
bool testsMergedConstants(const Predicate& predicate, const BasicBlock& block) {
  const Node& tested = *predicate.left;
  return tested.is<op::Phi>() && tested.block == &block && block.nodes.empty() &&
         std::ranges::any_of(tested.inputs, &Node::isFloating);
}

}  // namespace

Predicate Builder::typeTest(TestKind kind, Node* object, const Class& type, bool passesNull) {
  return {{.kind = kind, .otherwise = passesNull, .type = &inquiry_.mention(type)}, object};
}

std::optional<Builder::Path> Builder::split(Predicate predicate, float likelihood) {
  if (const std::optional<bool> outcome = reducer_.decide(predicate)) {
    return *outcome ? std::nullopt : std::optional(suspend());
  }
  BasicBlock& from = *reducer_.block;
  terminate(graph_.newTester(op::Branch{}, predicate, origin()));
  KnownMemory memory = reducer_.memory;
  enterEdge(from, from.frequency * likelihood);
  reducer_.assume(predicate);
  BasicBlock* holds = reducer_.block;
  enterEdge(from, from.frequency * (1 - likelihood));
  reducer_.assume(!predicate);
  Path fails = suspend();
  reducer_.block = holds;
  reducer_.memory = std::move(memory);
  return fails;
}

void Builder::choose(const Predicate& predicate, float likelihood, FunctionRef<void()> ifHolds,
                     FunctionRef<void()> ifFails) {
  std::optional<Path> fails = split(predicate, likelihood);
  std::vector<Path> paths;
  if (isLive()) ifHolds();
  if (isLive()) paths.push_back(suspend());
  if (fails) {
    resume(std::move(*fails));
    ifFails();
    if (isLive()) paths.push_back(suspend());
  }
  merge(paths);
}

void Builder::takeEdge(uint32_t target) {
  if (plan_.isCold(*step_->block, target)) {
    deoptimize(plan_.causeOfCold(*step_->block, target), stateAt(target));
  } else {
    continueAt(target);
  }
}

// javac's way to make a boolean: `if L; iconst_1; goto M; L: iconst_0; M:`, or with the constants
// exchanged.
bool Builder::branchAsValue(const Predicate& predicate, uint32_t target) {
  using enum Opcode;
  if (target != nextBci_ + 4 || target + 1 >= body_.bytecode.size) return false;
  const Opcode first = body_.instructionAt(nextBci_).opcode();
  if (!isBetween(first, kIconst0, kIconst1)) return false;
  const Instruction skip = body_.instructionAt(nextBci_ + 1);
  if (skip.opcode() != kGoto || skip.branchTarget() != target + 1) return false;
  if (body_.instructionAt(target).opcode() != (first == kIconst0 ? kIconst1 : kIconst0))
    return false;
  if (plan_.isCold(*step_->block, target) || plan_.isCold(*step_->block, nextBci_)) return false;
  const Steps& steps = plan_.steps();
  const Step& taken = steps[steps.next(*step_, target)];
  if (taken.isLoopHeader() || steps[steps.next(*step_, nextBci_)].isLoopHeader()) return false;
  push(evaluate(first == kIconst1 ? !predicate : predicate));
  continueAtStep(steps.next(taken, target + 1));
  return true;
}

void Builder::branch(Predicate predicate, uint32_t target) {
  if (counted_ == nullptr && branchAsValue(predicate, target)) return;
  const Block& block = *step_->block;
  const bool isTakenCold = plan_.isCold(block, target);
  const bool hasOneColdWay = isTakenCold != plan_.isCold(block, nextBci_);
  if (hasOneColdWay && !reducer_.decide(predicate) &&
      !testsMergedConstants(predicate, *reducer_.block)) {
    const uint32_t cold = isTakenCold ? target : nextBci_;
    addGuard(isTakenCold ? !predicate : predicate, plan_.causeOfCold(block, cold), stateAt(cold));
    count(isTakenCold ? &BlockCounts::passed : &BlockCounts::taken);
    continueAt(isTakenCold ? nextBci_ : target);
    return;
  }
  const float likelihood = plan_.likelihoodOfBranch(block, target);
  std::optional<Path> other = split(predicate, std::clamp(likelihood, kRare, 1 - kRare));
  if (isLive()) {
    count(&BlockCounts::taken);
    takeEdge(target);
  }
  if (!other) return;
  resume(std::move(*other));
  count(&BlockCounts::passed);
  takeEdge(nextBci_);
}

void Builder::branchOnSwitch(const SwitchTable& table) {
  Node* key = pop();
  std::vector<uint32_t> targets = {table.defaultTarget()};
  std::unordered_map<uint32_t, uint32_t> successors = {{targets[0], 0}};
  auto* cases = graph_.make<SwitchCases>(graph_.makeArray<SwitchCases::Case>(table.size()));
  for (uint32_t i = 0; i < table.size(); ++i) {
    if (key->isConstant(table.key(i))) {
      takeEdge(table.target(i));
      return;
    }
    const auto [known, isNew] = successors.try_emplace(table.target(i), targets.size());
    if (isNew) targets.push_back(table.target(i));
    cases->cases[i] = {table.key(i), known->second};
  }
  if (key->isConstant() || targets.size() == 1) {
    takeEdge(targets[0]);
    return;
  }
  BasicBlock& from = *reducer_.block;
  terminate(make(op::Switch{cases}, {key}));
  const KnownMemory memory = reducer_.memory;
  const auto runs = static_cast<float>(plan_.countAt(step_->block->start));
  for (const uint32_t target : targets) {
    const float share = runs == 0 ? 1 / static_cast<float>(targets.size())
                                  : static_cast<float>(plan_.countAt(target)) / runs;
    enterEdge(from, from.frequency * std::clamp(share, kRare, 1.0F));
    reducer_.memory = memory;
    takeEdge(target);
  }
}

void Builder::guard(Predicate predicate, DeoptCause cause) {
  if (reducer_.decide(predicate) != true) addGuard(predicate, cause, stateBefore());
}

void Builder::addGuard(const Predicate& predicate, DeoptCause cause, FrameState* state) {
  Node* node = graph_.newTester(op::Guard{.cause = cause}, predicate, origin());
  node->state = state;
  reducer_.add(node);
}

void Builder::check(const Predicate& predicate, DeoptCause cause, const FailureStubs& failure,
                    Inputs operands) {
  if (!isLive()) return;
  if (hasFailed(body_, bci_, cause)) {
    leaveUnless(predicate, [&] { fail(failure, operands); });
  } else {
    guard(predicate, cause);
  }
}

// The exception's class is known, so its handler is too. If that never looks at the exception, it
// is not even made.
void Builder::fail(const FailureStubs& failure, Inputs operands) {
  const Class* type = failure.type->ifLoaded();
  if (type == nullptr || !hasHotHandler()) {
    throwThrough(failure.raise, operands, true);
    return;
  }
  dispatchException(addOfType({&inquiry_.mention(*type), true, true},
                              op::NewException{failure.make}, operands, stateBefore()));
}

void Builder::leaveUnless(const Predicate& predicate, FunctionRef<void()> leave) {
  std::optional<Path> fails = split(predicate, 1 - kRare);
  if (!fails) return;
  std::optional<Path> holds = isLive() ? std::optional(suspend()) : std::nullopt;
  resume(std::move(*fails));
  leave();
  if (holds) resume(std::move(*holds));
}

void Builder::checkNull(Node* object) {
  if (!isLive() || reducer_.typeOf(*object).isNonNull) return;
  check(Predicate::compare(object, Condition::kNotEqual, null()), DeoptCause::kNullCheck,
        runtimeCalls().nullPointer, {});
}

void Builder::deoptimize(DeoptCause cause, FrameState* state) {
  terminate(make(op::Deoptimize{cause}, {}, state));
}

// If the interpreter has been here before, resolution fails or a class is still being initialized.
void Builder::giveUpUnresolved() {
  if (hasFailed(body_, bci_, DeoptCause::kUnresolved))
    throw Bailout{"an instruction stays unresolved", &method_};
  deoptimize(DeoptCause::kUnresolved, stateBefore());
}

bool Builder::hasHotHandler() const {
  if (isWanted<ExceptionThrown, ExceptionCaught>())
    return false;  // only the unwinder announces them
  const auto applies = [&](const ExceptionHandler& entry) {
    return entry.covers(bci_) && plan_.isHotHandler(entry.handler);
  };
  return std::ranges::any_of(body_.handlers.get(), applies) ||
         (caller_ != nullptr && caller_->hasHotHandler());
}

// Without a handler that has run, an exception is left to the unwinder.
void Builder::catchAfterCall() {
  if (!hasHotHandler()) return;
  BasicBlock& from = *reducer_.block;
  terminate(make(op::Try{}));
  KnownMemory memory = reducer_.memory;
  enterEdge(from, from.frequency);
  Path returned = suspend();
  enterEdge(from, from.frequency * kRare * 100);
  reducer_.memory = std::move(memory);
  dispatchException(addOfType({.isNonNull = true}, op::Caught{}));
  resume(std::move(returned));
}

void Builder::dispatchException(Node* exception) {
  const auto rethrow = [&] { throwThrough(runtimeCalls().throwObject, {exception}, false); };
  if (!hasHotHandler()) {
    rethrow();
    return;
  }
  // The caller's builder goes on with its frame once this one is done.
  const std::vector<Node*> values = values_;
  const uint32_t depth = std::exchange(depth_, 0);
  push(exception);
  for (const ExceptionHandler& entry : body_.handlers.get()) {
    if (!isLive() || !entry.covers(bci_)) continue;
    const bool catchesAll = entry.catchType == PoolIndex::kNone;
    const Class* type =
        catchesAll ? nullptr : inquiry_.poolClass(method_.source(), entry.catchType);
    std::optional<Path> other;
    if (type != nullptr)
      other = split(typeTest(TestKind::kInstance, exception, *type, false), 0.5F);
    if (isLive() && (catchesAll || type != nullptr) && plan_.isHotHandler(entry.handler))
      continueAt(entry.handler);
    if (isLive()) rethrow();
    if (other) resume(std::move(*other));
  }
  if (isLive() && caller_ != nullptr && caller_->hasHotHandler()) {
    // The state is the caller's, as this method's handlers have had their turn.
    if (lock() != nullptr) add(op::MonitorExit{}, {lock()}, callerState_);
    caller_->dispatchException(exception);
  }
  if (isLive()) rethrow();
  values_ = values;
  depth_ = depth;
}

void Builder::throwThrough(const void* stub, Inputs operands, bool mayBeCaught) {
  add(op::Throw{stub}, operands, captureState(bci_, 0, false));
  if (mayBeCaught) catchAfterCall();
  terminate(make(op::Unreachable{}));
}

}  // namespace breve::jit
