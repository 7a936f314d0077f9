// Which calls are inlined.
#include "jit/deopt/compiled_frames.h"
#include "jit/optimizer/builder/builder.h"
#include "jit/optimizer/ir/vector_class.h"
#include "vm/methods/directives.h"

namespace breve::jit {
namespace {

// Sizes count only the bytecode that has run. A trivial method is smaller than its call.
constexpr uint32_t kTrivialSize = 12;
constexpr uint32_t kSmallSize = 35;
constexpr uint32_t kHotSize = 325;
// How often a site must run, for each run of the method being compiled.
constexpr float kSmallFrequency = 0.005F;
constexpr float kHotFrequency = 0.1F;
constexpr uint32_t kFewestHotCalls = 100;
// A method whose own code is this large gains little from being copied.
constexpr size_t kLargeCode = 1600;

constexpr uint32_t kMostInlinedBytes = 3000;
// For a site in a loop, which runs at least this often for each run of the method.
constexpr uint32_t kMostInlinedBytesInLoops = 8000;
constexpr float kLoopFrequency = 4;
constexpr uint32_t kDeepest = 15;
constexpr uint32_t kMostRecursion = 1;
// The adapters of method handles are many and deep, and vanish once inlined. So they take nothing
// from the budgets above.
constexpr uint32_t kMostForcedBytes = 16'000;
constexpr uint32_t kDeepestForced = 80;
// Each operation of the Vector API reads hundreds of bytes to leave one node, and a call in its
// place would need boxes. So those bytes do not count, and the nodes that they make are bounded
// instead.
constexpr uint32_t kMostNodesForVectors = 25'000;

// Deep code also inlines a call that saves this share of the method's work for each byte. A call
// costs as much as some bytes, and knowing its arguments saves a share of the callee's own work.
constexpr float kLeastGainPerByte = 4e-4F;
constexpr float kCostOfCall = 30;
constexpr float kGainInCallee = 0.1F;
constexpr uint32_t kMostDeepNodes = 8000;
constexpr uint32_t kLargestDeepCallee = 1000;
constexpr uint32_t kMostDeepRecursion = 3;
constexpr uint32_t kDeepestInDeepCode = kDeepestForced * 3 / 2;
// A chain that has reached its greatest depth may still end in accessors.
constexpr uint32_t kDepthForLeaves = 12;
// So that large callees do not leave small ones out.
constexpr uint32_t kDeepBudgetForSmall = 3;

bool isForced(const Method& method) {
  return method.hints.has(Hint::kForceInline) || method.hints.has(Hint::kCompiledLambdaForm) ||
         directivesFor(method).forcesInlining;
}

bool isTrivial(const Method& method) { return method.body->bytecode.size <= kTrivialSize; }

bool isVectorWrapper(const Method& method) {
  return isForced(method) && isOfVectorApi(*method.holder);
}

}  // namespace

const MethodPlan& Builder::planFor(Method& callee) {
  const CallingContext* guide =
      plan_.guide() == nullptr ? nullptr : plan_.guide()->calleeAt(bci_, callee);
  return context_.plans
      .try_emplace({&callee, guide}, callee, 0, context_.prunesBranches,
                   Guidance{guide, context_.guesser})
      .first->second;
}

bool Builder::isWorthDeepInlining(const MethodPlan& plan, bool takesNewObject) const {
  if (context_.workPerRun == 0 || graph_.nodeCount() > kMostDeepNodes ||
      plan.warmSize() > kLargestDeepCallee)
    return false;
  const float gain =
      kCostOfCall * (takesNewObject ? 2.0F : 1.0F) + kGainInCallee * plan.workPerRun();
  return reducer_.block->frequency * gain / context_.workPerRun >=
         kLeastGainPerByte * static_cast<float>(plan.warmSize());
}

std::string_view Builder::reasonNotToInline(Method& target, Arguments arguments) {
  if (target.kind != MethodKind::kBytecode) return "it has no bytecode";
  if (target.hints.has(Hint::kDontInline)) return "it asks not to be";
  if (target.hints.has(Hint::kChangesCurrentThread) && !changesCurrentThread())
    return "it changes the current thread";
  if (directivesFor(target).forbidsInlining) return "a compile command forbids it";
  const MethodBody* body = target.body.acquire();
  if (body == nullptr) return "it has never run";
  if (body->isWatched) return "a debugger watches it";
  if (!body->hasStructuredLocking) return "its monitors do not pair up";
  if (target.flags.isStatic() && !inquiry_.isInitialized(*target.holder))
    return "its class is not initialized";
  if (std::ranges::count(context_.excluded, &target) != 0)
    return "an instruction of it stays unresolved";

  uint32_t depth = 0;
  uint32_t recursion = 0;
  for (const Scope* scope = &scope_; scope != nullptr; scope = scope->parent) {
    depth += isForced(*scope->method) || isTrivial(*scope->method) ? 1 : kDeepestForced / kDeepest;
    if (scope->method == &target && !target.hints.has(Hint::kCompiledLambdaForm)) ++recursion;
  }
  const bool isDeep = context_.workPerRun != 0;
  if (depth > (isDeep ? kDeepestInDeepCode : kDeepestForced) +
                  (isForced(target) || isTrivial(target) ? kDepthForLeaves : 0))
    return "the calls are nested too deep";
  if (recursion > (isDeep ? kMostDeepRecursion : kMostRecursion)) return "it is recursive";
  if (body->bytecode.size > (isForced(target) || isDeep ? kMostInlinedBytes : 3 * kHotSize))
    return "it is too large";

  const float frequency = reducer_.block->frequency;
  const bool isHot =
      frequency >= kHotFrequency &&
      (!plan_.hasCounts() || isDeep || plan_.countAt(step_->block->start) >= kFewestHotCalls);
  if (!isForced(target) && !isTrivial(target)) {
    if (frequency < kSmallFrequency) return "the call is rare";
    if (!isHot && !isDeep && body->bytecode.size > 3 * kSmallSize)
      return "it is too large for a call that is not hot";
  }
  const MethodPlan& plan = planFor(target);
  if (!plan.steps().isReducible()) return "its loops have too many entries";
  const uint32_t size = plan.warmSize();
  if (recursion > kMostRecursion) return isWorthDeepInlining(plan, false) ? "" : "it is recursive";
  if (isVectorWrapper(target))
    return graph_.nodeCount() > kMostNodesForVectors ? "the budget is spent" : "";
  if (isForced(target) || size <= kTrivialSize)
    return context_.inlinedBytes > kMostForcedBytes + 2 * context_.ownBytes ? "the budget is spent"
                                                                            : "";
  // A call would make the object escape.
  const bool takesNewObject = std::ranges::any_of(arguments, [&](const Node* argument) {
    return argument->is<op::New>() && reducer_.isUnescaped(*argument);
  });
  if (isWorthDeepInlining(plan, takesNewObject)) return {};
  const uint32_t budget =
      frequency >= kLoopFrequency ? kMostInlinedBytesInLoops : kMostInlinedBytes;
  if (context_.inlinedBytes - context_.adapterBytes + size >
      std::max(budget, 2 * context_.ownBytes) *
          (isDeep && size <= 2 * kSmallSize ? kDeepBudgetForSmall : 1))
    return "the budget is spent";
  if (size <= (takesNewObject ? 2 * kSmallSize : kSmallSize)) return {};
  if (size > kHotSize) return "it is too large";
  if (!isHot) return "it is too large for a call that is not hot";
  const CompiledMethod* own = optimizedCode(target);
  // Most of the code of a method that takes vectors is for their boxes, which inlining removes.
  const bool passesVectors =
      target.descriptor().find("Ljdk/incubator/vector/") != std::string_view::npos;
  return own != nullptr && own->code.size() > kLargeCode && !passesVectors ? "its own code is large"
                                                                           : "";
}

bool Builder::tryInline(Method& target, Arguments arguments) {
  const std::string_view refusal = reasonNotToInline(target, arguments);
  if (context_.notes != nullptr) {
    context_.notes->push_back(
        {scope_.index, bci_, &target, refusal,
         refusal.empty() ? static_cast<uint32_t>(context_.scopes.size()) : 0});
  }
  if (!refusal.empty()) return false;

  const MethodPlan& plan = planFor(target);
  if (!isVectorWrapper(target)) context_.inlinedBytes += plan.warmSize();
  if (target.hints.has(Hint::kCompiledLambdaForm)) context_.adapterBytes += plan.warmSize();
  const float frequency = reducer_.block->frequency;
  Builder callee(context_, target, plan, this);
  callee.takeArguments(arguments);
  callee.run();
  if (!callee.merge(callee.returns_)) return true;
  // The callee's counts are of all its callers, so their sum may be off.
  reducer_.block->frequency = frequency;
  if (callee.depth_ != 0) pushResult(callee.pop());
  return true;
}

}  // namespace breve::jit
