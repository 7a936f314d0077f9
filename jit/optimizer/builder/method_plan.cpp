#include "jit/optimizer/builder/method_plan.h"

#include <algorithm>

namespace breve::jit {
namespace {

constexpr uint32_t kUnreached = UINT32_MAX;

// That a branch was never taken means little unless it had this many chances.
constexpr uint32_t kFewestChances = 64;

}  // namespace

MethodPlan::MethodPlan(const Method& method, std::optional<uint32_t> loopEntry, bool prunesBranches)
    : body_(*method.body), flow_(method), prunesBranches_(prunesBranches) {
  const Profile* profile = body_.profile.acquire();
  if (profile != nullptr && body_.compiled.acquire() != nullptr && profile->counts.size != 0) {
    for (const Counter& count : profile->counts.get()) counts_.push_back(count.get());
    for (const Block& block : flow_.blocks()) {
      uint32_t& count = counts_[indexAt(block.start) + 1];
      const bool wasReached = hasFailed(body_, block.start, DeoptCause::kColdBranch) ||
                              hasFailed(body_, block.start, DeoptCause::kHandler);
      if (count == 0 && wasReached) count = 1;
    }
  } else {
    for (const ExceptionHandler& entry : body_.handlers.get()) {
      if (hasFailed(body_, entry.handler, DeoptCause::kHandler))
        reachedHandlers_.push_back(entry.handler);
    }
  }
  findLiveLocals();
  for (const Block& block : flow_.blocks()) {
    if (loopEntry && block.start < *loopEntry && *loopEntry < block.loopEnd)
      enclosingLoops_.push_back(&block);
  }
  std::ranges::reverse(enclosingLoops_);
  orderSteps(loopEntry.value_or(0));
  findLoops();
}

bool MethodPlan::isCold(const Block& from, uint32_t target) const {
  return prunesBranches_ && countAt(from.start) >= kFewestChances && countAt(target) == 0;
}

bool MethodPlan::isHotHandler(uint32_t start) const {
  return countAt(start) != 0 || std::ranges::count(reachedHandlers_, start) != 0;
}

uint32_t MethodPlan::warmSize() const {
  uint32_t size = 0;
  for (const Step& step : steps_) size += step.block->end - step.block->start;
  return size;
}

void MethodPlan::findLiveLocals() {
  liveBefore_.resize(body_.bytecode.size);
  assigned_.resize(flow_.blocks().size());
  std::vector<uint32_t> starts;
  for (bool changed = true; changed;) {
    changed = false;
    bool hasBackEdge = false;
    for (size_t i = flow_.blocks().size(); i-- > 0;) {
      const Block& block = flow_.blocks()[i];
      if (!block.isReachable) continue;
      LocalSet live;
      LocalSet inHandlers;
      const auto add = [&](LocalSet& to, uint32_t start) {
        to |= liveBefore_[start];
        hasBackEdge |= start <= block.start;
      };
      flow_.forEachSuccessor(block, [&](uint32_t start) { add(live, start); });
      for (const ExceptionHandler& entry : body_.handlers.get()) {
        if (entry.covers(block.start)) add(inHandlers, entry.handler);
      }
      starts.clear();
      for (uint32_t bci = block.start; bci < block.end; bci = body_.instructionAt(bci).nextBci())
        starts.push_back(bci);
      const LocalSet before = liveBefore_[block.start];
      for (size_t j = starts.size(); j-- > 0;) {
        if (const auto access = body_.instructionAt(starts[j]).localAccess()) {
          live[access->slot] = access->use != LocalAccess::Use::kStore;
          if (access->use != LocalAccess::Use::kLoad) assigned_[i].set(access->slot);
        }
        liveBefore_[starts[j]] = live |= inHandlers;
      }
      changed |= live != before;
    }
    changed &= hasBackEdge;
  }
}

Kind MethodPlan::kindOfLocal(const Block& block, uint32_t local) const {
  std::vector<bool> isSeen(flow_.blocks().size());
  std::vector<const Block*> waiting = {&block};
  const auto follow = [&](uint32_t start) {
    if (!liveBefore_[start][local] || isSeen[indexAt(start)]) return;
    isSeen[indexAt(start)] = true;
    waiting.push_back(&flow_[flow_.indexAt(start)]);
  };
  while (!waiting.empty()) {
    const Block& next = *waiting.back();
    waiting.pop_back();
    for (const ExceptionHandler& entry : body_.handlers.get()) {
      if (entry.covers(next.start)) follow(entry.handler);
    }
    std::optional<LocalAccess> access;
    for (uint32_t bci = next.start; bci < next.end && !access;
         bci = body_.instructionAt(bci).nextBci()) {
      access = body_.instructionAt(bci).localAccess();
      if (access && access->slot != local) access.reset();
    }
    if (access && access->use != LocalAccess::Use::kStore) return access->kind;
    if (!access) flow_.forEachSuccessor(next, follow);
  }
  return Kind::kVoid;
}

size_t MethodPlan::copyAt(uint32_t bci, uint32_t fromLevel) const {
  // The copy ends where the loop around the entry starts over, or is left.
  size_t level = fromLevel;
  while (level < enclosingLoops_.size() &&
         (bci <= enclosingLoops_[level]->start || bci >= enclosingLoops_[level]->loopEnd))
    ++level;
  return level * flow_.blocks().size() + indexAt(bci);
}

template <typename Visitor>
void MethodPlan::forEachNext(const Block& block, Visitor visit) const {
  const Instruction last = body_.instructionAt(block.last);
  const bool chooses = last.isSwitch() || last.info().flags == kBranches;
  flow_.forEachSuccessor(block, [&](uint32_t start) {
    if (!chooses || !isCold(block, start)) visit(start);
  });
  for (const ExceptionHandler& entry : body_.handlers.get()) {
    if (entry.covers(block.start) && isHotHandler(entry.handler)) visit(entry.handler);
  }
}

void MethodPlan::orderSteps(uint32_t entry) {
  const size_t blocks = flow_.blocks().size();
  stepOfCopy_.assign(blocks * (enclosingLoops_.size() + 1), kUnreached);
  // Depth first. A copy is on the stack twice: to be expanded, and then to be finished.
  std::vector<std::pair<size_t, bool>> stack = {{indexAt(entry), false}};
  while (!stack.empty()) {
    const auto [copy, isExpanded] = stack.back();
    stack.pop_back();
    const Step step{&flow_.blocks()[copy % blocks], static_cast<uint32_t>(copy / blocks)};
    if (isExpanded) {
      steps_.push_back(step);
    } else if (stepOfCopy_[copy] == kUnreached) {
      stepOfCopy_[copy] = 0;
      stack.emplace_back(copy, true);
      forEachNext(*step.block,
                  [&](uint32_t start) { stack.emplace_back(copyAt(start, step.level), false); });
    }
  }
  std::ranges::reverse(steps_);
  for (uint32_t i = 0; i < steps_.size(); ++i)
    stepOfCopy_[steps_[i].level * blocks + indexAt(steps_[i].block->start)] = i;
}

void MethodPlan::findLoops() {
  std::vector<std::pair<size_t, size_t>> edges;  // to, from
  for (size_t i = 0; i < steps_.size(); ++i) {
    forEachNext(*steps_[i].block, [&](uint32_t start) {
      const size_t next = stepAt(start, steps_[i]);
      edges.emplace_back(next, i);
      steps_[next].isLoopHeader |= next <= i;
    });
  }
  if (std::ranges::none_of(steps_, &Step::isLoopHeader)) return;
  std::ranges::sort(edges);
  std::vector<size_t> seenFrom(steps_.size(), kUnreached);
  for (size_t header = 0; header < steps_.size(); ++header) {
    if (!steps_[header].isLoopHeader) continue;
    seenFrom[header] = header;
    for (std::vector<size_t> waiting = {header}; !waiting.empty();) {
      const size_t member = waiting.back();
      waiting.pop_back();
      steps_[header].members.push_back(member);
      steps_[header].assigned |= assigned_[indexAt(steps_[member].block->start)];
      for (auto edge = std::ranges::lower_bound(edges, std::pair<size_t, size_t>(member, 0));
           edge != edges.end() && edge->first == member; ++edge) {
        if (edge->second < header) {
          isReducible_ &= member == header;
        } else if (std::exchange(seenFrom[edge->second], header) != header) {
          waiting.push_back(edge->second);
        }
      }
    }
    std::ranges::sort(steps_[header].members);
  }
}

}  // namespace breve::jit
