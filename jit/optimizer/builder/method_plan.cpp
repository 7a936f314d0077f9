#include "jit/optimizer/builder/method_plan.h"

#include <algorithm>

namespace breve::jit {
namespace {

// That a branch was never taken means little unless it had this many chances.
constexpr uint32_t kFewestChances = 64;
// Threads that count at once lose up to about this share.
constexpr float kLostCounts = 0.05F;

}  // namespace

MethodPlan::MethodPlan(const Method& method, uint32_t entry, bool prunesBranches)
    : body_(*method.body),
      flow_(method, entry == 0 ? ControlFlow::Stacks::kOmitted : ControlFlow::Stacks::kTracked),
      prunesBranches_(prunesBranches),
      counts_(copyCounts()),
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
  if (hasCounts()) return hot;
  for (const ExceptionHandler& entry : body_.handlers.get()) {
    if (hasFailed(body_, entry.handler, DeoptCause::kHandler)) hot.push_back(entry.handler);
  }
  return hot;
}

bool MethodPlan::isCold(const Block& from, uint32_t target) const {
  return prunesBranches_ && countAt(from.start) >= kFewestChances && countAt(target) == 0;
}

// Blocks are counted, not edges, so a successor's count may include other edges.
float MethodPlan::likelihoodOfBranch(const Block& from, uint32_t target) const {
  const auto runs = static_cast<float>(countAt(from.start));
  const auto taken = static_cast<float>(countAt(target));
  const auto passed = static_cast<float>(countAt(from.end));
  if (runs == 0) return 0.5F;
  const bool hasOtherEdges = taken + passed > runs * (1 + kLostCounts);
  if (hasOtherEdges && !flow_[flow_.indexAt(from.end)].isBranchTarget)
    return 1 - std::min(passed / runs, 1.0F);
  if (std::min(taken, passed) >= runs) return 0.5F;
  return taken > passed ? 1 - passed / runs : taken / runs;
}

bool MethodPlan::isHotHandler(uint32_t start) const {
  return countAt(start) != 0 || std::ranges::count(hotHandlers_, start) != 0;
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
