#include "jit/template/loop_registers.h"

#include <algorithm>
#include <functional>

#include "jit/lowering/accessors.h"
#include "jit/lowering/intrinsics.h"

namespace breve::jit {
namespace {

// Both bound the work for one loop, however many others it overlaps.
constexpr uint32_t kMostBytesScanned = 1024;
constexpr size_t kMostCandidates = 32;

// What most instructions need for their operands and temporaries.
constexpr int kRegistersLeftOver = 4;

struct Candidate {
  FrameSlot slot;
  Kind kind;
  uint32_t uses;  // zero if the loop writes the local before it reads it
};

// A call that has never run is taken to stay rare.
bool clobbersRegisters(const CallSite& site) {
  const Method* target = site.target.acquire();
  if (target == nullptr) return false;
  return site.dispatch != Dispatch::kDirect ||
         (findIntrinsic(*target) == nullptr && !asAccessor(*target));
}

}  // namespace

void chooseLoopRegisters(const MethodBody& body, const Block& header,
                         std::vector<CachedLocal>& chosen) {
  std::array<Candidate, kMostCandidates> candidates;
  Candidate* end = candidates.data();
  const uint32_t limit = std::min(header.loopEnd, header.start + kMostBytesScanned);
  for (uint32_t bci = header.start; bci < limit; bci = body.instructionAt(bci).nextBci()) {
    const Instruction instruction = body.instructionAt(bci);
    // What is first read after a call would be loaded twice in each iteration.
    if (instruction.isInvoke() && clobbersRegisters(body.siteAt(bci))) break;
    const auto access = instruction.localAccess();
    if (!access) continue;
    Candidate* known = std::ranges::find(candidates.data(), end, access->slot, &Candidate::slot);
    if (known != end) {
      if (known->uses != 0) ++known->uses;
    } else if (end != candidates.end()) {
      *end++ = {access->slot, access->kind, access->use == LocalAccess::Use::kStore ? 0U : 1U};
    }
  }
  std::ranges::sort(candidates.data(), end, std::greater{},
                    [](const Candidate& local) { return std::pair(local.uses, local.slot); });

  RegisterSet general = kGeneralRegisters;
  RegisterSet floating = kFloatRegisters;
  for (const Candidate& local : std::span(candidates.data(), end)) {
    RegisterSet& free = isFloat(local.kind) ? floating : general;
    if (local.uses == 0 || free.size() <= kRegistersLeftOver) continue;
    chosen.push_back({local.slot, local.kind, free.last()});
    free.remove(free.last());
  }
}

}  // namespace breve::jit
