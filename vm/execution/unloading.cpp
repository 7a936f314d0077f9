// What the execution tiers must forget when classes are unloaded or code is retired.
#include "vm/base/lock_ranks.h"
#include "vm/classes/upcalls.h"
#include "vm/execution/engine.h"
#include "vm/execution/frame_roots.h"
#include "vm/heap/upcalls.h"
#include "vm/methods/method_body.h"

namespace breve {

void forgetClasses(std::span<Class* const> dying, FunctionRef<bool(const Class&)> isDying) {
  assertWorldStopped();
  forgetFrameAnalyses();
  forgetReceivers(isDying);
  if (engine == nullptr) return;
  engine->forgetClasses(isDying);
  for (Class* type : dying) {
    for (Method& method : type->methods) {
      if (method.body != nullptr && method.body->compiled != nullptr) engine->discardCode(method);
    }
  }
}

void freeRetiredCode(const StoppedWorld& world) {
  if (engine != nullptr) engine->freeRetiredCode(world);
}

}  // namespace breve
