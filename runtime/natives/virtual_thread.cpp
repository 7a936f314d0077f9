// java.lang.VirtualThread, and the natives of java.lang.Thread by which one is mounted.
#include "runtime/binding/builtin.h"
#include "vm/concurrency/unblocking.h"
#include "vm/continuations/unmounted_monitors.h"

namespace breve::runtime {
namespace {

Object* currentCarrier(Thread& thread) { return thread.javaThread; }

void setCurrentThread(Thread& thread, Handle /*carrier*/, Handle current) {
  thread.currentThread = current.get();
}

const Builtins threadBuiltins{"java/lang/Thread",
                              {builtin<currentCarrier>("currentCarrierThread"),
                               builtin<setCurrentThread>("setCurrentThread")}};

// Breve has neither JVMTI nor a flight recorder to tell.
const Builtins virtualThreadBuiltins{
    "java/lang/VirtualThread",
    {noOperation("registerNatives"),
     builtin<takeThreadsToUnblock>("takeVirtualThreadListToUnblock"),
     noOperation("notifyJvmtiStart"), noOperation("notifyJvmtiEnd"),
     noOperation("notifyJvmtiMount"), noOperation("notifyJvmtiUnmount"),
     noOperation("notifyJvmtiHideFrames"), noOperation("notifyJvmtiDisableSuspend"),
     noOperation("postPinnedEvent")}};

}  // namespace
}  // namespace breve::runtime
