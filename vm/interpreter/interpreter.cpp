#include "vm/interpreter/interpreter.h"

#include <algorithm>
#include <utility>

#include "vm/classes/dispatch.h"
#include "vm/concurrency/monitor.h"
#include "vm/concurrency/stack_check.h"
#include "vm/execution/engine.h"
#include "vm/execution/handlers.h"
#include "vm/execution/stand_ins.h"
#include "vm/execution/tiering.h"
#include "vm/heap/heap.h"
#include "vm/interpreter/control_steps.h"
#include "vm/interpreter/early_ends.h"
#include "vm/interpreter/slow_paths.h"
#include "vm/interpreter/threading.h"
#include "vm/interpreter/unstructured_locking.h"
#include "vm/invoke/linkage.h"
#include "vm/library/calls.h"
#include "vm/methods/method_body.h"
#include "vm/methods/quick_opcodes.h"
#include "vm/model/host.h"
#include "vm/model/thread_events.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/finalization.h"

namespace breve {
namespace {

using interpreter::Next;

// Follows the method handle primitives to the method that really runs, or throws.
Method& runnableMethod(Thread& thread, Method& called, const Slot* arguments) {
  using enum MethodKind;
  const auto receiver = [&] {
    if (arguments->as<Object*>() == nullptr) throwNullPointer(thread);
    return arguments->as<Object*>();
  };
  for (Method* method = &called;;) {
    const MethodKind kind = method->kind;
    if (kind == kBytecode || kind == kNative) return method->current();
    if (kind < kInvokeBasic) {
      method = &standInOrThrow(thread, *receiver()->type, *method);
      continue;
    }
    if (kind == kInvokeBasic) {
      method = &targetOfHandle(receiver());
      continue;
    }
    method = &targetOfMember(arguments[method->argumentSlots - 1].as<Object*>());
    if (kind == kLinkToStatic) continue;
    const Class& type = *receiver()->type;
    if (kind != kLinkToSpecial) method = &selectOrThrow(thread, type, *method);
  }
}

// Of a frame that stands at a return instruction.
Slot resultOf(const InterpreterFrame& frame) {
  const Kind kind = kindOf(frame.method->result);
  if (kind == Kind::kVoid) return {};
  const Slot result = *(frame.top - slotCount(kind));
  return kind == Kind::kInt ? Slot::of(narrowResult(frame.method->result, result.as<int32_t>()))
                            : result;
}

// One call from C++ or compiled code, with all the interpreted calls that it makes in turn. Those
// take no C++ stack.
class Activation {
 public:
  explicit Activation(Thread& thread) : thread_(thread) {}

  Slot run(Method& method, Slot* arguments) noexcept {
    guarded(thread_, [&] { call(method, arguments, nullptr); });
    return finish();
  }

  // Takes over the top frame, which returns to C++.
  Slot resume() noexcept {
    isRunning_ = isResumed_ = true;
    return finish();
  }

 private:
  Slot finish() noexcept {
    while (isRunning_) {
      if (thread_.pendingException != nullptr) {
        unwind();
        continue;
      }
      if (isObserved()) [[unlikely]] {
        guarded(thread_, [&] { runObservedInstruction(); });
        continue;
      }
      const interpreter::Stop stop = interpreter::runSteps(thread_);
      if (top().body->isWatched) continue;  // a callee has returned to it
      guarded(thread_, [&] { handle(stop); });
    }
    return result_;
  }

  InterpreterFrame& top() const { return *thread_.topFrame; }

  bool isObserved() const { return thread_.isObserved() || top().body->isWatched; }

  [[gnu::cold, gnu::noinline]] void runObservedInstruction() {
    const InterpreterFrame& frame = top();
    if (!interpreter::endsEarly(thread_)) {
      const bool isMarked = Opcode{*frame.pc} == quick::kMarked;
      if (isMarked || thread_.tracing == Tracing::kInstructions)
        announce(thread_, InstructionReached{isMarked});
    }
    if (interpreter::endsEarly(thread_)) {
      const bool returns = thread_.earlyEnd->step == EarlyEnd::Step::kReturn;
      const Slot result = interpreter::takeEarlyEnd(thread_);
      returns ? leave(result) : leaveUnannounced(result);
      return;
    }
    const Opcode opcode = frame.body->instructionAt(frame.bci()).opcode();
    const Next next = interpreter::runOneStep(thread_);
    if (next == Next::kContinue) return;
    handle({next, nullptr});
    // The slow path of these only resolves the class.
    if (isBetween(opcode, Opcode::kCheckcast, Opcode::kInstanceof))
      interpreter::runOneStep(thread_);
  }

