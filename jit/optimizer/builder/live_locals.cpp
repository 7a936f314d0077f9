#include "jit/optimizer/builder/live_locals.h"

#include <algorithm>

#include "vm/base/settings.h"
#include "vm/methods/assigned_locals.h"

namespace breve::jit {
namespace {

constexpr size_t kScratchSets = 2;  // of `update`

}  // namespace

LiveLocals::LiveLocals(const ControlFlow& flow)
    : flow_(flow),
      body_(flow.body()),
      width_(body_.maxLocals / LocalSet::kWordBits + 1),
      words_((body_.bytecode.size + kScratchSets) * width_) {
  if (settings.isDebuggable) {
    keepAssigned();
    return;
  }
  std::vector<Access> accesses;
  accesses.reserve(body_.bytecode.size);
  for (uint32_t bci = 0; bci < body_.bytecode.size;) {
    const Instruction instruction = body_.instructionAt(bci);
    if (const auto access = instruction.localAccess())
      accesses.push_back(
          {bci, static_cast<uint16_t>(access->slot), access->use == LocalAccess::Use::kStore});
    bci = instruction.nextBci();
  }
  for (bool changed = true; changed; changed &= hasBackEdge_) {
    changed = false;
    auto first = accesses.end();
    for (size_t i = flow.blocks().size(); i-- > 0;) {
      const Block& block = flow.blocks()[i];
      const auto end = first;
      while (first != accesses.begin() && first[-1].bci >= block.start) --first;
      if (block.isReachable) changed |= update(block, {first, end});
    }
  }
}

void LiveLocals::keepAssigned() {
  for (const Kind kind : kKindsOfLocals) {
    const AssignedLocals assigned(flow_, kind);
    for (const Block& block : flow_.blocks()) {
      if (!block.isReachable) continue;
      assigned.forEachIn(block, [&](uint32_t bci, uint32_t local) {
        wordsAt(bci)[local / LocalSet::kWordBits] |= uint64_t{1} << local % LocalSet::kWordBits;
      });
    }
  }
}

bool LiveLocals::update(const Block& block, std::span<const Access> accesses) {
  const std::span live = wordsAt(body_.bytecode.size);
  const std::span inHandlers = wordsAt(body_.bytecode.size + 1);
  std::fill_n(live.data(), kScratchSets * width_, 0);
  const auto add = [&](std::span<uint64_t> to, uint32_t start) {
    std::ranges::transform(to, wordsAt(start), to.begin(), std::bit_or());
    hasBackEdge_ |= start <= block.start;
  };
  flow_.forEachSuccessor(block, [&](uint32_t start) { add(live, start); });
  for (const ExceptionHandler& entry : body_.handlers.get()) {
    if (entry.covers(block.start)) add(inHandlers, entry.handler);
  }
  uint32_t bci = block.end;
  uint64_t changes = 0;
  const auto recordDownTo = [&](uint32_t start) {
    for (size_t at = 0; at < width_; ++at) {
      const uint64_t word = live[at] |= inHandlers[at];
      if (start == block.start) changes |= words_[start * width_ + at] ^ word;
      for (uint32_t each = start; each < bci; ++each) words_[each * width_ + at] = word;
    }
    bci = start;
  };
  for (size_t i = accesses.size(); i-- > 0;) {
    const Access access = accesses[i];
    recordDownTo(access.bci + 1);
    uint64_t& word = live[access.local / LocalSet::kWordBits];
    const uint64_t bit = uint64_t{1} << access.local % LocalSet::kWordBits;
    word = access.stores ? word & ~bit : word | bit;
  }
  recordDownTo(block.start);
  return changes != 0;
}

Kind LiveLocals::kindOf(const Block& block, uint32_t local) const {
  if (settings.isDebuggable) {
    if (kindsOf_ != &block) kinds_ = kindsOfLocals(flow_, block.start);
    kindsOf_ = &block;
    return kinds_[local];
  }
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
