#include "jit/optimizer/optimizer.h"

#include <fmt/core.h>

#include "jit/assembler/vector_assembler.h"
#include "jit/code/code_cache.h"
#include "jit/optimizer/backend/code_generator.h"
#include "jit/optimizer/builder/builder.h"
#include "jit/optimizer/passes/passes.h"
#include "jit/routines/routines.h"
#include "jit/saved/code_archive.h"
#include "jit/saved/schedule_archive.h"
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

bool isSaved(const OptimizeRequest& request) {
  return codeArchive != nullptr && !request.keepsNotes;
}

Digest keyOf(const OptimizeRequest& request) {
  const Class& holder = *request.method->holder;
  // A vector loop is the only thing in a graph that depends on the CPU's features.
  return holder.identity.then({{static_cast<uint64_t>(request.method - holder.methods.data()),
                                VectorAssembler::size(), request.loopEntry.value_or(UINT32_MAX)}});
}

// Of an object constant's place, a mirror, or a removed object's class.
const void* addressOf(const Node& named) {
  if (named.op == Op::kObject) return named.about<ObjectConstant>().place;
  return named.isConstant() ? reinterpret_cast<const void*>(named.value) : named.subject;
}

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

  void run(CodeUser use) {
    if (isSaved(request_)) inquiry_.record(*request_.method->holder);
    Builder::build(context_, *request_.method, request_.loopEntry);
    improve();
    graph_.forEachUse([&](const Node* value) { inquiry_.anchor(*value); });
    {
      const SafeRegion region(inquiry_.thread());
      schedule_ = allocateRegisters(graph_);
    }
    for (const Scope& scope : context_.scopes) {
      schedule_.scopes.push_back(
          {scope.method, static_cast<uint16_t>(scope.parent == nullptr ? 0 : scope.parent->index),
           scope.callerBci});
    }
    if (use(generate(), inquiry_.assumptions(),
            request_.method->body->bytecode.size + context_.inlinedBytes))
      save();
  }

  // False if what an earlier run saved does not hold in this one, or not yet.
  bool restore(const uint8_t* saved, CodeUser use) {
    const Transcript transcript(inquiry_.thread(), *request_.method->holder, saved);
    if (!transcript.holds()) return false;
    for (const Class* type : transcript.classes()) inquiry_.mention(*type);
    for (const Node* object :
         loadSchedule(graph_, schedule_, inquiry_.assumptions(), transcript, saved))
      inquiry_.anchor(*object);
    for (const InlinedScope& scope : schedule_.scopes) bodyOf(*scope.method);
    return use(generate(), inquiry_.assumptions(), 0);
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
      removePollsOfShortLoops(graph_);
      simplify(graph_, inquiry_);
    }
    chooseTestForms(graph_);
    vectorizeLoops(graph_);
    removeDeadCode(graph_);
    unrollLoops(graph_);
    afterPass("the last pass");
    prepareForCode(graph_);
  }

  void save() {
    Transcript* transcript = inquiry_.transcript();
    if (transcript == nullptr) return;
    std::vector<uint8_t> bytes = transcript->finish();
    if (saveSchedule(graph_, schedule_, inquiry_.assumptions(), *transcript, bytes))
      codeArchive->keep(keyOf(request_), std::move(bytes));
  }

  CompiledMethod& generate() {
    const SafeRegion region(inquiry_.thread());
    auto optimized = std::make_unique<OptimizedCode>();
    optimized->loopEntry = request_.loopEntry;
    optimized->classes = inquiry_.assumptions().classes;
    optimized->scopes = schedule_.scopes;
    optimized->states = schedule_.states;
    for (const Node* named : schedule_.namedInStates)
      optimized->addresses.emplace_back(addressOf(*named));
    for (const bool longBranches : {false, true}) {
      CodeBuilder code({request_.keepsNotes, longBranches});
      optimized->points.clear();
      const uint32_t frameSize = generateCode(graph_, schedule_, code, *optimized);
      if (frameSize > kLargestFrame) throw Bailout{"its frame is larger than 16 KiB"};
      if (CodeNotes* notes = code.notes()) {
        notes->scopes = optimized->scopes;
        notes->inlining = inlining_;
        if (CodeNotes::keepsGraphs) notes->graph = describe(graph_);
      }
      if (CompiledMethod* compiled = code.install(*request_.method, {.size = frameSize})) {
        optimized->points.shrink_to_fit();
        compiled->optimized = optimized.release();
        return *compiled;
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
  Schedule schedule_;
};

bool restoreSaved(Thread& thread, const OptimizeRequest& request, CodeUser use) {
  const auto saved = isSaved(request) ? codeArchive->find(keyOf(request)) : std::nullopt;
  if (!saved || !Compilation(thread, request, {}).restore(saved->data(), use)) return false;
  codeArchive->noteUsed(keyOf(request));
  return true;
}

}  // namespace

OptimizeResult optimize(Thread& thread, const OptimizeRequest& request, CodeUser use) {
  const Method& method = *request.method;
  if (method.body->bytecode.size > kLargestMethod) return {"it is too large"};
  if (findRoutine(method) != nullptr) return {"a routine stands in for it"};
  std::vector<const Method*> excluded;
  while (true) {
    try {
      if (excluded.empty() && restoreSaved(thread, request, use)) return {};
      Compilation(thread, request, excluded).run(use);
      return {};
    } catch (const Bailout& bailout) {
      if (bailout.culprit == nullptr || bailout.culprit == &method ||
          excluded.size() == kMostRestarts) {
        return {bailout.reason, bailout.culprit != nullptr};
      }
      excluded.push_back(bailout.culprit);
    }
  }
}

}  // namespace breve::jit
