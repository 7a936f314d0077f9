#include "jit/optimizer/pipeline.h"

#include <fmt/core.h>

#include "jit/optimizer/ir/checker.h"
#include "jit/optimizer/ir/printer.h"
#include "jit/optimizer/passes/passes.h"
#include "jit/optimizer/switches.h"
#include "vm/base/fatal.h"
#include "vm/concurrency/stack_check.h"
#include "vm/threads/thread.h"

namespace breve::jit {
namespace {

enum class When : uint8_t {
  kRequired,  // the back end needs it, so it has no switch
  kAlways,
  kWithLoops,
  kAfterChanges,  // some pass has changed the graph since it was last simplified
  kWithChanges,   // the same, but it does not simplify
  kAfterTheLast,  // the pass before it in the list has run
  kForVerdicts,   // it changes nothing, and tells what an earlier pass of that name has left
};

struct Pass {
  std::string_view name;
  bool (*run)(Graph&, Inquiry&);  // false if it has changed nothing
  When when;
};

// Gives a function of passes.h the type that the list needs.
template <auto kFunction>
bool adapted(Graph& graph, Inquiry& inquiry) {
  const auto call = [&] {
    if constexpr (std::is_invocable_v<decltype(kFunction), Graph&>) {
      return kFunction(graph);
    } else {
      return kFunction(graph, inquiry);
    }
  };
  if constexpr (std::is_void_v<decltype(call())>) {
    call();
    return true;
  } else {
    return call();
  }
}

using enum When;

constexpr Pass kSimplify{"simplify", adapted<simplify>, kAfterChanges};
// An object that is only stored in another can be removed once that one is gone.
constexpr Pass kEscapeAgain{"escape-analysis", adapted<removeAllocations>, kAfterTheLast};
constexpr Pass kMergedAgain{"merged-objects", adapted<removeMergedObjects>, kAfterTheLast};
constexpr Pass kTypesAgain{"phi-types", adapted<inferPhiTypes>, kWithChanges};
// Each round can take one more branch out of a loop, and what that branch protected.
constexpr Pass kUnswitchAgain{"unswitching", adapted<unswitchLoops>, kAfterTheLast};
constexpr Pass kHoistAgain{"hoisting", adapted<hoistInvariants>, kAfterTheLast};

constexpr auto kPipeline = std::to_array<Pass>({
    {"phi-types", adapted<inferPhiTypes>, kAlways},
    {"jump-threading", adapted<threadJumps>, kAlways},
    {"cast-merging", adapted<sharpenCasts>, kAlways},
    kSimplify,
    {"rare-escapes", adapted<copyAtRareEscapes>, kAlways},
    {"merged-objects", adapted<removeMergedObjects>, kAlways},
    {"escape-analysis", adapted<removeAllocations>, kAlways},
    kTypesAgain,
    kSimplify,
    kMergedAgain,
    kEscapeAgain,
    kTypesAgain,
    kSimplify,
    kMergedAgain,
    kEscapeAgain,
    kTypesAgain,
    kSimplify,
    kMergedAgain,
    kSimplify,
    {"vector-classes", adapted<findVectorClasses>, kAlways},
    kSimplify,
    {"vector-unboxing", adapted<unboxVectors>, kRequired},
    kSimplify,
    {"hoisting", adapted<hoistInvariants>, kWithLoops},
    kSimplify,
    {"unswitching", adapted<unswitchLoops>, kWithLoops},
    kSimplify,
    kHoistAgain,
    kSimplify,
    kUnswitchAgain,
    kSimplify,
    kHoistAgain,
    kSimplify,
    {"loop-limits", adapted<orderLoopLimits>, kWithLoops},
    {"long-counters", adapted<narrowLongCounters>, kWithLoops},
    kSimplify,
    {"range-checks", adapted<removeRangeChecks>, kWithLoops},
    {"neighbouring-checks", adapted<mergeNeighbouringChecks>, kAlways},
    {"short-loops", adapted<removePollsOfShortLoops>, kWithLoops},
    kSimplify,
    // The Reducer does not know what the passes from here on make.
    {"selects", adapted<chooseTestForms>, kAlways},
    {"vectorizing", adapted<vectorizeLoops>, kWithLoops},
    {"dead-code", adapted<removeDeadCode>, kRequired},
    {"escape-analysis", adapted<explainAllocations>, kForVerdicts},
    {"range-checks", adapted<explainChecksInLoops>, kForVerdicts},
    {"unrolling", adapted<unrollLoops>, kWithLoops},
    {"addresses", adapted<foldAddresses>, kAlways},
    {"class-chains", adapted<shareLoadsOfClassChains>, kAlways},
    {"preparation", adapted<prepareForCode>, kRequired},
});

class Pipeline {
 public:
  Pipeline(Graph& graph, Inquiry& inquiry, const Method& method)
      : graph_(graph),
        inquiry_(inquiry),
        method_(method),
        prints_(optimizerSwitches.printsPassesOf && optimizerSwitches.printsPassesOf(method)) {}

  void run() {
    graph_.order();
    if (replaceRedundantPhis(graph_)) graph_.applyReplacements();
    inspectAfter("building");
    // The builder knew nothing of a loop's back edges while it read the loop.
    hasChanged_ = !graph_.loops.empty();
    for (const Pass& pass : kPipeline) {
      lastHasRun_ = isDue(pass);
      if (!lastHasRun_) continue;
      graph_.verdicts.beginPass(pass.name);
      const bool changes = pass.run(graph_, inquiry_);
      hasChanged_ = pass.when != kAfterChanges && (hasChanged_ || changes);
      inspectAfter(pass.name);
    }
  }

 private:
  bool isDue(const Pass& pass) const {
    if (pass.when == kRequired) return true;
    if (std::ranges::count(optimizerSwitches.disabledPasses, pass.name) != 0) return false;
    if (pass.when == kForVerdicts) return graph_.verdicts.areKept();
    if (pass.when == kWithLoops) return !graph_.loops.empty();
    if (pass.when == kAfterChanges || pass.when == kWithChanges) return hasChanged_;
    return pass.when == kAlways || lastHasRun_;
  }

  void inspectAfter(std::string_view step) const {
    checkStack(inquiry_.thread());  // lets a collection through
    if (prints_)
      fmt::print(stderr, "{} after {}:\n{}\n", method_.qualifiedName(), step, describe(graph_));
    if (!settings.checkOptimizer) return;
    if (const std::string fault = findFault(graph_); !fault.empty()) {
      fatal(fmt::format("after {} of {}, {}:\n{}", step, method_.qualifiedName(), fault,
                        describe(graph_)));
    }
  }

  Graph& graph_;
  Inquiry& inquiry_;
  const Method& method_;
  const bool prints_;
  bool hasChanged_ = false;
  bool lastHasRun_ = false;
};

}  // namespace

void runPasses(Graph& graph, Inquiry& inquiry, const Method& method) {
  Pipeline(graph, inquiry, method).run();
}

std::vector<std::string_view> optionalPasses() {
  std::vector<std::string_view> names;
  for (const Pass& pass : kPipeline) {
    if (pass.when != kRequired && std::ranges::count(names, pass.name) == 0)
      names.push_back(pass.name);
  }
  return names;
}

}  // namespace breve::jit
