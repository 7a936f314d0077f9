#include "runtime/jvmti/thread_events.h"

#include <mutex>

#include "runtime/jvmti/agent_threads.h"
#include "runtime/jvmti/identifiers.h"
#include "runtime/jvmti/life_cycle.h"
#include "runtime/jvmti/posting.h"
#include "runtime/jvmti/watches.h"
#include "vm/classes/resolution.h"
#include "vm/execution/interpreter_frame.h"
#include "vm/heap/heap.h"

namespace breve::runtime::jvmti {
namespace {

jvmtiFrameInfo newestFrame(const Thread& thread) {
  jvmtiFrameInfo info{};
  forEachFrame(thread, [&](const Frame& frame) {
    info = infoOf(frame);
    return false;
  });
  return info;
}

jvalue valueFor(const Posting& to, BasicType type, Slot value, Handle object) {
  if (type == BasicType::kReference) return {.l = to.local(object)};
  return {.j = slotCount(kindOf(type)) == 2 ? value.as<jlong>() : jlong{value.as<uint32_t>()}};
}

class Poster {
 public:
  explicit Poster(Thread& thread) : thread_(thread) {}

  void operator()(const ClassDefined& event) const {
    postOnceStarted(JVMTI_EVENT_CLASS_LOAD, [&](const Posting& to) {
      to.callOnThread(to.callbacks().ClassLoad, to.local(*event.type));
    });
  }

  void operator()(const ClassPrepared& event) const {
    watchFieldsIn(thread_, *event.type);
    postOnceStarted(JVMTI_EVENT_CLASS_PREPARE, [&](const Posting& to) {
      to.callOnThread(to.callbacks().ClassPrepare, to.local(*event.type));
    });
  }

  void operator()(const ThreadStarted& /*event*/) const {
    adoptIdentity(thread_);
    postOnceStarted(JVMTI_EVENT_THREAD_START,
                    [](const Posting& to) { to.callOnThread(to.callbacks().ThreadStart); });
  }

  void operator()(const ThreadEnding& /*event*/) const {
    postOnceStarted(JVMTI_EVENT_THREAD_END,
                    [](const Posting& to) { to.callOnThread(to.callbacks().ThreadEnd); });
    forgetThread(thread_, thread_.javaThread);
  }

  void operator()(const MountChanged& event) const {
    using enum MountChanged::Step;
    if (event.step == kEnding) {
      postIfLive(kVirtualThreadEnd,
                 [](const Posting& to) { to.callOnThread(to.callbacks().virtualThreadEnd); });
      forgetThread(thread_, thread_.currentThread);
    }
    if (event.step == kEnding || event.step == kMounting || event.step == kUnmounting ||
        event.step == kHidden) {
      thread_.isChangingMounts = true;
      return;
    }
    adoptIdentity(thread_);
    thread_.isChangingMounts = false;
    thread_.poll();
    if (event.step == kStarted)
      postIfLive(kVirtualThreadStart,
                 [](const Posting& to) { to.callOnThread(to.callbacks().virtualThreadStart); });
  }

  void operator()(const MonitorContended& event) const {
    postIfLive(JVMTI_EVENT_MONITOR_CONTENDED_ENTER, [&](const Posting& to) {
      to.callOnThread(to.callbacks().MonitorContendedEnter, to.local(event.object));
    });
  }

  void operator()(const MonitorWon& event) const {
    postIfLive(JVMTI_EVENT_MONITOR_CONTENDED_ENTERED, [&](const Posting& to) {
      to.callOnThread(to.callbacks().MonitorContendedEntered, to.local(event.object));
    });
  }

  void operator()(const MonitorAwaited& event) const {
    const jlong milliseconds = event.timeout ? *event.timeout / std::chrono::milliseconds(1) : 0;
    postIfLive(JVMTI_EVENT_MONITOR_WAIT, [&](const Posting& to) {
      to.callOnThread(to.callbacks().MonitorWait, to.local(event.object), milliseconds);
    });
  }

