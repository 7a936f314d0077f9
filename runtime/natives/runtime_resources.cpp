// java.lang.Runtime: the memory and processors that the program has.
#include "runtime/binding/builtin.h"
#include "vm/base/settings.h"
#include "vm/heap/heap.h"
#include "vm/heap/machine_limits.h"

namespace breve::runtime {
namespace {

void gc(Thread& thread, Handle /*self*/) {
  if (!settings.explicitGc) return;
  (settings.explicitGcIsConcurrent ? collectConcurrently : collectGarbage)(thread, "System.gc()");
}

int64_t freeMemory(Thread& /*thread*/, Handle /*self*/) {
  const SpaceUsage heap = heapStatistics().whole;
  return static_cast<int64_t>(heap.committed - heap.used);
}

int64_t totalMemory(Thread& /*thread*/, Handle /*self*/) {
  return static_cast<int64_t>(heapStatistics().whole.committed);
}

int64_t maxMemory(Thread& /*thread*/, Handle /*self*/) {
  return static_cast<int64_t>(heapStatistics().whole.max);
}

int32_t processors(Thread& /*thread*/, Handle /*self*/) { return availableProcessors(); }

const Builtins runtimeBuiltins{
    "java/lang/Runtime",
    {builtin<gc>("gc"), builtin<freeMemory>("freeMemory"), builtin<totalMemory>("totalMemory"),
     builtin<maxMemory>("maxMemory"), builtin<processors>("availableProcessors")}};

}  // namespace
}  // namespace breve::runtime