  void handle(interpreter::Stop stop) {
    InterpreterFrame& frame = top();
    if (stop.next == Next::kLoopCheck) {
      checkLoop(frame);
      return;
    }
    const Instruction instruction = frame.body->instructionAt(frame.bci());
    const Opcode opcode = instruction.opcode();
    if (instruction.isInvoke()) {
      Method& callee = stop.next == Next::kCall ? *stop.callee : chooseCallee(frame, opcode);
      call(callee, frame.top, frame.pc + instruction.info().length);
    } else if (isBetween(opcode, Opcode::kIreturn, Opcode::kReturn)) {
      if (!frame.body->hasStructuredLocking) interpreter::requireBalancedMonitors(thread_, frame);
      leave(resultOf(frame));
    } else {
      interpreter::runSlowPath(thread_, frame);
    }
  }

  // Links the site, and hands the arguments over to the callee.
  Method& chooseCallee(InterpreterFrame& frame, Opcode opcode) {
    CallSite& site = frame.body->siteAt(frame.bci());
    Method* callee = &linkCallSite(thread_, *frame.method, site);
    Slot* arguments = frame.top - site.argumentSlots;
    if (opcode != Opcode::kInvokestatic && opcode != Opcode::kInvokedynamic) {
      auto* receiver = arguments->as<Object*>();
      if (receiver == nullptr) throwNullPointer(thread_);
      callee = interpreter::profiledTarget(frame, site, *receiver->type);
      if (callee == nullptr) throwBadReceiver(thread_, site, *receiver->type);
    }
    if (isObjectConstructor(*callee) && !frame.body->isWatched)
      writeOpcode(frame.body->quickened.get() + frame.bci(), quick::kConstructObject);
    if (site.appendix != nullptr) *frame.top = Slot::of(loadAt<Object*>(site.appendix));
    frame.top = arguments;
    return *callee;
  }

  // Nothing keeps the arguments alive until the frame is pushed, so no safepoint may come before
  // that.
  void call(Method& called, Slot* arguments, const uint8_t* returnPc) {
    if (arguments == nullptr) throwStackOverflow(thread_);
    Method& method = runnableMethod(thread_, called, arguments);
    if (returnPc != nullptr && called.result == BasicType::kVoid &&
        method.result != BasicType::kVoid) {
      // A linkTo method may drop its target's result, which a return instruction would push.
      deliver(called, runMethod(thread_, method, arguments), arguments, returnPc);
      return;
    }
    if (isObjectConstructor(method)) {
      registerIfFinalizable(thread_, arguments->as<Object*>());
      deliver(method, {}, arguments, returnPc);
      return;
    }
    MethodBody& body = bodyOf(method);
    if (body.compiled.acquire() == nullptr && body.calls.increment() >= body.callLimit.get()) {
      promote(method, body, CompileReason::kCalls);
    }
    const bool isNative = method.kind == MethodKind::kNative;
    if (!isNative && body.compiled.acquire() != nullptr && !thread_.isObserved()) {
      deliver(method, engine->call(thread_, method, arguments), arguments, returnPc);
      return;
    }
    enter(method, body, arguments, returnPc);
    if (thread_.isObserved()) announce(thread_, MethodEntered{});
    if (isNative) leave(callNative(thread_, method, arguments));
  }

