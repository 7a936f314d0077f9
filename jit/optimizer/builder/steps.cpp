#include "jit/optimizer/builder/steps.h"

#include <algorithm>
#include <cassert>
#include <unordered_map>

namespace breve::jit {
namespace {

constexpr uint32_t kNone = UINT32_MAX;

// Node splitting can grow a method exponentially. It may multiply the steps by this, and add these.
constexpr size_t kMostGrowth = 4;
constexpr size_t kFreeSteps = 2000;

}  // namespace

Steps::Steps(const ControlFlow& flow, uint32_t entry, Successors successors) {
  if (flow.isStraight()) {
    steps_.push_back({flow.blocks().data()});
    return;
  }
  explore(flow, entry, successors);
  if (edges_.empty()) return;
  const size_t mostSteps = kMostGrowth * steps_.size() + kFreeSteps;
  while (true) {
    sort();
    const std::vector<size_t> irreducible = findLoops();
    if (irreducible.empty()) return;
    // Copying changes the loops within, so those wait for the next round.
    std::vector<bool> isChanged(steps_.size());
    for (const size_t header : irreducible) {
      isReducible_ = steps_.size() + steps_[header].members.size() <= mostSteps;
      if (!isReducible_) return;
      if (std::ranges::any_of(steps_[header].members, [&](size_t step) { return isChanged[step]; }))
        continue;
      for (const size_t member : steps_[header].members) isChanged[member] = true;
      copyFromSideEntries(header);
    }
  }
}

size_t Steps::next(const Step& from, uint32_t bci) const {
  const auto edges = std::span(edges_).subspan(from.firstEdge, from.edgeCount);
  const auto edge = std::ranges::lower_bound(edges, bci, {}, &Edge::bci);
  assert(edge != edges.end() && edge->bci == bci);
  return edge->step;
}

// On-stack replacement enters in the middle of the loops around its own. The rest of their running
// iterations is copied, so that each is entered at the header that it was written with. A step's
// level says how many of those loops, from the innermost, have begun a new iteration or ended.
void Steps::explore(const ControlFlow& flow, uint32_t entry, Successors successors) {
  std::vector<const Block*> around;
  for (const Block& block : flow.blocks()) {
    if (block.start < entry && entry < block.loopEnd) around.push_back(&block);
  }
  std::ranges::reverse(around);
  std::vector<uint32_t> stepOfCopy(flow.blocks().size() * (around.size() + 1), kNone);
  std::vector<size_t> levels;
  levels.reserve(stepOfCopy.size());
  steps_.reserve(stepOfCopy.size());
  edges_.reserve(2 * stepOfCopy.size());
  const auto stepAt = [&](uint32_t bci, size_t level) {
    while (level < around.size() && (bci <= around[level]->start || bci >= around[level]->loopEnd))
      ++level;
    const BlockIndex block = flow.indexAt(bci);
    uint32_t& step = stepOfCopy[level * flow.blocks().size() + static_cast<size_t>(block)];
    if (step == kNone) {
      step = static_cast<uint32_t>(steps_.size());
      steps_.push_back({&flow[block]});
      levels.push_back(level);
    }
    return step;
  };
  stepAt(entry, 0);
  for (size_t i = 0; i < steps_.size(); ++i) {
    const size_t first = edges_.size();
    successors(*steps_[i].block,
               [&](uint32_t bci) { edges_.push_back({bci, stepAt(bci, levels[i])}); });
    steps_[i].firstEdge = static_cast<uint32_t>(first);
    steps_[i].edgeCount = static_cast<uint32_t>(edges_.size() - first);
    std::ranges::sort(edgesOf(steps_[i]), {}, &Edge::bci);
  }
}

// Into reverse postorder, in which earlier bytecode comes first where there is a choice.
void Steps::sort() {
  std::vector<uint32_t> positions(steps_.size(), kNone);
  std::vector<uint32_t> finished;
  finished.reserve(steps_.size());
  std::vector<std::pair<uint32_t, uint32_t>> path = {{0, steps_[0].edgeCount}};  // edges to go
  path.reserve(steps_.size());
  positions[0] = 0;
  while (!path.empty()) {
    auto& [step, remaining] = path.back();
    if (remaining == 0) {
      finished.push_back(step);
      path.pop_back();
    } else if (const uint32_t next = edgesOf(steps_[step])[--remaining].step;
               std::exchange(positions[next], 0) == kNone) {
      path.emplace_back(next, steps_[next].edgeCount);
    }
  }
  std::ranges::reverse(finished);
  std::vector<Step> sorted;
  sorted.reserve(finished.size());
  for (const uint32_t step : finished) {
    positions[step] = static_cast<uint32_t>(sorted.size());
    sorted.push_back({steps_[step].block, steps_[step].firstEdge, steps_[step].edgeCount});
  }
  steps_ = std::move(sorted);
  for (const Step& step : steps_) {
    for (Edge& edge : edgesOf(step)) edge.step = positions[edge.step];
  }
}

std::vector<size_t> Steps::findLoops() {
  std::vector<size_t> headers;
  for (size_t i = 0; i < steps_.size(); ++i) {
    for (const Edge& edge : edgesOf(steps_[i])) {
      if (edge.step <= i) headers.push_back(edge.step);
    }
  }
  if (headers.empty()) return {};
  std::ranges::sort(headers);
  headers.erase(std::ranges::unique(headers).begin(), headers.end());
  std::vector<std::pair<size_t, size_t>> incoming;  // to, from
  for (size_t i = 0; i < steps_.size(); ++i) {
    for (const Edge& edge : edgesOf(steps_[i])) incoming.emplace_back(edge.step, i);
  }
  std::ranges::sort(incoming);

  std::vector<size_t> irreducible;
  std::vector<size_t> seenFrom(steps_.size(), kNone);
  for (const size_t header : headers) {
    std::vector<size_t>& members = steps_[header].members;
    members.push_back(seenFrom[header] = header);
    bool hasSideEntry = false;
    for (size_t i = 0; i < members.size(); ++i) {
      const size_t member = members[i];
      for (auto edge = std::ranges::lower_bound(incoming, std::pair<size_t, size_t>(member, 0));
           edge != incoming.end() && edge->first == member; ++edge) {
        if (edge->second < header) {
          hasSideEntry |= member != header;
        } else if (std::exchange(seenFrom[edge->second], header) != header) {
          members.push_back(edge->second);
        }
      }
    }
    std::ranges::sort(members);
    if (hasSideEntry) irreducible.push_back(header);
  }
  return irreducible;
}

// Node splitting: an edge into the middle of the loop gets a copy of the rest of that iteration,
// which ends at the header.
void Steps::copyFromSideEntries(size_t header) {
  const std::vector<size_t> members = steps_[header].members;
  const size_t firstCopy = steps_.size();
  std::unordered_map<uint32_t, uint32_t> copies;
  const auto redirectEdgesOf = [&](size_t from) {
    for (uint32_t i = 0; i < steps_[from].edgeCount; ++i) {
      const uint32_t target = edgesOf(steps_[from])[i].step;
      if (target == header || !std::ranges::binary_search(members, target)) continue;
      const auto [copy, isNew] = copies.try_emplace(target, steps_.size());
      if (isNew) {
        const std::vector<Edge> edges(edgesOf(steps_[target]).begin(),
                                      edgesOf(steps_[target]).end());
        steps_.push_back(
            {steps_[target].block, static_cast<uint32_t>(edges_.size()), steps_[target].edgeCount});
        edges_.insert(edges_.end(), edges.begin(), edges.end());
      }
      edgesOf(steps_[from])[i].step = copy->second;
    }
  };
  for (size_t outside = 0; outside < header; ++outside) redirectEdgesOf(outside);
  for (size_t copy = firstCopy; copy < steps_.size(); ++copy) redirectEdgesOf(copy);
}

}  // namespace breve::jit
