// java.lang.System and Shutdown.
#include "runtime/binding/builtin.h"
#include "runtime/ending/shutdown.h"
#include "vm/base/clocks.h"
#include "vm/heap/heap.h"
#include "vm/objects/checked_copy.h"

namespace breve::runtime {
namespace {

int64_t currentTimeMillis(Thread& /*thread*/) { return millisecondsSinceEpoch(); }
int64_t nanoTime(Thread& /*thread*/) { return monotonicNanoseconds(); }

void arraycopy(Thread& thread, Handle source, int32_t sourceIndex, Handle destination,
               int32_t destinationIndex, int32_t length) {
  copyArray(thread, source.get(), sourceIndex, destination.get(), destinationIndex, length);
}

int32_t identityHashCode(Thread& thread, Handle object) {
  return object ? identityHash(thread, object) : 0;
}

const Builtins systemBuiltins{
    "java/lang/System",
    {noOperation("registerNatives"), builtin<currentTimeMillis>("currentTimeMillis"),
     builtin<nanoTime>("nanoTime"), builtin<arraycopy>("arraycopy"),
     builtin<identityHashCode>("identityHashCode")}};

const Builtins shutdownBuiltins{"java/lang/Shutdown",
                                {noOperation("beforeHalt"), builtin<halt>("halt0")}};

}  // namespace
}  // namespace breve::runtime