  void enter(Method& method, MethodBody& body, Slot* arguments, const uint8_t* returnPc) {
    if (!frameFits(thread_, body, arguments))
      claimReservedSlots(thread_, frameEnd(body, arguments));
    InterpreterFrame& frame = pushFrame(thread_, method, body, arguments, returnPc);
    frame.compiledCallers = std::exchange(thread_.compiledExit, nullptr);
    frame.pc = body.quickened;
    frame.top = frame.operands();
    if (!body.hasStructuredLocking) frame.locals[body.heldMonitorsLocal()] = {};
    if (method.flags.isSynchronized()) {
      frame.locked =
          method.flags.isStatic() ? method.holder->mirror.get() : arguments->as<Object*>();
    }
    try {
      checkStack(thread_);
      if (frame.locked != nullptr && !tryEnterMonitor(thread_, frame.locked)) {
        enterMonitor(thread_, Handle(&frame.locked));
      }
    } catch (...) {
      pop();  // the method has not begun, so its handlers do not apply
      throw;
    }
    isRunning_ = true;
  }

  // Returns a copy, since the frame's memory is free from here on.
  InterpreterFrame pop() {
    const InterpreterFrame frame = top();
    thread_.topFrame = frame.caller;
    thread_.compiledExit = frame.compiledCallers;
    if (frame.returnPc == nullptr) isRunning_ = false;
    return frame;
  }

  void leave(Slot result) {
    if (isObserved() && isWanted<MethodLeaving>()) [[unlikely]] {
      result = announceReturn(result);
    }
    leaveUnannounced(result);
  }

  [[gnu::cold, gnu::noinline]] Slot announceReturn(Slot result) {
    const bool isReference = top().method->result == BasicType::kReference;
    const Rooted object(thread_, isReference ? result.as<Object*>() : nullptr);
    announce(thread_, MethodLeaving{false, result, object});
    if (interpreter::endsEarly(thread_)) return interpreter::takeEarlyEnd(thread_);
    return isReference ? Slot::of(object.get()) : result;
  }

  void leaveUnannounced(Slot result) {
    // If the monitor is not held, the return instruction throws.
    if (Object* locked = top().locked; locked != nullptr && !tryExitMonitor(thread_, locked)) {
      exitMonitor(thread_, locked);
    }
    const InterpreterFrame frame = pop();
    deliver(*frame.method, result, frame.locals, frame.returnPc);
  }

  void deliver(const Method& method, Slot result, Slot* arguments, const uint8_t* returnPc) {
    result_ = result;
    if (returnPc == nullptr || thread_.pendingException != nullptr) return;
    if (thread_.earlyEnd != nullptr && interpreter::repeatsCall(thread_)) return;
    *arguments = result;
    top().top = arguments + slotCount(kindOf(method.result));
    top().pc = returnPc;
  }

  void checkLoop(InterpreterFrame& frame) {
    checkStack(thread_);
    MethodBody& body = *frame.body;
    if (body.loops.get() < body.loopLimit.get() || isObserved() || isNestedTooOften()) return;
    if (body.compiled.acquire() == nullptr) promote(*frame.method, body, CompileReason::kLoop);
    if (body.compiled.acquire() != nullptr) replaceOnStack();
  }

  // A frame that leaves its code and enters it again lies deeper in the stack each time, and an
  // agent may make it do so without end.
  bool isNestedTooOften() const {
    if (!isResumed_ || !agentsHaveIntervened.load(std::memory_order_relaxed)) return false;
    const auto room =
        reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) - thread_.realStackLimit();
    return room < (thread_.slotsEnd - thread_.slotsBegin) * sizeof(Slot) * 3 / 4;
  }

  // On-stack replacement: finishes the top frame in compiled code.
  void replaceOnStack() {
    const Slot* operands = top().operands();
    const InterpreterFrame frame = pop();
    Slot* afterLocals = frame.locals + frame.body->maxLocals;
    *afterLocals = Slot::of(frame.locked);
    Slot* end = std::copy(operands, static_cast<const Slot*>(frame.top), afterLocals + 1);
    publish(LoopEntered{frame.method, frame.bci()});
    const Slot result = engine->enterLoop(thread_, *frame.method, frame.bci(), {frame.locals, end});
    deliver(*frame.method, result, frame.locals, frame.returnPc);
  }

