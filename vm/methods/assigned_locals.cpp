#include "vm/methods/assigned_locals.h"

#include <algorithm>
#include <functional>
#include <queue>

namespace breve {
namespace {

constexpr size_t kWordBits = 64;

std::vector<uint32_t> assignedAtEntry(const MethodBody& body, Kind wanted) {
  std::vector<uint32_t> locals;
  uint32_t local = 0;
  for (const Kind kind : body.parameters.get()) {
    if (kind == wanted) locals.push_back(local);
    local += slotCount(kind);
  }
  if (!body.hasStructuredLocking && wanted == Kind::kReference)
    locals.push_back(body.heldMonitorsLocal());
  return locals;
}

std::vector<uint32_t> findCandidates(const MethodBody& body, Kind kind) {
  std::vector<uint32_t> locals = assignedAtEntry(body, kind);
  for (uint32_t bci = 0; bci < body.bytecode.size; bci = body.instructionAt(bci).nextBci()) {
    const auto access = body.instructionAt(bci).localAccess();
    if (access && access->use == LocalAccess::Use::kStore && access->kind == kind)
      locals.push_back(access->slot);
  }
  std::ranges::sort(locals);
  locals.erase(std::ranges::unique(locals).begin(), locals.end());
  locals.shrink_to_fit();
  return locals;
}

// Returns whether `bits` has changed.
bool intersect(std::span<uint64_t> bits, std::span<const uint64_t> other) {
  bool hasChanged = false;
  for (size_t i = 0; i < bits.size(); ++i) {
    hasChanged |= (bits[i] & ~other[i]) != 0;
    bits[i] &= other[i];
  }
  return hasChanged;
}

}  // namespace

AssignedLocals::AssignedLocals(const ControlFlow& flow, Kind kind)
    : flow_(flow),
      kind_(kind),
      candidates_(findCandidates(flow.body(), kind)),
      words_((candidates_.size() + kWordBits - 1) / kWordBits),
      atStart_(words_ * flow.blocks().size(), ~uint64_t{0}) {
  Bits atEntry(words_);
  for (const uint32_t local : assignedAtEntry(flow.body(), kind)) set(atEntry, local, true);
  propagate(atEntry);
}

void AssignedLocals::propagate(const Bits& atEntry) {
  const MethodBody& body = flow_.body();
  enum class Progress : uint8_t { kUnseen, kWaiting, kDone };
  std::vector<Progress> progress(flow_.blocks().size());
  // Taking the earliest block first settles most of them in one visit.
  std::priority_queue<size_t, std::vector<size_t>, std::greater<>> waiting;
  const auto flowTo = [&](uint32_t start, const Bits& bits) {
    const auto index = static_cast<size_t>(flow_.indexAt(start));
    const bool hasChanged = intersect(std::span(atStart_).subspan(index * words_, words_), bits);
    if (progress[index] == Progress::kWaiting ||
        (progress[index] == Progress::kDone && !hasChanged))
      return;
    progress[index] = Progress::kWaiting;
    waiting.push(index);
  };
  flowTo(0, atEntry);
  while (!waiting.empty()) {
    const Block& block = flow_.blocks()[waiting.top()];
    progress[waiting.top()] = Progress::kDone;
    waiting.pop();
    Bits bits = atStartOf(block);
    Bits beforeEach = bits;  // a handler may be entered from any instruction, before its effect
    for (uint32_t bci = block.start; bci < block.end; bci = body.instructionAt(bci).nextBci()) {
      if (applyStore(body.instructionAt(bci), bits) && bci != block.last)
        intersect(beforeEach, bits);
    }
    flow_.forEachSuccessor(block, [&](uint32_t start) { flowTo(start, bits); });
    for (const ExceptionHandler& entry : body.handlers.get()) {
      if (entry.covers(block.start)) flowTo(entry.handler, beforeEach);
    }
  }
}

AssignedLocals::Bits AssignedLocals::atStartOf(const Block& block) const {
  const uint64_t* first =
      atStart_.data() + static_cast<size_t>(flow_.indexAt(block.start)) * words_;
  return {first, first + words_};
}

void AssignedLocals::set(Bits& bits, uint32_t local, bool isAssigned) const {
  const auto place = std::ranges::lower_bound(candidates_, local);
  if (place == candidates_.end() || *place != local) return;
  const auto index = static_cast<size_t>(place - candidates_.begin());
  const uint64_t bit = uint64_t{1} << index % kWordBits;
  uint64_t& word = bits[index / kWordBits];
  word = isAssigned ? word | bit : word & ~bit;
}

bool AssignedLocals::applyStore(const Instruction& instruction, Bits& bits) const {
  const auto access = instruction.localAccess();
  if (!access || access->use != LocalAccess::Use::kStore) return false;
  set(bits, access->slot, access->kind == kind_);
  if (slotCount(kind_) == 2 && access->slot != 0) set(bits, access->slot - 1, false);
  if (slotCount(access->kind) == 2) set(bits, access->slot + 1, false);
  return true;
}

std::vector<uint32_t> AssignedLocals::before(uint32_t bci) const {
  const MethodBody& body = flow_.body();
  const Block& block = flow_[flow_.indexContaining(bci)];
  Bits bits = atStartOf(block);
  for (uint32_t at = block.start; at < bci; at = body.instructionAt(at).nextBci())
    applyStore(body.instructionAt(at), bits);
  std::vector<uint32_t> locals;
  forEachSet(bits, [&](uint32_t local) { locals.push_back(local); });
  return locals;
}

void AssignedLocals::forEachSet(const Bits& bits, FunctionRef<void(uint32_t local)> visit) const {
  for (size_t i = 0; i < candidates_.size(); ++i) {
    if ((bits[i / kWordBits] >> i % kWordBits & 1) != 0) visit(candidates_[i]);
  }
}

void AssignedLocals::forEachIn(const Block& block,
                               FunctionRef<void(uint32_t bci, uint32_t local)> visit) const {
  const MethodBody& body = flow_.body();
  Bits bits = atStartOf(block);
  for (uint32_t bci = block.start; bci < block.end; bci = body.instructionAt(bci).nextBci()) {
    forEachSet(bits, [&](uint32_t local) { visit(bci, local); });
    applyStore(body.instructionAt(bci), bits);
  }
}

std::vector<Kind> kindsOfLocals(const ControlFlow& flow, uint32_t bci) {
  std::vector<Kind> kinds(flow.body().maxLocals, Kind::kVoid);
  for (const Kind kind : kKindsOfLocals) {
    for (const uint32_t local : AssignedLocals(flow, kind).before(bci)) kinds[local] = kind;
  }
  return kinds;
}

}  // namespace breve
