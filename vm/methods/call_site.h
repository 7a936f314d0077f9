// One invoke instruction, and the inline cache that all tiers share for it.
//
// A cache only ever grows, one atomic store at a time, so threads may run through a site while it
// changes. Entries are removed only with the world stopped, when their class is unloaded.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <span>
#include <string_view>

#include "vm/base/function_ref.h"
#include "vm/base/near.h"
#include "vm/base/settings.h"
#include "vm/model/object.h"

namespace breve {

class Thread;
struct CallTarget;
struct Method;

enum class CacheState : uint8_t { kEmpty, kMonomorphic, kPolymorphic, kMegamorphic };

std::string_view nameOf(CacheState state);

struct alignas(8) CacheEntry {
  Near<Class> receiver;
  Near<Method> target;
};

// The classes that a megamorphic site has met lately, from which the optimizer learns whether one
// of them is usual. Each call in template code adds a step to `clock`, and stores its receiver's
// class in the place that the clock's top bits name. So each place keeps the last of a run of
// calls.
struct ReceiverSamples {
  static constexpr uint32_t kIndexBits = 5;
  static constexpr uint32_t kClockShift = 32 - kIndexBits;

  uint32_t clock;
  std::array<Near<Class>, 1 << kIndexBits> classes;
};

struct InlineCache {
  static constexpr size_t kCapacity = 4;

  std::array<std::atomic<CacheEntry>, kCapacity> entries;  // filled from the front
  // Calls that met each entry's class, and last those that met any other. Threads may lose counts.
  std::array<uint64_t, kCapacity + 1> counts;
  std::atomic<CacheState> state;
  bool isMortal;                  // it may name a class that is unloaded before its own
  Near<ReceiverSamples> samples;  // of a megamorphic site, if there is an optimizer

  void countCall(size_t index) {
    const std::atomic_ref count(counts[index]);
    count.store(count.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
  }
  uint64_t callsAt(size_t index) const {
    return std::atomic_ref(const_cast<uint64_t&>(counts[index])).load(std::memory_order_relaxed);
  }
  // Null if recording the receiver would change the cache.
  const uint64_t* countOf(const Class& receiver) const;
  // Empty without samples. A place may still be null.
  std::span<const Near<Class>> sampledClasses() const {
    const ReceiverSamples* known = samples.acquire();
    return known == nullptr ? std::span<const Near<Class>>() : known->classes;
  }
};

enum class Dispatch : uint8_t {
  kDirect,
  kCheckedDirect,  // the target is fixed, but the receiver must have the required interface
  kVtable,
  kInterfaceTable,
};

struct CallSite {
  // The resolved method. It is published last, and for invokestatic not before its class is
  // initialized, so that a site whose target is set needs no further check.
  Near<Method> target;
  Near<InlineCache> cache;  // made at the first dispatched call once the caller is warm
  Near<Class> requiredInterface;
  Near<const Reference> appendix;  // or, while target is null, the error of a failed bootstrap
  uint32_t bci = 0;
  uint16_t argumentSlots = 0;  // on the operand stack, so with the receiver and without an appendix
  Kind result = Kind::kVoid;
  Dispatch dispatch = Dispatch::kDirect;

  CacheState state() const {
    const InlineCache* known = cache.acquire();
    return known == nullptr ? CacheState::kEmpty : known->state.load(std::memory_order_acquire);
  }
};

// Resolves the site and initializes a static method's class. Returns the target, even where that
// cannot be published yet.
Method& linkCallSite(Thread& thread, Method& caller, CallSite& site);

// Links a site of a class that the VM has written, whose constant pool could not name the target.
void bindCallSite(CallSite& site, const CallTarget& target);

// The method that a linked, dispatched site runs for this receiver, by table. Null if the receiver
// lacks the site's interface. Not a safepoint.
Method* selectTarget(const CallSite& site, const Class& receiver);

// The same, for a receiver that the cache does not hold: it is added, or the site turns
// megamorphic.
Method* recordReceiver(Method& caller, CallSite& site, Class& receiver, Tier tier) noexcept;

// For a linked site whose classes have gained or lost methods. Empties its cache. The world is
// stopped.
void retarget(CallSite& site, Method& target, bool isDispatched);

// Takes the classes that are being unloaded out of all caches. The world is stopped.
void forgetReceivers(FunctionRef<bool(const Class&)> isDying);

// For a receiver of which those two returned null.
[[noreturn]] void throwBadReceiver(Thread& thread, const CallSite& site, const Class& receiver);

}  // namespace breve