  // Takes the pending exception to a handler in the top frame, or out of that frame.
  void unwind() {
    InterpreterFrame& frame = top();
    frame.top = frame.operands();
    noteThrow(thread_);
    if (thread_.earlyEnd != nullptr && interpreter::endsEarly(thread_)) {
      takeException(thread_);
      return;
    }
    if (const auto handler = findHandler(thread_, *frame.method, frame.bci())) {
      frame.pc = frame.body->quickened.get() + *handler;
      *frame.top++ = Slot::of(takeException(thread_));
      noteCatch(thread_, Handle(&frame.top[-1].reference()), *frame.method, *handler);
      return;
    }
    if (isObserved()) announce(thread_, MethodLeaving{.isAbrupt = true});
    if (!frame.body->hasStructuredLocking) interpreter::releaseListedMonitors(thread_, frame);
    if (frame.locked != nullptr) exitMonitorAbruptly(thread_, frame.locked);
    pop();
  }

  Thread& thread_;
  Slot result_;
  bool isRunning_ = false;  // some frame on the thread is this activation's
  bool isResumed_ = false;
};

Slot* firstFreeSlot(const Thread& thread) {
  InterpreterFrame* frame = thread.topFrame;
  return frame == nullptr ? thread.slotsBegin : frame->operands() + frame->body->maxStack;
}

// The method has begun and its handlers must run, so it may take the reserved slots.
bool pushImage(Thread& thread, const FrameImage& image) {
  MethodBody& body = *image.method->body;
  Slot* locals = firstFreeSlot(thread);
  if (!isWithinReservedSlots(thread, frameEnd(body, locals))) return false;
  const auto lock = image.slots.begin() + body.maxLocals;
  std::copy(image.slots.begin(), lock, locals);
  InterpreterFrame& frame = pushFrame(thread, *image.method, body, locals, nullptr);
  frame.compiledCallers = std::exchange(thread.compiledExit, nullptr);
  frame.locked = lock->as<Object*>();
  frame.pc = body.quickened.get() + image.bci;
  frame.top = std::copy(lock + 1, image.slots.end(), frame.operands());
  return true;
}

void completeCall(Thread& thread, Slot result) {
  if (thread.earlyEnd != nullptr && interpreter::repeatsCall(thread)) return;
  InterpreterFrame& frame = *thread.topFrame;
  *frame.top = result;
  frame.top += slotCount(frame.body->siteAt(frame.bci()).result);
  frame.pc += frame.body->instructionAt(frame.bci()).info().length;
}

}  // namespace

size_t pushImages(Thread& thread, std::span<const FrameImage> images, Slot result) noexcept {
  size_t pushed = 0;
  while (pushed < images.size() && pushImage(thread, images[pushed])) ++pushed;
  if (pushed < images.size()) {
    for (const FrameImage& lost : images.subspan(pushed)) abandonFrame(thread, lost);
    thread.pendingException = nullptr;
    guarded(thread, [&] { throwStackOverflow(thread); });
  }
  if (pushed != 0 && images[pushed - 1].awaitsResult && thread.pendingException == nullptr) {
    completeCall(thread, result);
  }
  return pushed;
}

Slot finishFrames(Thread& thread, size_t count) noexcept {
  thread.assertMayReachSafepoint();
  Slot result;
  while (count-- > 0) {
    result = Activation(thread).resume();
    if (count != 0 && thread.pendingException == nullptr) completeCall(thread, result);
  }
  return result;
}

Slot* placeForArguments(Thread& thread, const Method& method) {
  Slot* place = firstFreeSlot(thread);
  return place + method.argumentSlots <= thread.slotsEnd ? place : nullptr;
}

Slot runMethod(Thread& thread, Method& method, Slot* arguments) noexcept {
  thread.assertMayReachSafepoint();
  return Activation(thread).run(method, arguments);
}

NativeFunction bindNative(Thread& thread, Method& method) {
  NativeFunction function = nullptr;
  while (function == nullptr) {
    host->bindNative(thread, method);
    function = method.native.load(std::memory_order_acquire);
  }
  return function;
}

Slot invoke(Thread& thread, Method& method, std::span<const Slot> arguments) {
  const Pinned pinned(thread);
  Slot* place = placeForArguments(thread, method);
  if (place != nullptr) std::ranges::copy(arguments, place);
  const Slot result = runMethod(thread, method, place);
  if (thread.pendingException != nullptr) throw PendingException();
  return result;
}

}  // namespace breve
