#include "vm/debugging/method_watches.h"

#include <algorithm>
#include <unordered_set>

#include "vm/execution/engine.h"
#include "vm/methods/method_body.h"
#include "vm/methods/quick_opcodes.h"

namespace breve {
namespace {

void apply(const MethodWatch& watch) {
  assertWorldStopped();
  const Method& method = *watch.method;
  MethodBody& body = *method.body;
  if (!body.isWatched && !watch.isWatched) return;
  body.isWatched = watch.isWatched;
  body.isPlain = body.compiled == nullptr && canBePlain(method, body);
  resetQuickened(method, body);
  if (!watch.isWatched) return;
  for (uint32_t bci = 0; bci < body.bytecode.size; bci = body.instructionAt(bci).nextBci()) {
    const bool isMarked = std::ranges::count(watch.marks, classFileBci(method, bci)) != 0;
    writeOpcode(body.quickened.get() + bci, isMarked ? quick::kMarked : quick::kSlow);
  }
}

}  // namespace

void setWatches(Thread& thread, std::span<const MethodWatch> watches) {
  if (watches.empty()) return;
  std::unordered_set<const Method*> begun;
  for (const MethodWatch& watch : watches) {
    if (!bodyOf(*watch.method).isWatched && watch.isWatched) begun.insert(watch.method);
  }
  const auto change = [&](const StoppedWorld& /*world*/) { std::ranges::for_each(watches, apply); };
  if (begun.empty()) {
    change(StoppedWorld(thread));
  } else {
    changeMethods(thread, change, [&](const Method& method) { return begun.contains(&method); });
  }
}

void setTracing(Thread& thread, Tracing tracing) {
  Thread::assertCallerOrStopped(thread);
  const bool wasTraced = thread.tracing.exchange(tracing) != Tracing::kNone;
  if (engine != nullptr && !wasTraced && tracing != Tracing::kNone) engine->interpretFrames(thread);
}

void changeMethods(Thread& thread, FunctionRef<void(const StoppedWorld&)> change,
                   FunctionRef<bool(const Method&)> isAffected) {
  if (engine != nullptr) {
    engine->changeMethods(thread, change, isAffected);
  } else {
    change(StoppedWorld(thread));
  }
}

void dropAllCode(Thread& thread) {
  changeMethods(
      thread, [](const StoppedWorld& /*world*/) {}, [](const Method& /*method*/) { return true; });
}

}  // namespace breve
