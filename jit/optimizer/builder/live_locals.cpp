#include "jit/optimizer/builder/live_locals.h"

#include <algorithm>

namespace breve::jit {

LiveLocals::LiveLocals(const ControlFlow& flow)
    : flow_(flow),
      body_(flow.body()),
      width_(body_.maxLocals / LocalSet::kWordBits + 1),
      words_(body_.bytecode.size * width_) {
  for (bool changed = true; changed; changed &= hasBackEdge_) {
    changed = false;
    for (size_t i = flow.blocks().size(); i-- > 0;) {
      if (flow.blocks()[i].isReachable) changed |= update(flow.blocks()[i]);
    }
  }
}

bool LiveLocals::update(const Block& block) {
  live_.assign(width_, 0);
  inHandlers_.assign(width_, 0);
  const auto add = [&](std::vector<uint64_t>& to, uint32_t start) {
    std::ranges::transform(to, wordsAt(start), to.begin(), std::bit_or());
    hasBackEdge_ |= start <= block.start;
  };
  flow_.forEachSuccessor(block, [&](uint32_t start) { add(live_, start); });
  for (const ExceptionHandler& entry : body_.handlers.get()) {
    if (entry.covers(block.start)) add(inHandlers_, entry.handler);
  }
  starts_.clear();
  for (uint32_t bci = block.start; bci < block.end; bci = body_.instructionAt(bci).nextBci())
    starts_.push_back(bci);
  uint64_t changes = 0;
  for (size_t i = starts_.size(); i-- > 0;) {
    if (const auto access = body_.instructionAt(starts_[i]).localAccess()) {
      uint64_t& word = live_[access->slot / LocalSet::kWordBits];
      const uint64_t bit = uint64_t{1} << access->slot % LocalSet::kWordBits;
      word = access->use == LocalAccess::Use::kStore ? word & ~bit : word | bit;
    }
    changes = 0;
    for (size_t at = 0; uint64_t& known : wordsAt(starts_[i])) {
      live_[at] |= inHandlers_[at];
      changes |= std::exchange(known, live_[at]) ^ live_[at];
      ++at;
    }
  }
  return changes != 0;
}

Kind LiveLocals::kindOf(const Block& block, uint32_t local) const {
  std::vector<bool> isSeen(flow_.blocks().size());
  std::vector<const Block*> waiting = {&block};
  const auto follow = [&](uint32_t start) {
    const auto index = static_cast<size_t>(flow_.indexAt(start));
    if (!before(start)[local] || isSeen[index]) return;
    isSeen[index] = true;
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

}  // namespace breve::jit
