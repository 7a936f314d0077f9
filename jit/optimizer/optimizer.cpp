#include "jit/optimizer/optimizer.h"

#include <fmt/core.h>

#include "jit/assembler/vector_assembler.h"
#include "jit/optimizer/backend/code_generator.h"
#include "jit/optimizer/builder/builder.h"
#include "jit/optimizer/ir/printer.h"
#include "jit/optimizer/pipeline.h"
#include "jit/optimizer/switches.h"
#include "jit/routines/routines.h"
#include "jit/saved/code_archive.h"
#include "jit/saved/code_record.h"
#include "vm/base/settings.h"
#include "vm/library/known_methods.h"
#include "vm/methods/tuning.h"
#include "vm/model/thread_events.h"
#include "vm/threads/thread.h"

namespace breve::jit {
namespace {

constexpr size_t kMostRestarts = 4;
// A method that has been compiled this often takes its cold branches and call sites as they come.
constexpr uint32_t kAttemptsWithSpeculation = 6;

bool isSaved(const OptimizeRequest& request) {
  return codeArchive != nullptr && !request.keepsNotes && !request.isOfStudy() &&
         optimizerSwitches.areUsual() && !request.method->holder->isRedefined() &&
         !hasChangedKnownMethod;
}

// What agents ask of the code.
uint64_t agentVariant() {
  return (settings.isDebuggable ? 1 : 0) | (isWanted<ExceptionThrown, ExceptionCaught>() ? 2 : 0) |
         (isWanted<MountChanged>() ? 4 : 0);
}

Digest keyOf(const OptimizeRequest& request) {
  const Class& holder = *request.method->holder;
  const auto position = static_cast<uint64_t>(request.method - holder.methods.data());
  return holder.identity.then({{position, request.loopEntry.value_or(UINT32_MAX)}})
      .then({{encodingVariant(), VectorAssembler::size() | agentVariant() << 32}});
}

// Counts the compilation, and names the last one that is let through.
bool isWithinLimit(const OptimizeRequest& request) {
  static constinit std::atomic<uint64_t> count = 0;
  const uint64_t number = ++count;
  if (number == optimizerSwitches.limit) {
    fmt::print(stderr, "breve: optimization {} is of {}{}\n", number,
               request.method->qualifiedName(),
               request.loopEntry ? fmt::format(", from the loop at {}", *request.loopEntry) : "");
  }
  return number <= optimizerSwitches.limit;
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
    if (request.keepsNotes) graph_.verdicts.keepIn(verdicts_);
    context_.counts = request.counts.get();
    context_.guide = request.guide == nullptr ? nullptr : request.guide->root();
    if (context_.prunesBranches && request.counts == nullptr &&
        profileOf(*request.method).studyFailures < tuning::kMostFailuresWithGuessing)
      context_.guesser = request.method->body;
  }

  void run(CodeUser use) {
    if (isSaved(request_)) inquiry_.record(*request_.method->holder);
    Builder::build(context_, *request_.method, request_.loopEntry);
    runPasses(graph_, inquiry_, *request_.method);
    if (graph_.hasMade<op::ObjectConstant>()) anchorObjects();
    GeneratedCode code = generate();
    std::optional<std::vector<uint8_t>> record = recordOf(code);
    const size_t bytecodeSize = request_.method->body->bytecode.size + context_.inlinedBytes;
    const Digest key = record ? keyOf(request_) : Digest{};  // while agents still ask for this code
    if (use(place(code), inquiry_.assumptions(), bytecodeSize) && record)
      codeArchive->keep(key, *std::move(record));
  }

  // False if what an earlier run saved does not hold in this one, or not yet.
  bool restore(const uint8_t* saved, CodeUser use) {
    const Transcript transcript(thread(), *request_.method->holder, saved);
    if (!transcript.holds()) return false;
    for (const Class* type : transcript.classes()) inquiry_.mention(*type);
    const GeneratedCode code =
        readCode(thread(), saved, transcript, inquiry_.assumptions(), places_);
    for (const InlinedScope& scope : code.scopes) {
      if (bodyOf(*scope.method).isWatched) return false;
    }
    return use(place(code), inquiry_.assumptions(), 0);
  }

 private:
  Thread& thread() const { return inquiry_.thread(); }

