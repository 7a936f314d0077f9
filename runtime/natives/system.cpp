// java.lang.System and Shutdown.
#include <chrono>

#include "runtime/binding/builtin.h"
#include "runtime/ending/shutdown.h"
#include "vm/heap/heap.h"
#include "vm/objects/checked_copy.h"

namespace breve::runtime {
namespace {

using namespace std::chrono_literals;

int64_t currentTimeMillis(Thread& /*thread*/) {
  return std::chrono::system_clock::now().time_since_epoch() / 1ms;
}

int64_t nanoTime(Thread& /*thread*/) {
  return std::chrono::steady_clock::now().time_since_epoch() / 1ns;
}

void arraycopy(Thread& thread, Handle source, int32_t sourceIndex, Handle destination,
               int32_t destinationIndex, int32_t length) {
  copyArray(thread, source.get(), sourceIndex, destination.get(), destinationIndex, length);
}

int32_t identityHashCode(Thread& thread, Handle object) {
  return object ? identityHash(thread, object.get()) : 0;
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
