#include "vm/analysis/live_references.h"

#include <algorithm>

namespace breve {
namespace {

constexpr size_t kWordBits = 64;

bool loadsReference(const std::optional<LocalAccess>& access) {
  return access && access->use == LocalAccess::Use::kLoad && access->kind == Kind::kReference;
}

std::vector<uint32_t> loadedLocals(const MethodBody& body) {
  std::vector<uint32_t> locals;
  for (uint32_t bci = 0; bci < body.bytecode.size; bci = body.instructionAt(bci).nextBci()) {
    const auto access = body.instructionAt(bci).localAccess();
    if (access && loadsReference(access)) locals.push_back(access->slot);
  }
  std::ranges::sort(locals);
  locals.erase(std::ranges::unique(locals).begin(), locals.end());
  locals.shrink_to_fit();
  return locals;
}

// From a row of blocks to where another starts.
struct Edge {
  uint32_t target;
  uint32_t firstSource;
  uint32_t lastSource;
};

// Sorted by target.
std::vector<Edge> edgesOf(const ControlFlow& flow) {
  const auto indexOf = [&](uint32_t bci) {
    return static_cast<uint32_t>(flow.indexContaining(bci));
  };
  std::vector<Edge> edges;
  for (uint32_t i = 0; i < flow.blocks().size(); ++i) {
    if (!flow.blocks()[i].isReachable) continue;
    flow.forEachSuccessor(flow.blocks()[i],
                          [&](uint32_t target) { edges.push_back({target, i, i}); });
  }
  for (const ExceptionHandler& entry : flow.body().handlers.get())
    edges.push_back({entry.handler, indexOf(entry.start), indexOf(entry.end - 1)});
  std::ranges::sort(edges, {}, &Edge::target);
  return edges;
}

}  // namespace

LiveReferences::LiveReferences(const ControlFlow& flow)
    : flow_(flow),
      tracked_(loadedLocals(flow.body())),
      words_((tracked_.size() + kWordBits - 1) / kWordBits),
      atStart_(words_ * flow.blocks().size()) {
  const std::span<const Block> blocks = flow.blocks();
  const std::vector<Edge> edges = edgesOf(flow);
  // A stack, which at first holds all the blocks, the last on top.
  std::vector<uint32_t> waiting;
  std::vector<bool> isWaiting(blocks.size());
  const auto revisit = [&](uint32_t index) {
    if (!blocks[index].isReachable || isWaiting[index]) return;
    isWaiting[index] = true;
    waiting.push_back(index);
  };
  for (uint32_t i = 0; i < blocks.size(); ++i) revisit(i);

  std::vector<uint64_t> live(words_);
  while (!waiting.empty()) {
    const uint32_t index = waiting.back();
    waiting.pop_back();
    isWaiting[index] = false;
    computeBefore(blocks[index], blocks[index].start, live);
    const Bits known(atStart_.data() + index * words_, words_);
    if (std::ranges::equal(live, known)) continue;
    std::ranges::copy(live, known.begin());
    for (const Edge& edge :
         std::ranges::equal_range(edges, blocks[index].start, {}, &Edge::target)) {
      for (uint32_t i = edge.firstSource; i <= edge.lastSource; ++i) revisit(i);
    }
  }
}

std::span<const uint64_t> LiveReferences::atStartOf(uint32_t start) const {
  return {atStart_.data() + static_cast<size_t>(flow_.indexAt(start)) * words_, words_};
}

void LiveReferences::computeBefore(const Block& block, uint32_t bci, Bits live) const {
  const MethodBody& body = flow_.body();
  const auto addBlock = [&](uint32_t start) {
    std::ranges::transform(live, atStartOf(start), live.begin(), std::bit_or{});
  };
  std::ranges::fill(live, 0);
  flow_.forEachSuccessor(block, addBlock);

  // Going forward, the first access to each local decides.
  std::vector<bool> decided(tracked_.size());
  for (; bci < block.end; bci = body.instructionAt(bci).nextBci()) {
    const auto access = body.instructionAt(bci).localAccess();
    if (!access || access->kind != Kind::kReference) continue;
    const auto place = std::ranges::lower_bound(tracked_, access->slot);
    const auto index = static_cast<size_t>(place - tracked_.begin());
    if (place == tracked_.end() || *place != access->slot || decided[index]) continue;
    decided[index] = true;
    const uint64_t bit = uint64_t{1} << index % kWordBits;
    uint64_t& word = live[index / kWordBits];
    word = loadsReference(access) ? word | bit : word & ~bit;
  }

  for (const ExceptionHandler& entry : body.handlers.get()) {
    if (entry.covers(block.start)) addBlock(entry.handler);
  }
}

std::vector<uint32_t> LiveReferences::before(uint32_t bci) const {
  std::vector<uint64_t> live(words_);
  computeBefore(flow_[flow_.indexContaining(bci)], bci, live);
  std::vector<uint32_t> locals;
  for (size_t i = 0; i < tracked_.size(); ++i) {
    if ((live[i / kWordBits] >> i % kWordBits & 1) != 0) locals.push_back(tracked_[i]);
  }
  return locals;
}

}  // namespace breve