  void anchorObjects() {
    graph_.forEachUse([&](const Node* value) {
      if (const auto* object = value->tryAs<op::ObjectConstant>())
        places_.anchor(thread(), *object->held);
    });
  }

  GeneratedCode generate() {
    const SafeRegion region(thread());
    Schedule schedule = allocateRegisters(graph_);
    GeneratedCode code;
    if (!emit(schedule, false, code) && !emit(schedule, true, code))
      throw Bailout{"its branches do not reach"};
    code.states = std::move(schedule.states);
    for (const Node* named : schedule.namedInStates)
      code.namedInStates.push_back(referentOf(*named));
    for (const Scope& scope : context_.scopes) {
      const auto parent = static_cast<uint16_t>(scope.parent == nullptr ? 0 : scope.parent->index);
      code.scopes.push_back({scope.method, parent, scope.callerBci});
    }
    if (notes_) {
      notes_->scopes = code.scopes;
      notes_->inlining = inlining_;
      // Copies of an instruction, and further rounds of a pass, repeat a verdict.
      std::ranges::sort(verdicts_);
      std::ranges::unique_copy(verdicts_, std::back_inserter(notes_->verdicts));
      if (CodeNotes::keepsGraphs) notes_->graph = describe(graph_);
    }
    return code;
  }

  // False if some branch does not reach.
  bool emit(const Schedule& schedule, bool longBranches, GeneratedCode& code) {
    CodeBuilder builder({request_.keepsNotes, longBranches, inquiry_.transcript() != nullptr});
    CodeGenerator generator(graph_, schedule, builder);
    code.frameSize = generator.frameSize();
    if (code.frameSize > kLargestFrame) throw Bailout{"its frame is larger than 16 KiB"};
    code.points = generator.run();
    const MachineCode machine = builder.complete();
    code.bytes.assign(machine.bytes.begin(), machine.bytes.end());
    code.relocations.assign(machine.relocations.begin(), machine.relocations.end());
    code.referents = builder.takeReferents();
    code.sites.assign(builder.sites().begin(), builder.sites().end());
    notes_ = builder.takeNotes();
    isRelocatable_ = builder.isRelocatable();
    return builder.fitsItsBranches();
  }

  // Nothing if the code is not to be saved.
  std::optional<std::vector<uint8_t>> recordOf(GeneratedCode& code) {
    Transcript* transcript = inquiry_.transcript();
    if (transcript == nullptr || !isRelocatable_) return std::nullopt;
    std::vector<uint8_t> record = transcript->finish();
    if (!writeCode(code, inquiry_.assumptions(), *transcript, record)) return std::nullopt;
    return record;
  }

  // Puts the code in the code cache.
  CompiledMethod& place(const GeneratedCode& code) {
    auto optimized = std::make_unique<OptimizedCode>(std::move(places_));
    optimized->loopEntry = request_.loopEntry;
    optimized->counts = request_.counts;
    if (request_.counts != nullptr)
      optimized->generation = request_.counts->generation();
    else if (request_.guide != nullptr)
      optimized->generation = request_.guide->generation() + 1;
    optimized->classes = inquiry_.assumptions().classes;
    optimized->scopes = code.scopes;
    optimized->points = code.points;
    optimized->states = code.states;
    for (const Referent& named : code.namedInStates)
      optimized->addresses.emplace_back(reinterpret_cast<const void*>(valueOf(named)));
    CompiledMethod& compiled = install(*request_.method, {.machine = {code.bytes, code.relocations},
                                                          .frame = {.size = code.frameSize},
                                                          .sites = code.sites,
                                                          .notes = std::move(notes_)});
    compiled.optimized = optimized.release();
    return compiled;
  }

  const OptimizeRequest& request_;
  Graph graph_;
  Inquiry inquiry_;
  std::vector<InliningNote> inlining_;
  std::vector<Verdict> verdicts_;
  BuildContext context_;
  ObjectPlaces places_;
  std::unique_ptr<CodeNotes> notes_;
  bool isRelocatable_ = false;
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
  if (findRoutine(method) != nullptr) return {"a routine stands in for it"};
  if (!isWithinLimit(request)) return {"it is beyond -XX:OptimizerLimit"};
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
