#include "jit/optimizer/builder/method_plan.h"

#include <algorithm>

#include "vm/base/settings.h"

namespace breve::jit {
namespace {

// That a branch was never taken means little unless it had this many chances.
constexpr uint32_t kFewestChances = 64;
// Threads that count at once lose up to about this share.
constexpr float kLostCounts = 0.05F;
constexpr uint32_t kFewestGuidedRuns = 16;
// A branch that other callers take is left out only if, at their rate, this one would have taken it
// so often. Otherwise it is merely rare.
constexpr float kFewestMissedRuns = 16;

}  // namespace

uint32_t fewestChancesInContext() { return settings.stressStudies ? 20 : 300; }

MethodPlan::MethodPlan(const Method& method, uint32_t entry, bool prunesBranches, Guidance guidance)
    : body_(*method.body),
      flow_(method, entry == 0 ? ControlFlow::Stacks::kOmitted : ControlFlow::Stacks::kTracked),
      prunesBranches_(prunesBranches),
      guidance_(guidance),
      counts_(copyCounts()),
      guidedCalls_(guide() == nullptr ? 0 : guide()->calls.get()),
      guided_(copyGuide()),
      hotHandlers_(findHotHandlers()),
      steps_(flow_, entry, [this](const Block& block, FunctionRef<void(uint32_t)> visit) {
        forEachNext(block, visit);
      }) {}

std::vector<uint32_t> MethodPlan::copyCounts() const {
  std::vector<uint32_t> counts;
  const Profile* profile = body_.profile.acquire();
  if (profile == nullptr || body_.compiled.acquire() == nullptr || profile->counts.size == 0)
    return counts;
  counts.reserve(profile->counts.size);
  for (const Counter& count : profile->counts.get()) counts.push_back(count.get());
  for (const Block& block : flow_.blocks()) {
    uint32_t& count = counts[indexAt(block.start) + 1];
    if (count == 0 && (hasFailed(body_, block.start, DeoptCause::kColdBranch) ||
                       hasFailed(body_, block.start, DeoptCause::kHandler)))
      count = 1;
  }
  return counts;
}

std::vector<uint32_t> MethodPlan::findHotHandlers() const {
  std::vector<uint32_t> hot;
  if (!counts_.empty()) return hot;
  for (const ExceptionHandler& entry : body_.handlers.get()) {
    if (hasFailed(body_, entry.handler, DeoptCause::kHandler)) hot.push_back(entry.handler);
  }
  return hot;
}

std::vector<MethodPlan::GuidedBlock> MethodPlan::copyGuide() const {
  std::vector<GuidedBlock> guided;
  if (guide() == nullptr) return guided;
  for (const BlockCounts& counts : guide()->blocks.get()) {
    guided.push_back(
        {counts.taken.get(), counts.passed.get(), mayGuessAt(flow_.blocks()[guided.size()].start)});
  }
  const auto ranOften = [](const GuidedBlock& block) { return block.runs() >= kFewestGuidedRuns; };
  if (std::ranges::none_of(guided, ranOften)) guided.clear();
  return guided;
}

bool MethodPlan::mayGuessAt(uint32_t bci) const {
  return guide() != nullptr && guidance_.guesser != nullptr &&
         !hasFailed(*guidance_.guesser, guide()->placeOf(bci).hash, DeoptCause::kContextGuess);
}

float MethodPlan::workPerRun() const {
  const float work = isGuided() ? guide()->work() : sharedWork();
  return std::max(work / static_cast<float>(std::max(calls(), 1U)), 1.0F);
}

float MethodPlan::sharedWork() const {
  // About what inlining adds to a method's own work.
  constexpr float kWorkPerOwnByte = 4;
  float work = 0;
  for (const Block& block : flow_.blocks()) {
    work += kWorkPerOwnByte * static_cast<float>(sharedCountAt(block.start)) *
            static_cast<float>(block.end - block.start);
  }
  return work;
}

uint32_t MethodPlan::guidedCountOfEdge(const Block& from, uint32_t target) const {
  const Instruction last = body_.instructionAt(from.last);
  if (last.isSwitch()) return countAt(target);
  const GuidedBlock& counts = guided_[indexAt(from.start)];
  return (target == last.branchTarget() ? counts.taken : 0) +
         (target == from.end ? counts.passed : 0);
}

bool MethodPlan::isColdForAll(const Block& from, uint32_t target) const {
  return prunesBranches_ && sharedCountAt(from.start) >= kFewestChances &&
         sharedCountAt(target) == 0;
}

bool MethodPlan::isCold(const Block& from, uint32_t target) const {
  if (!isGuided()) return isColdForAll(from, target);
  if (guidedCountOfEdge(from, target) != 0) return false;
  if (isColdForAll(from, target)) return true;
  const uint32_t chances = countAt(from.start);
  if (chances < fewestChancesInContext() || !guided_[indexAt(target)].mayBeLeftOut) return false;
  const auto runs = static_cast<float>(sharedCountAt(from.start));
  const float share = runs == 0 ? 1 : static_cast<float>(sharedCountAt(target)) / runs;
  return share * static_cast<float>(chances) >= kFewestMissedRuns;
}

DeoptCause MethodPlan::causeOfCold(const Block& from, uint32_t target) const {
  return isColdForAll(from, target) ? DeoptCause::kColdBranch : DeoptCause::kContextGuess;
}

float MethodPlan::likelihoodOfBranch(const Block& from, uint32_t target) const {
  if (!isGuided()) return sharedLikelihood(from, target);
  // One more run, split as those of all callers are, speaks for a block that has hardly run.
  const GuidedBlock& counts = guided_[indexAt(from.start)];
  return (static_cast<float>(counts.taken) + sharedLikelihood(from, target)) /
         (static_cast<float>(counts.taken) + static_cast<float>(counts.passed) + 1);
}

// Blocks are counted, not edges, so a successor's count may include other edges.
float MethodPlan::sharedLikelihood(const Block& from, uint32_t target) const {
  const auto runs = static_cast<float>(sharedCountAt(from.start));
  const auto taken = static_cast<float>(sharedCountAt(target));
  const auto passed = static_cast<float>(sharedCountAt(from.end));
  if (runs == 0) return 0.5F;
  const bool hasOtherEdges = taken + passed > runs * (1 + kLostCounts);
  if (hasOtherEdges && !flow_[flow_.indexAt(from.end)].isBranchTarget)
    return 1 - std::min(passed / runs, 1.0F);
  if (std::min(taken, passed) >= runs) return 0.5F;
  return taken > passed ? 1 - passed / runs : taken / runs;
}

bool MethodPlan::isHotHandler(uint32_t start) const {
  return sharedCountAt(start) != 0 || std::ranges::count(hotHandlers_, start) != 0;
}

uint32_t MethodPlan::warmSize() const {
  uint32_t size = 0;
  for (size_t i = 0; i < steps_.size(); ++i) size += steps_[i].block->end - steps_[i].block->start;
  return size;
}

std::vector<bool> MethodPlan::assignedIn(const Step& header) const {
  std::vector<bool> assigned(body_.maxLocals);
  for (const size_t member : header.members) {
    const Block& block = *steps_[member].block;
    for (uint32_t bci = block.start; bci < block.end; bci = body_.instructionAt(bci).nextBci()) {
      const auto access = body_.instructionAt(bci).localAccess();
      if (access && access->use != LocalAccess::Use::kLoad) assigned[access->slot] = true;
    }
  }
  return assigned;
}

void MethodPlan::forEachNext(const Block& block, FunctionRef<void(uint32_t)> visit) const {
  const Instruction last = body_.instructionAt(block.last);
  const bool chooses = last.isSwitch() || last.info().flags == kBranches;
  flow_.forEachSuccessor(block, [&](uint32_t start) {
    if (!chooses || !isCold(block, start)) visit(start);
  });
  for (const ExceptionHandler& entry : body_.handlers.get()) {
    if (entry.covers(block.start) && isHotHandler(entry.handler)) visit(entry.handler);
  }
}

}  // namespace breve::jit
