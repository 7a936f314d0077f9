#include "vm/methods/call_site.h"

#include <new>

#include "vm/base/arena.h"
#include "vm/base/events.h"
#include "vm/base/mutex.h"
#include "vm/base/no_safepoint.h"
#include "vm/classes/dispatch.h"
#include "vm/classes/kept_objects.h"
#include "vm/classes/linking.h"
#include "vm/classes/loader.h"
#include "vm/classes/resolution.h"
#include "vm/invoke/linkage.h"
#include "vm/methods/method_body.h"
#include "vm/objects/exceptions.h"

namespace breve {
namespace {

// Held to change any call site. Calling through one takes no lock.
Mutex<LockRank::kCallSites> siteChanges;

// Unloading looks only at these, so its pause does not grow with the classes that stay.
struct MortalCache {
  Near<InlineCache> cache;
  Near<const Class> holder;
};
constinit std::vector<MortalCache>* mortalCaches = nullptr;

Dispatch dispatchOf(const CallTarget& target) {
  if (target.isDispatched && target.method->slot != Method::kNoSlot) {
    return target.method->holder->isInterface() ? Dispatch::kInterfaceTable : Dispatch::kVtable;
  }
  return target.requiredInterface != nullptr ? Dispatch::kCheckedDirect : Dispatch::kDirect;
}

// The first outcome stands, a failed bootstrap included (JVMS 5.4.3). Null if that is what it was.
Method* publishTarget(CallSite& site, const CallTarget& target) {
  const std::scoped_lock lock(siteChanges);
  if (site.target == nullptr && site.appendix == nullptr) {
    site.requiredInterface = target.requiredInterface;
    site.appendix.release(target.appendix);
    site.dispatch = target.method == nullptr ? Dispatch::kDirect : dispatchOf(target);
    site.target.release(target.method);
  }
  return site.target;
}

bool hasOutcome(const CallSite& site) {
  const std::scoped_lock lock(siteChanges);
  return site.target != nullptr || site.appendix != nullptr;
}

CallTarget bootstrap(Thread& thread, Class& caller, PoolIndex index) {
  try {
    return linkDynamicCall(thread, caller, index);
  } catch (const PendingException&) {
    if (!library::linkageError.isInstance(thread.pendingException)) throw;
    const Rooted error(thread, takeException(thread));
    return {.appendix = keepWithClass(thread, caller, error)};
  }
}

Method& linkDynamicSite(Thread& thread, Class& caller, CallSite& site, PoolIndex index) {
  const CallTarget outcome = hasOutcome(site) ? CallTarget{} : bootstrap(thread, caller, index);
  Method* target = publishTarget(site, outcome);
  if (target == nullptr) raise(thread, loadAt<Object*>(site.appendix));
  return *target;
}

// Null without memory: the call works without its profile.
template <typename T>
T* makeOnce(Near<T>& place, const Method& caller) {
  try {
    if (place == nullptr) place.release(caller.source().arena->make<T>());
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
  return place;
}

// Nothing if another thread has added the receiver.
std::optional<CacheState> addEntry(InlineCache& cache, Class& receiver, Method* target) {
  for (size_t i = 0; i < InlineCache::kCapacity; ++i) {
    const CacheEntry entry = cache.entries[i].load(std::memory_order_relaxed);
    if (entry.receiver == &receiver) return std::nullopt;
    if (entry.receiver != nullptr) continue;
    cache.countCall(i);
    cache.entries[i].store({&receiver, target}, std::memory_order_release);
    return i == 0 ? CacheState::kMonomorphic : CacheState::kPolymorphic;
  }
  cache.countCall(InlineCache::kCapacity);
  return CacheState::kMegamorphic;
}

// False without memory.
bool noteMortal(InlineCache& cache, const Class& holder) {
  try {
    if (mortalCaches == nullptr) mortalCaches = new std::vector<MortalCache>;
    if (!cache.isMortal) mortalCaches->push_back({&cache, &holder});
  } catch (const std::bad_alloc&) {
    return false;
  }
  return cache.isMortal = true;
}

void dropEntries(InlineCache& cache, FunctionRef<bool(const Class&)> isDying) {
  size_t kept = 0;
  for (size_t i = 0; i < InlineCache::kCapacity; ++i) {
    const CacheEntry entry = cache.entries[i].exchange({}, std::memory_order_relaxed);
    const uint64_t count = std::exchange(cache.counts[i], 0);
    if (entry.receiver == nullptr || isDying(*entry.receiver)) continue;
    cache.entries[kept].store(entry, std::memory_order_relaxed);
    cache.counts[kept++] = count;
  }
  if (cache.samples != nullptr) {
    for (Near<Class>& sample : cache.samples->classes) {
      if (sample != nullptr && isDying(*sample)) sample = nullptr;
    }
  }
  if (cache.state != CacheState::kMegamorphic && kept < 2) {
    cache.state = kept == 0 ? CacheState::kEmpty : CacheState::kMonomorphic;
  }
}

}  // namespace

std::string_view nameOf(CacheState state) {
  constexpr std::array kNames = {"empty", "monomorphic", "polymorphic", "megamorphic"};
  return kNames[static_cast<size_t>(state)];
}

const uint64_t* InlineCache::countOf(const Class& receiver) const {
  for (size_t i = 0; i < kCapacity; ++i) {
    if (entries[i].load(std::memory_order_relaxed).receiver == &receiver) return &counts[i];
  }
  return state == CacheState::kMegamorphic ? &counts.back() : nullptr;
}

Method& linkCallSite(Thread& thread, Method& caller, CallSite& site) {
  if (Method* target = site.target.acquire()) return *target;
  const Instruction invoke = caller.body->instructionAt(site.bci);
  if (invoke.opcode() == Opcode::kInvokedynamic) {
    return linkDynamicSite(thread, caller.source(), site, invoke.poolIndex());
  }
  const CallTarget target =
      resolveCall(thread, caller.source(), invoke.poolIndex(), invoke.opcode());
  if (invoke.opcode() == Opcode::kInvokestatic) {
    initialize(thread, *target.method->holder);
    if (!target.method->holder->isInitialized()) return *target.method;
  }
  return *publishTarget(site, target);
}

void bindCallSite(CallSite& site, const CallTarget& target) { publishTarget(site, target); }

Method* selectTarget(const CallSite& site, const Class& receiver) {
  const NoSafepoint noSafepoint;
  Method& resolved = *site.target;
  const Class* required = site.requiredInterface;
  const bool tableChecksIt =
      site.dispatch == Dispatch::kInterfaceTable && required == resolved.holder;
  if (required != nullptr && !tableChecksIt && receiver.findInterface(*required) == nullptr) {
    return nullptr;
  }
  return site.dispatch == Dispatch::kCheckedDirect ? &resolved : selectMethod(receiver, resolved);
}

Method* recordReceiver(Method& caller, CallSite& site, Class& receiver, Tier tier) noexcept {
  const NoSafepoint noSafepoint;
  Method* target = selectTarget(site, receiver);
  if (target == nullptr) return nullptr;
  const std::scoped_lock lock(siteChanges);
  InlineCache* cache = makeOnce(site.cache, caller);
  const CacheState from = site.state();
  if (cache == nullptr || from == CacheState::kMegamorphic) return target;
  // A full cache will turn megamorphic, and then its samples may name any class.
  const bool isFull = cache->entries.back().load(std::memory_order_relaxed).receiver != nullptr;
  if ((isFull || !outlives(receiver, caller.source())) && !noteMortal(*cache, caller.source()))
    return target;
  if (const auto to = addEntry(*cache, receiver, target)) {
    if (to == CacheState::kMegamorphic && settings.topTier == Tier::kOptimizer)
      makeOnce(cache->samples, caller);
    cache->state.store(*to, std::memory_order_release);
    publish(CallSiteChanged{&caller, &site, from, *to, &receiver, target, tier});
  }
  return target;
}

void retarget(CallSite& site, Method& target, bool isDispatched) {
  assertWorldStopped();
  site.dispatch = dispatchOf({&target, isDispatched, site.requiredInterface});
  site.target = &target;
  if (site.cache != nullptr) dropEntries(*site.cache, [](const Class&) { return true; });
}

void forgetReceivers(FunctionRef<bool(const Class&)> isDying) {
  assertWorldStopped();
  if (mortalCaches == nullptr) return;
  std::erase_if(*mortalCaches, [&](MortalCache mortal) { return isDying(*mortal.holder); });
  for (const MortalCache mortal : *mortalCaches) dropEntries(*mortal.cache, isDying);
}

void throwBadReceiver(Thread& thread, const CallSite& site, const Class& receiver) {
  const Class* required = site.requiredInterface;
  throwNotImplemented(thread, receiver, required != nullptr ? *required : *site.target->holder);
}

}  // namespace breve
