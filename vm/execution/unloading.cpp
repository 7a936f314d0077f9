// What the execution tiers must forget when classes are unloaded or code is retired.
#include "vm/base/lock_ranks.h"
#include "vm/classes/loader.h"
#include "vm/classes/upcalls.h"
#include "vm/execution/engine.h"
#include "vm/execution/frame_roots.h"
#include "vm/heap/upcalls.h"
#include "vm/methods/method_body.h"

namespace breve {
namespace {

using ClassPredicate = FunctionRef<bool(const Class&)>;

void dropEntries(InlineCache& cache, ClassPredicate isDying) {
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

void forgetClasses(ClassPredicate isDying) {
  assertWorldStopped();
  forgetFrameAnalyses();
  if (engine != nullptr) engine->forgetClasses(isDying);
  forEachClass([&](Class& type) {
    const bool dies = isDying(type);
    for (Method& method : type.methods) {
      if (method.body == nullptr) continue;
      if (dies) {
        if (method.body->compiled != nullptr) engine->discardCode(method);
        continue;
      }
      for (const CallSite& site : method.body->sites.get()) {
        if (site.cache != nullptr) dropEntries(*site.cache, isDying);
      }
    }
  });
}

void freeRetiredCode(const StoppedWorld& world) {
  if (engine != nullptr) engine->freeRetiredCode(world);
}

}  // namespace breve
