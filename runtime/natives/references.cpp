// java.lang.ref.Reference. The collector runs only while the world is stopped, so a referent is
// read and written as any field is.
#include "runtime/binding/builtin.h"
#include "vm/base/settings.h"
#include "vm/heap/heap.h"
#include "vm/library/reference_names.h"

namespace breve::runtime {
namespace {

Object* takePending(Thread& /*thread*/) { return takePendingReferences(); }

bool hasPending(Thread& /*thread*/) { return hasPendingReferences(); }

bool refersTo(Thread& /*thread*/, Handle self, Handle object) {
  return library::referenceReferent.get(self) == object.get();
}

Object* getReferent(Thread& /*thread*/, Handle self) {
  return library::referenceReferent.get(self);
}

void clear(Thread& /*thread*/, Handle self) { library::referenceReferent.set(self, nullptr); }

const Builtins referenceBuiltins{
    "java/lang/ref/Reference",
    {builtin<takePending>("getAndClearReferencePendingList"),
     builtin<hasPending>("hasReferencePendingList"),
     builtin<waitForPendingReferences>("waitForReferencePendingList"), builtin<getReferent>("get0"),
     builtin<refersTo>("refersTo0"), builtin<clear>("clear0")}};

const Builtins phantomReferenceBuiltins{"java/lang/ref/PhantomReference",
                                        {builtin<refersTo>("refersTo0"), builtin<clear>("clear0")}};

bool isFinalizationEnabled(Thread& /*thread*/) { return settings.finalization; }

const Builtins finalizerBuiltins{
    "java/lang/ref/Finalizer",
    {builtin<isFinalizationEnabled>("isFinalizationEnabled"), noOperation("reportComplete")}};

}  // namespace
}  // namespace breve::runtime
