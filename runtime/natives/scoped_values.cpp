// The natives of java.lang.Thread that serve ScopedValue.
#include "runtime/binding/builtin.h"
#include "vm/execution/frames.h"
#include "vm/library/continuation_names.h"

namespace breve::runtime {
namespace {

Object* cache(Thread& thread) { return thread.scopedValueCache; }

void setCache(Thread& thread, Handle entries) { thread.scopedValueCache = entries.get(); }

// Those that the newest frame which sets any has set. Null if there is no such frame.
Object* findBindings(Thread& thread) {
  constexpr uint32_t kBindingsSlot = 1;
  const Class* carrier = library::scopedValueCarrier.ifLoaded();
  size_t depth = 0;
  bool found = false;
  forEachFrame(thread, [&](const Frame& frame) {
    const Class* holder = frame.method->holder;
    found = (holder == carrier || holder == library::javaThread.ifLoaded()) &&
            frame.method->name() == library::kRunWithBindings;
    if (!found) ++depth;
    return !found;
  });
  return found ? localReference(thread, depth, kBindingsSlot) : nullptr;
}

const Builtins threadBuiltins{
    "java/lang/Thread",
    {builtin<cache>("scopedValueCache"), builtin<setCache>("setScopedValueCache"),
     builtin<findBindings>("findScopedValueBindings"),
     noOperation("ensureMaterializedForStackWalk")}};

}  // namespace
}  // namespace breve::runtime
