// java.lang.Object
#include "runtime/binding/builtin.h"
#include "vm/concurrency/monitor.h"
#include "vm/heap/heap.h"
#include "vm/library/core_names.h"
#include "vm/objects/finalization.h"

namespace breve::runtime {
namespace {

Object* getClass(Thread& /*thread*/, Handle self) { return self->type->mirror; }

int32_t hashCode(Thread& thread, Handle self) { return identityHash(thread, self); }

Object* cloneSelf(Thread& thread, Handle self) {
  if (!self->type->isArray() && !library::cloneable.isInstance(self.get())) {
    raise(thread, library::cloneNotSupportedException, self->type->externalName());
  }
  return cloneObject(thread, self);
}

void notify(Thread& thread, Handle self) { notifyMonitor(thread, self.get()); }

void notifyAll(Thread& thread, Handle self) { notifyAllOnMonitor(thread, self.get()); }

void waitFor(Thread& thread, Handle self, int64_t milliseconds) {
  if (milliseconds < 0) {
    raise(thread, library::illegalArgumentException, "timeout value is negative");
  }
  waitOnMonitor(thread, self, milliseconds == 0 ? Timeout() : fromMilliseconds(milliseconds));
}

const Builtins objectBuiltins{
    "java/lang/Object",
    {builtin<getClass>("getClass"), builtin<hashCode>("hashCode"), builtin<cloneSelf>("clone"),
     builtin<notify>("notify"), builtin<notifyAll>("notifyAll"), builtin<waitFor>("wait"),
     builtin<waitFor>("wait0")}};

}  // namespace
}  // namespace breve::runtime