  void operator()(const MonitorRegained& event) const {
    postIfLive(JVMTI_EVENT_MONITOR_WAITED, [&](const Posting& to) {
      to.callOnThread(to.callbacks().MonitorWaited, to.local(event.object), event.hasTimedOut);
    });
  }

  void operator()(const AllocationSampled& event) const {
    postAllocation(JVMTI_EVENT_SAMPLED_OBJECT_ALLOC, &Callbacks::SampledObjectAlloc, event.object);
  }

  void operator()(const AllocatedForNative& event) const {
    postAllocation(JVMTI_EVENT_VM_OBJECT_ALLOC, &Callbacks::VMObjectAlloc, event.object);
  }

  void operator()(const ResourceExhausted& event) const {
    const jint kind = event.isOfThreads ? JVMTI_RESOURCE_EXHAUSTED_THREADS
                      : event.isOfHeap  ? JVMTI_RESOURCE_EXHAUSTED_JAVA_HEAP
                                        : 0;
    const std::string description(event.description);
    postIfLive(JVMTI_EVENT_RESOURCE_EXHAUSTED, [&](const Posting& to) {
      to.call(to.callbacks().ResourceExhausted, to.jni(), JVMTI_RESOURCE_EXHAUSTED_OOM_ERROR | kind,
              nullptr, description.c_str());
    });
  }

  void operator()(const ExceptionThrown& event) const {
    const jvmtiFrameInfo at = newestFrame(thread_);
    const jvmtiFrameInfo catcher =
        event.catcher == nullptr ? jvmtiFrameInfo{} : infoOf(*event.catcher, event.handler);
    postIfLive(JVMTI_EVENT_EXCEPTION, [&](const Posting& to) {
      to.callOnThread(to.callbacks().Exception, at.method, at.location, to.local(event.exception),
                      catcher.method, catcher.location);
    });
  }

  void operator()(const ExceptionCaught& event) const {
    postIfLive(JVMTI_EVENT_EXCEPTION_CATCH, [&](const Posting& to) {
      const jvmtiFrameInfo at = infoOf(*event.catcher, event.handler);
      to.callOnThread(to.callbacks().ExceptionCatch, at.method, at.location,
                      to.local(event.exception));
    });
  }

  // An agent may have the frame end at any of these events, and it then gets no further.
  void operator()(const InstructionReached& event) const {
    const InterpreterFrame& frame = *thread_.topFrame;
    const EarlyEnd* const end = thread_.earlyEnd.get();
    const jvmtiFrameInfo at = infoOf(*frame.method, frame.bci());
    postIfLive(JVMTI_EVENT_SINGLE_STEP, [&](const Posting& to) {
      to.callOnThread(to.callbacks().SingleStep, at.method, at.location);
    });
    // A breakpoint may also have been set during that step.
    if (!event.isMarked && !frame.body->isWatched) return;
    postIfLive(JVMTI_EVENT_BREAKPOINT, [&](const Posting& to) {
      if (thread_.earlyEnd.get() == end && hasBreakpoint(to.env(), *frame.method, at.location))
        to.callOnThread(to.callbacks().Breakpoint, at.method, at.location);
    });
    if (thread_.earlyEnd.get() == end) postFieldInstruction(frame);
  }

  void operator()(const MethodEntered& /*event*/) const {
    postIfLive(JVMTI_EVENT_METHOD_ENTRY, [&](const Posting& to) {
      to.callOnThread(to.callbacks().MethodEntry, idOfCode(*thread_.topFrame->method));
    });
  }

