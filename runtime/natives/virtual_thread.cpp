// java.lang.VirtualThread, and the natives of java.lang.Thread by which one is mounted.
#include "runtime/binding/builtin.h"
#include "vm/concurrency/unblocking.h"
#include "vm/continuations/unmounted_monitors.h"
#include "vm/model/thread_events.h"

namespace breve::runtime {
namespace {

Object* currentCarrier(Thread& thread) { return thread.javaThread; }

void setCurrentThread(Thread& thread, Handle /*carrier*/, Handle current) {
  thread.currentThread = current.get();
}

const Builtins threadBuiltins{"java/lang/Thread",
                              {builtin<currentCarrier>("currentCarrierThread"),
                               builtin<setCurrentThread>("setCurrentThread")}};

using enum MountChanged::Step;

template <MountChanged::Step kStep>
void notify(Thread& thread) {
  announce(thread, MountChanged{kStep});
}

template <MountChanged::Step kIfSet, MountChanged::Step kOtherwise>
Builtin notifier(std::string_view name) {
  // Some of these are static, and their flag comes last.
  return {name, {}, [](Thread& thread, Method& method, Slot* arguments) {
            announce(
                thread,
                MountChanged{arguments[method.argumentSlots - 1].as<bool>() ? kIfSet : kOtherwise});
            return Slot{};
          }};
}

const Builtins virtualThreadBuiltins{
    "java/lang/VirtualThread",
    {noOperation("registerNatives"),
     builtin<takeThreadsToUnblock>("takeVirtualThreadListToUnblock"),
     builtin<notify<kStarted>>("notifyJvmtiStart"), builtin<notify<kEnding>>("notifyJvmtiEnd"),
     notifier<kMounting, kMounted>("notifyJvmtiMount"),
     notifier<kUnmounting, kUnmounted>("notifyJvmtiUnmount"),
     notifier<kHidden, kShown>("notifyJvmtiHideFrames"),
     notifier<kHidden, kShown>("notifyJvmtiDisableSuspend")}};

}  // namespace
}  // namespace breve::runtime
