#include "jit/deopt/dependencies.h"

#include <algorithm>
#include <map>
#include <unordered_set>

#include "jit/code/code_memory.h"
#include "jit/deopt/compiled_frames.h"
#include "vm/base/events.h"
#include "vm/base/lock_ranks.h"
#include "vm/base/mutex.h"
#include "vm/base/no_safepoint.h"
#include "vm/execution/fixed_fields.h"
#include "vm/execution/overrides.h"
#include "vm/heap/heap.h"
#include "vm/library/invoke_names.h"
#include "vm/methods/profile.h"

namespace breve::jit {
namespace {

constexpr size_t kRetiredBytesWorthAStop = size_t{1} << 20;

struct Entry {
  CompiledMethod* code;
  std::vector<Method*> leafMethods;
  std::vector<Field*> fixedFields;
  std::vector<int32_t> callSites;  // by identity hash: a collision only costs a compilation
};

// Orders the changes of assumptions against the installing of code.
Mutex<LockRank::kAssumptions> changing;
std::unordered_set<int32_t> watchedCallSites;  // under `changing`

// Guards the variables that follow.
Mutex<LockRank::kOptimizedCode> registry;
std::vector<Entry> entries;
std::map<std::pair<const Method*, uint32_t>, const CompiledMethod*> loopCodes;
size_t retiredBytes = 0;

bool retireLocked(const CompiledMethod& code) {
  registry.assertHeld();
  if (code.optimized->isRetired.exchange(true)) return false;
  code.optimized->samples = 0;
  retiredBytes += code.code.size();
  if (const auto loop = code.optimized->loopEntry) {
    loopCodes.erase({code.method, *loop});
  } else {
    code.method->setEntry(currentCode(*code.method)->code.data());
  }
  return true;
}

template <typename Predicate>
void freeIf(Predicate isDone) {
  registry.assertHeld();
  std::erase_if(entries, [&](const Entry& entry) {
    if (!isDone(*entry.code)) return false;
    retireLocked(*entry.code);
    destroy(*entry.code);
    return true;
  });
}

// Nothing tells of a call site's death, so from time to time only those that code relies on are
// kept.
void forgetUnwatchedCallSites() {
  changing.assertHeld();
  registry.assertHeld();
  constexpr size_t kLeastGrowth = 1024;
  static size_t nextSize = kLeastGrowth;
  if (watchedCallSites.size() < nextSize) return;
  watchedCallSites.clear();
  for (const Entry& entry : entries)
    watchedCallSites.insert(entry.callSites.begin(), entry.callSites.end());
  nextSize = 2 * watchedCallSites.size() + kLeastGrowth;
}

template <typename Predicate>
void invalidateIf(Thread& thread, DeoptCause cause, Predicate depends) {
  changing.assertHeld();
  bool mayBeRunning = false;
  {
    const std::scoped_lock lock(registry);
    for (const Entry& entry : entries) {
      if (entry.code->optimized->invalidity || !depends(entry)) continue;
      entry.code->optimized->invalidity = cause;
      mayBeRunning = true;
      if (!retireLocked(*entry.code)) continue;
      publish(Deoptimized{entry.code->method, entry.code->method, 0, cause, false});
      // A call site's target may change again and again, so recompiling for it backs off.
      if (cause == DeoptCause::kCallSiteTarget) postponeOptimizing(*entry.code->method);
    }
  }
  if (!mayBeRunning) return;
  StoppedWorld(thread).forEachThread([](const Thread& stopped) {
    forEachOptimizedFrame(stopped, [](const CompiledFrame& frame) {
      if (frame.code.optimized->invalidity) frame.deoptimizeOnReturn();
    });
  });
}

}  // namespace

bool putToUse(Thread& thread, CompiledMethod& code, const Assumptions& assumptions) {
  for (const auto& call : assumptions.callSites) identityHash(thread, call.site);
  const SafepointLock order(thread, changing);
  const auto keepsTarget = [](const Assumptions::CallSiteTarget& call) {
    return library::callSiteTarget.get(call.site) == call.target.get();
  };
  const auto staysLeaf = [](Method* method) { return relyOnNotOverridden(*method); };
  const auto staysFixed = [](Field* field) { return relyOnNotRewritten(*field); };
  if (assumptions.interventions != interventionCount || currentCode(*code.method) == nullptr ||
      (code.method->isSuperseded() && !code.optimized->loopEntry) ||
      !std::ranges::all_of(assumptions.leafMethods, staysLeaf) ||
      !std::ranges::all_of(assumptions.fixedFields, staysFixed) ||
      !std::ranges::all_of(assumptions.callSites, keepsTarget)) {
    destroy(code);
    return false;
  }
  const std::scoped_lock lock(registry);
  Entry& entry =
      entries.emplace_back(Entry{&code, assumptions.leafMethods, assumptions.fixedFields, {}});
  std::ranges::sort(entry.leafMethods);
  entry.leafMethods.erase(std::ranges::unique(entry.leafMethods).begin(), entry.leafMethods.end());
  entry.leafMethods.shrink_to_fit();
  for (const auto& call : assumptions.callSites)
    watchedCallSites.insert(entry.callSites.emplace_back(static_cast<int32_t>(call.site->hash())));
  forgetUnwatchedCallSites();

  // Without background compilation, several threads may optimize the same method. The last wins.
  const auto loop = code.optimized->loopEntry;
  const auto known = loop ? loopCodes.find({code.method, *loop}) : loopCodes.end();
  if (known != loopCodes.end()) retireLocked(*known->second);
  if (const CompiledMethod* old = loop ? nullptr : optimizedCode(*code.method)) retireLocked(*old);
  if (loop) {
    loopCodes[{code.method, *loop}] = &code;
  } else {
    code.method->setEntry(code.code.data());
  }
  return true;
}

const CompiledMethod* findLoopCode(const Method& method, uint32_t bci) {
  const NoSafepoint noSafepoint;
  const std::scoped_lock lock(registry);
  const auto found = loopCodes.find({&method, bci});
  return found == loopCodes.end() ? nullptr : found->second;
}

void abandon(const CompiledMethod& code) {
  if (const std::scoped_lock lock(registry); !retireLocked(code)) return;
  (code.optimized->isOfStudy() ? postponeAfterStudy : postponeOptimizing)(*code.method);
}

void invalidateForOverride(Thread& thread, const Method& method) {
  const SafepointLock order(thread, changing);
  invalidateIf(thread, DeoptCause::kOverride, [&](const Entry& entry) {
    return std::ranges::binary_search(entry.leafMethods, &method);
  });
}

void invalidateForRewrite(Thread& thread, const Field& field) {
  const SafepointLock order(thread, changing);
  invalidateIf(thread, DeoptCause::kFinalRewritten, [&](const Entry& entry) {
    return std::ranges::count(entry.fixedFields, &field) != 0;
  });
}

void changeCallSite(Thread& thread, Handle site, FunctionRef<void()> storeTarget) {
  const SafepointLock order(thread, changing);
  const int32_t hash = identityHash(thread, site);
  if (watchedCallSites.erase(hash) != 0) {
    invalidateIf(thread, DeoptCause::kCallSiteTarget, [&](const Entry& entry) {
      return std::ranges::count(entry.callSites, hash) != 0;
    });
  }
  storeTarget();
}

void intervene(Thread& thread, FunctionRef<void(const StoppedWorld&)> change,
               FunctionRef<bool(const CompiledMethod&)> isAffected,
               FunctionRef<void(const StoppedWorld&)> finish) {
  const SafepointLock order(thread, changing);
  const StoppedWorld world(thread);
  ++interventionCount;
  change(world);
  {
    const std::scoped_lock lock(registry);
    for (const Entry& entry : entries) {
      const CompiledMethod& code = *entry.code;
      if (code.optimized->invalidity || !isAffected(code)) continue;
      code.optimized->invalidity = DeoptCause::kAgent;
      if (retireLocked(code))
        publish(Deoptimized{code.method, code.method, 0, DeoptCause::kAgent, false});
    }
  }
  finish(world);
}

void forgetOptimizedCode(FunctionRef<bool(const Class&)> isDying) {
  assertWorldStopped();
  const std::scoped_lock lock(registry);
  freeIf([&](const CompiledMethod& code) {
    return std::ranges::any_of(code.optimized->classes,
                               [&](const Class* type) { return isDying(*type); });
  });
}

void freeIdleCode(const StoppedWorld& world, IdleCode which) {
  const std::scoped_lock lock(registry);
  // Code with notes is being recorded for a report.
  const auto mayGo = [&](const CompiledMethod* code) {
    return (which == IdleCode::kAll || code->optimized->isRetired) && code->notes == nullptr &&
           !code->mayBeFrozen();
  };
  retiredBytes = 0;
  if (std::ranges::none_of(entries, mayGo, &Entry::code)) return;
  std::unordered_set<const CompiledMethod*> running;
  world.forEachThread([&](const Thread& stopped) {
    forEachOptimizedFrame(stopped,
                          [&](const CompiledFrame& frame) { running.insert(&frame.code); });
  });
  freeIf([&](const CompiledMethod& code) { return mayGo(&code) && !running.contains(&code); });
}

void reclaimRetiredCode(Thread& thread) {
  if (const std::scoped_lock lock(registry); retiredBytes < kRetiredBytesWorthAStop) return;
  freeIdleCode(StoppedWorld(thread), IdleCode::kRetired);
}

}  // namespace breve::jit
