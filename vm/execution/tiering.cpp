#include "vm/execution/tiering.h"

#include <algorithm>

#include "vm/base/no_safepoint.h"
#include "vm/execution/engine.h"
#include "vm/methods/directives.h"
#include "vm/methods/foresight.h"
#include "vm/methods/fusion.h"
#include "vm/methods/tuning.h"

namespace breve {
namespace {

void postpone(Counter& limit, Counter& count, bool awaitsRoom) {
  constexpr uint32_t kHighest = UINT32_MAX / 2;
  if (count.get() >= kHighest) count.set(kHighest / 2);
  const uint64_t now = count.get();
  const uint64_t next = awaitsRoom ? now + std::min<uint64_t>(now, tuning::kLongestWaitForRoom)
                                   : now * tuning::kRefusionFactor;
  limit.set(static_cast<uint32_t>(std::clamp<uint64_t>(next, limit.get(), kHighest)));
}

}  // namespace

void promote(Method& method, MethodBody& body, CompileReason reason) {
  const NoSafepoint noSafepoint;
  const bool wasWarm = body.isWarm.exchange(true, std::memory_order_relaxed);
  if (!wasWarm && !settings.compileAtFirstCall) {
    body.callLimit.set(tuning::kHotCalls);
    body.loopLimit.set(tuning::kHotLoops);
    return;
  }
  if (body.isWatched) return;
  if (directivesFor(method).isExcluded) body.isRefused.store(true, std::memory_order_relaxed);
  if (engine != nullptr && !body.isRefused.load(std::memory_order_relaxed)) {
    if (engine->compile(method, settings.compileAtFirstCall ? CompileReason::kFirstCall : reason)) {
      body.isPlain.store(false, std::memory_order_relaxed);
      body.loopLimit.set(0);  // activations that are still interpreted move at their next loop
      if (foresight != nullptr) foresight->recallFailures(method);
      return;
    }
  }
  interpreter::fuseSequences(body);
  const bool awaitsRoom = engine != nullptr && !body.isRefused.load(std::memory_order_relaxed);
  postpone(body.callLimit, body.calls, awaitsRoom);
  postpone(body.loopLimit, body.loops, awaitsRoom);
}

void demote(Method& method) {
  const NoSafepoint noSafepoint;
  MethodBody& body = *method.body;
  method.setEntry(interpreterEntry);
  body.compiled.release(nullptr);
  body.isPlain.store(canBePlain(method, body), std::memory_order_relaxed);
  body.callLimit.set(body.calls.get() + tuning::kHotCalls);
  body.loops.set(0);
  body.loopLimit.set(tuning::kHotLoops);
}

}  // namespace breve