  void operator()(const MethodLeaving& event) const {
    const Method& method = *thread_.topFrame->method;
    postIfLive(JVMTI_EVENT_METHOD_EXIT, [&](const Posting& to) {
      to.callOnThread(to.callbacks().MethodExit, idOfCode(method), event.isAbrupt,
                      valueFor(to, method.result, event.result, event.object));
    });
    forEachEnv([&](Env& env) {
      if (!takeFramePop(thread_, env, thread_) || phase != JVMTI_PHASE_LIVE ||
          !hears(env, JVMTI_EVENT_FRAME_POP, thread_))
        return;
      Posting(thread_, env).callOnThread(env.callbacks.FramePop, idOfCode(method), event.isAbrupt);
    });
  }

  void operator()(const FieldTouched& event) const {
    Field& field = *event.field;
    postIfLive(event.isWritten ? JVMTI_EVENT_FIELD_MODIFICATION : JVMTI_EVENT_FIELD_ACCESS,
               [&](const Posting& to) {
                 if (!watchesField(to.env(), field, event.isWritten)) return;
                 const jvmtiFrameInfo at = newestFrame(thread_);
                 if (at.method == nullptr) return;
                 if (event.isWritten) {
                   to.callOnThread(to.callbacks().FieldModification, at.method, at.location,
                                   to.local(*field.holder), to.local(event.holder), idOf(field),
                                   descriptorLetter(field.type),
                                   valueFor(to, field.type, event.value, event.object));
                 } else {
                   to.callOnThread(to.callbacks().FieldAccess, at.method, at.location,
                                   to.local(*field.holder), to.local(event.holder), idOf(field));
                 }
               });
  }

  void operator()(const NativeBound& event) const {
    post(thread_, JVMTI_EVENT_NATIVE_METHOD_BIND, [&](const Posting& to) {
      const bool hasJni = hasStartedFor(to.env());
      to.call(to.callbacks().NativeMethodBind, hasJni ? to.jni() : nullptr,
              hasJni ? to.thread() : nullptr, idOfCanonical(*event.method), *event.code,
              event.code);
    });
  }

  // Those that only Flight Recorder wants.
  template <typename Other>
  void operator()(const Other& /*event*/) const {}

 private:
  template <typename Send>
  void postIfLive(jvmtiEvent event, Send send) const {
    if (phase == JVMTI_PHASE_LIVE && thread_.currentThread != nullptr && !thread_.isChangingMounts)
      post(thread_, event, send);
  }

  template <typename Send>
  void postOnceStarted(jvmtiEvent event, Send send) const {
    if (thread_.currentThread == nullptr) return;
    post(thread_, event, [&](const Posting& to) {
      if (hasStartedFor(to.env())) send(to);
    });
  }

  void postAllocation(jvmtiEvent event, jvmtiEventVMObjectAlloc jvmtiEventCallbacks::* callback,
                      Handle object) const {
    postIfLive(event, [&](const Posting& to) {
      to.callOnThread(to.callbacks().*callback, to.local(object), to.local(*object->type),
                      static_cast<jlong>(sizeOf(object.get())));
    });
  }

  void postFieldInstruction(const InterpreterFrame& frame) const {
    using enum Opcode;
    const Instruction instruction = frame.body->instructionAt(frame.bci());
    const Opcode opcode = instruction.opcode();
    if (!isWanted<FieldTouched>() || !isBetween(opcode, kGetstatic, kPutfield)) return;
    Field& field = resolveField(thread_, *frame.method, instruction.poolIndex(), opcode);
    FieldTouched touch{.field = &field, .isWritten = opcode == kPutfield || opcode == kPutstatic};
    Slot* operands = frame.top;
    if (touch.isWritten) {
      operands -= slotCount(kindOf(field.type));
      touch.value = *operands;
      touch.object = Handle(&operands->reference());
    }
    if (!field.flags.isStatic()) touch.holder = Handle(&operands[-1].reference());
    if (field.flags.isStatic() || touch.holder) (*this)(touch);
  }

  Thread& thread_;
};

}  // namespace

void postThreadEvent(Thread& thread, const ThreadEvent& event) {
  std::visit(Poster(thread), event);
}

}  // namespace breve::runtime::jvmti
