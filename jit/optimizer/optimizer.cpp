#include "jit/optimizer/optimizer.h"

#include <fmt/core.h>

#include "jit/code/code_cache.h"
#include "jit/optimizer/backend/code_generator.h"
#include "jit/optimizer/builder/builder.h"
#include "jit/optimizer/passes/passes.h"
#include "vm/base/fatal.h"
#include "vm/threads/thread.h"

namespace breve::jit {
namespace {

// A longer method would keep the others waiting.
constexpr uint32_t kLargestMethod = 16'000;
constexpr size_t kMostRestarts = 4;
constexpr int kMostEscapeRounds = 3;
// A method that has been compiled this often takes its cold branches and call sites as they come.
constexpr uint32_t kAttemptsWithSpeculation = 6;

class Compilation {
 public:
  Compilation(Thread& thread, const OptimizeRequest& request,
              std::span<const Method* const> excluded)
      : request_(request),
        inquiry_(thread, graph_),
        context_{graph_, inquiry_, Reducer(graph_, inquiry_), excluded,
                 request.keepsNotes ? &inlining_ : nullptr} {
    context_.prunesBranches = inquiry_.foldsCallSites =
        profileOf(*request.method).attempts <= kAttemptsWithSpeculation;
  }

  OptimizeResult run(FunctionRef<void(CompiledMethod&, const Assumptions&)> use) {
    Builder::build(context_, *request_.method, request_.loopEntry);
    improve();
    anchorConstants();
    CompiledMethod* compiled = nullptr;
    {
      const SafeRegion region(inquiry_.thread());
      compiled = generate();
    }
    use(*compiled, inquiry_.assumptions());
    return {.bytecodeSize = request_.method->body->bytecode.size + context_.inlinedBytes};
  }

 private:
  void afterPass(std::string_view pass) const {
    inquiry_.thread().checkStack();
    if (!settings.checkOptimizer) return;
    const std::string fault = findFault(graph_);
    if (!fault.empty())
      fatal(fmt::format("after {} of {}, {}:\n{}", pass, request_.method->qualifiedName(), fault,
                        describe(graph_)));
  }

  void improve() {
    graph_.order();
    removeRedundantPhis(graph_);
    afterPass("building");
    const bool hasThreaded = threadJumps(graph_, inquiry_);
    if (sharpenCasts(graph_) || hasThreaded || !graph_.loops.empty()) simplify(graph_, inquiry_);
    afterPass("threading");
    for (int round = 0; round < kMostEscapeRounds && removeAllocations(graph_); ++round) {
      afterPass("escape analysis");
      simplify(graph_, inquiry_);
    }
    if (!graph_.loops.empty()) {
      hoistInvariants(graph_);
      afterPass("hoisting");
      simplify(graph_, inquiry_);
      removeRangeChecks(graph_);
      simplify(graph_, inquiry_);
    }
    chooseTestForms(graph_);
    removeDeadCode(graph_);
    afterPass("the last pass");
    prepareForCode(graph_);
  }

  void anchorConstants() {
    const auto anchor = [&](const Node* value) {
      if (value->op == Op::kObject) inquiry_.anchor(*value);
    };
    StateVisitor states;
    for (const BasicBlock* block : graph_.blocks) {
      for (const List<Node*>* list : {&block->phis, &block->nodes}) {
        for (const Node* node : *list) {
          std::ranges::for_each(node->inputs, anchor);
          states(*node, anchor);
        }
      }
    }
  }

  CompiledMethod* generate() {
    auto optimized = std::make_unique<OptimizedCode>();
    optimized->loopEntry = request_.loopEntry;
    optimized->classes = inquiry_.assumptions().classes;
    optimized->scopes.reserve(context_.scopes.size());
    for (const Scope& scope : context_.scopes) {
      optimized->scopes.push_back(
          {scope.method, static_cast<uint16_t>(scope.parent == nullptr ? 0 : scope.parent->index),
           scope.callerBci});
    }
    const Allocation allocation = allocateRegisters(graph_, optimized->states);
    optimized->states.shrink_to_fit();
    for (const bool longBranches : {false, true}) {
      CodeBuilder code({request_.keepsNotes, longBranches});
      optimized->points.clear();
      const uint32_t frameSize = generateCode(graph_, allocation, code, *optimized);
      if (frameSize > kLargestFrame) throw Bailout{"its frame is larger than 16 KiB"};
      if (CodeNotes* notes = code.notes()) {
        notes->scopes = optimized->scopes;
        notes->inlining = inlining_;
        notes->graph = describe(graph_);
      }
      if (CompiledMethod* compiled = code.install(*request_.method, {.size = frameSize})) {
        optimized->points.shrink_to_fit();
        compiled->optimized = optimized.release();
        return compiled;
      }
      if (code.fitsItsBranches()) break;
    }
    throw Bailout{"the code cache is full"};
  }

  const OptimizeRequest& request_;
  Graph graph_;
  Inquiry inquiry_;
  std::vector<InliningNote> inlining_;
  BuildContext context_;
};

}  // namespace

OptimizeResult optimize(Thread& thread, const OptimizeRequest& request,
                        FunctionRef<void(CompiledMethod&, const Assumptions&)> use) {
  const Method& method = *request.method;
  if (method.body->bytecode.size > kLargestMethod) return {"it is too large"};
  if (isReadFromItsFrame(method)) return {"the VM reads its locals"};
  std::vector<const Method*> excluded;
  while (true) {
    try {
      return Compilation(thread, request, excluded).run(use);
    } catch (const Bailout& bailout) {
      if (bailout.culprit == nullptr || bailout.culprit == &method ||
          excluded.size() == kMostRestarts) {
        return {bailout.reason, bailout.culprit != nullptr};
      }
      excluded.push_back(bailout.culprit);
    }
  }
}

bool isReadFromItsFrame(const Method& method) {
  return method.name() == "executePrivileged" &&
         method.holder->name == "java/security/AccessController";
}

}  // namespace breve::jit
