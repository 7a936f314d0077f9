// Stack traces, locals, and ending frames early.

#include <algorithm>

#include "runtime/jni/function_table.h"
#include "runtime/jvmti/agent_threads.h"
#include "runtime/jvmti/function_table.h"
#include "runtime/jvmti/watches.h"
#include "vm/classes/loader.h"
#include "vm/classfile/attributes.h"
#include "vm/debugging/frame_access.h"
#include "vm/execution/instructions.h"
#include "vm/methods/method_body.h"
#include "vm/threads/safepoint.h"

namespace breve::runtime::jvmti {
namespace {

std::vector<jvmtiFrameInfo> traceOf(const ThreadView& view, size_t most) {
  std::vector<jvmtiFrameInfo> frames;
  if (most == 0) return frames;
  view.forEachFrame([&](const Frame& frame) {
    frames.push_back(infoOf(frame));
    return frames.size() < most;
  });
  return frames;
}

std::vector<jvmtiFrameInfo> traceOf(Call& call, Handle named, size_t most) {
  std::vector<jvmtiFrameInfo> frames;
  inspect(call.thread, liveThread(call.thread, named),
          [&](const ThreadView& view) { frames = traceOf(view, most); });
  return frames;
}

// A negative `start` counts from the oldest frame.
void getStackTrace(Call& call, Handle named, jint start, jint most, jvmtiFrameInfo& buffer,
                   jint& count) {
  require(most >= 0, JVMTI_ERROR_ILLEGAL_ARGUMENT);
  const std::vector<jvmtiFrameInfo> frames =
      traceOf(call, named, start < 0 ? SIZE_MAX : size_t{1} + start + most);
  const ptrdiff_t first = start < 0 ? std::ssize(frames) + start : start;
  require(start == 0 || (first >= 0 && first < std::ssize(frames)), JVMTI_ERROR_ILLEGAL_ARGUMENT);
  count = static_cast<jint>(std::min<ptrdiff_t>(most, std::ssize(frames) - first));
  std::copy_n(frames.begin() + first, count, &buffer);
}

void getFrameCount(Call& call, Handle named, jint& count) {
  count = 0;
  inspect(call.thread, liveThread(call.thread, named), [&](const ThreadView& view) {
    view.forEachFrame([&](const Frame& /*frame*/) { return ++count != 0; });
  });
}

void getFrameLocation(Call& call, Handle named, jint depth, jmethodID& method,
                      jlocation& location) {
  require(depth >= 0, JVMTI_ERROR_ILLEGAL_ARGUMENT);
  const std::vector<jvmtiFrameInfo> frames = traceOf(call, named, size_t{1} + depth);
  require(depth < std::ssize(frames), JVMTI_ERROR_NO_MORE_FRAMES);
  method = frames[depth].method;
  location = frames[depth].location;
}

struct Stack {
  jthread thread;
  jint state;
  std::vector<jvmtiFrameInfo> frames;
};

// In one block, which one Deallocate frees.
jvmtiStackInfo* pack(std::span<const Stack> stacks) {
  size_t size = stacks.size() * sizeof(jvmtiStackInfo);
  for (const Stack& stack : stacks) size += stack.frames.size() * sizeof(jvmtiFrameInfo);
  auto* infos = reinterpret_cast<jvmtiStackInfo*>(allocate<std::byte>(size));
  auto* frames = reinterpret_cast<jvmtiFrameInfo*>(infos + stacks.size());
  for (size_t i = 0; i < stacks.size(); ++i) {
    infos[i] = {stacks[i].thread, stacks[i].state, frames,
                static_cast<jint>(stacks[i].frames.size())};
    frames = std::ranges::copy(stacks[i].frames, frames).out;
  }
  return infos;
}

void getAllStackTraces(Call& call, jint most, jvmtiStackInfo*& result, jint& count) {
  require(most >= 0, JVMTI_ERROR_ILLEGAL_ARGUMENT);
  std::vector<Stack> stacks;
  StoppedWorld(call.thread).forEachThread([&](Thread& thread) {
    if (thread.javaThread != nullptr)
      stacks.push_back({call.local(thread.javaThread), stateOf(thread.javaThread),
                        traceOf(ThreadView::ofPlatformThread(thread), most)});
  });
  result = pack(stacks);
  count = static_cast<jint>(stacks.size());
}

void getListedStackTraces(Call& call, jint count, const jthread& first, jint most,
                          jvmtiStackInfo*& result) {
  require(count >= 0 && most >= 0, JVMTI_ERROR_ILLEGAL_ARGUMENT);
  std::vector<Stack> stacks;
  const StoppedWorld world(call.thread);
  for (const jthread named : std::span(&first, count)) {
    require(named != nullptr, JVMTI_ERROR_INVALID_THREAD);
    const Handle javaThread = threadOrCurrent(call.thread, handleOf(named));
    const std::optional<ThreadView> view = viewInStoppedWorld(javaThread);
    stacks.push_back({named, stateOf(javaThread.get()),
                      view ? traceOf(*view, most) : std::vector<jvmtiFrameInfo>()});
  }
  result = pack(stacks);
}

void withFrame(Call& call, Handle named, jint depth, FunctionRef<void(const FrameAccess&)> use) {
  require(depth >= 0, JVMTI_ERROR_ILLEGAL_ARGUMENT);
  hold(call.thread, liveThread(call.thread, named), [&](Thread* owner, const ThreadView& view) {
    const auto frame = FrameAccess::find(
        owner, [&](FrameVisitor visit) { view.forEachFrame(visit, FrameDetail::kSlots); }, depth);
    if (!frame) throw Failure{JVMTI_ERROR_NO_MORE_FRAMES};
    use(*frame);
  });
}

template <typename T>
constexpr Kind kKindOf = std::is_pointer_v<T>        ? Kind::kReference
                         : std::is_same_v<T, jint>   ? Kind::kInt
                         : std::is_same_v<T, jlong>  ? Kind::kLong
                         : std::is_same_v<T, jfloat> ? Kind::kFloat
                                                     : Kind::kDouble;

void requireLocal(const FrameAccess& frame, jint slot, Kind kind) {
  require(frame.method().kind == MethodKind::kBytecode, JVMTI_ERROR_OPAQUE_FRAME);
  require(slot >= 0 && frame.kindOf(slot) != Kind::kVoid, JVMTI_ERROR_INVALID_SLOT);
  require(frame.kindOf(slot) == kind, JVMTI_ERROR_TYPE_MISMATCH);
}

template <typename T>
void getLocal(Call& call, Handle named, jint depth, jint slot, T& result) {
  withFrame(call, named, depth, [&](const FrameAccess& frame) {
    requireLocal(frame, slot, kKindOf<T>);
    const Slot value = frame.read(call.thread, slot);
    if constexpr (std::is_pointer_v<T>) {
      result = call.local(value.as<Object*>());
    } else {
      result = value.as<T>();
    }
  });
}

void getLocalInstance(Call& call, Handle named, jint depth, jobject& result) {
  withFrame(call, named, depth, [&](const FrameAccess& frame) {
    require(!frame.method().flags.isStatic() && frame.kindOf(0) == Kind::kReference,
            JVMTI_ERROR_INVALID_SLOT);
    result = call.local(frame.read(call.thread, 0).as<Object*>());
  });
}

// By name, so that nothing is loaded.
bool fits(const Class& type, std::string_view descriptor) {
  if (descriptor == "Ljava/lang/Object;" || type.descriptor() == descriptor) return true;
  if (type.isArray() && descriptor.starts_with('['))
    return !type.component->isPrimitive() && fits(*type.component, descriptor.substr(1));
  bool implements = false;
  type.forEachInterface(
      [&](const Class& interface) { implements |= interface.descriptor() == descriptor; });
  return implements || (type.superclass != nullptr && fits(*type.superclass, descriptor));
}

// The verifier has trusted the local's type, which only the table of variables tells.
void requireFitsLocal(const FrameAccess& frame, uint32_t slot, const Class& type) {
  const Method& method = frame.method();
  const ClassFile& file = *method.source().file;
  const uint32_t bci = classFileBci(method, frame.bci());
  forEachLocalVariable(
      file, *method.info, "LocalVariableTable", [&](const LocalVariable& variable) {
        if (variable.slot == slot && bci - variable.start < variable.length)
          require(fits(type, file.utf8(variable.descriptor)), JVMTI_ERROR_TYPE_MISMATCH);
      });
}

template <typename T>
void setLocal(Call& call, Handle named, jint depth, jint slot, T value) {
  withFrame(call, named, depth, [&](const FrameAccess& frame) {
    requireLocal(frame, slot, kKindOf<T>);
    if constexpr (std::is_pointer_v<T>) {
      if (objectOf(value) != nullptr) requireFitsLocal(frame, slot, *objectOf(value)->type);
    }
    require(frame.write(slot, slotOf(value)), JVMTI_ERROR_OPAQUE_FRAME);
  });
}

void endFrame(Call& call, Handle named,
              FunctionRef<EndRefusal(Thread&, const Method& newest)> request) {
  const Handle javaThread = liveThread(call.thread, named);
  require(runs(call.thread, javaThread) || isSuspended(javaThread.get()),
          JVMTI_ERROR_THREAD_NOT_SUSPENDED);
  hold(call.thread, javaThread, [&](Thread* owner, const ThreadView& view) {
    require(owner != nullptr && owner->currentThread == javaThread.get(), JVMTI_ERROR_OPAQUE_FRAME);
    const Method* newest = nullptr;
    view.forEachFrame([&](const Frame& frame) { return (newest = frame.method) == nullptr; });
    const EndRefusal refusal = newest == nullptr ? EndRefusal::kNoFrames : request(*owner, *newest);
    require(refusal == EndRefusal::kNone, refusal == EndRefusal::kNoFrames
                                              ? JVMTI_ERROR_NO_MORE_FRAMES
                                              : JVMTI_ERROR_OPAQUE_FRAME);
  });
}

void popNewestFrame(Call& call, Handle named) {
  endFrame(call, named, [&](Thread& owner, const Method& /*newest*/) {
    const EndRefusal refusal = popFrame(owner);
    // No agent hears of a frame that is popped.
    if (refusal == EndRefusal::kNone)
      forEachEnv([&](const Env& env) { takeFramePop(call.thread, env, owner); });
    return refusal;
  });
}

template <typename T>
void forceReturn(Call& call, Handle named, T value) {
  endFrame(call, named, [&](Thread& owner, const Method& method) {
    require(kindOf(method.result) == kKindOf<T>, JVMTI_ERROR_TYPE_MISMATCH);
    if constexpr (std::is_pointer_v<T>) {
      require(objectOf(value) == nullptr ||
                  fits(*objectOf(value)->type, returnType(method.descriptor())),
              JVMTI_ERROR_TYPE_MISMATCH);
    } else if constexpr (std::is_same_v<T, jint>) {
      value = narrowResult(method.result, value);
    }
    return returnEarly(owner, slotOf(value));
  });
}

void forceVoidReturn(Call& call, Handle named) {
  endFrame(call, named, [](Thread& owner, const Method& method) {
    require(method.result == BasicType::kVoid, JVMTI_ERROR_TYPE_MISMATCH);
    return returnEarly(owner, {});
  });
}

template <typename T>
void exposeFor(jvmtiError (*&getter)(jvmtiEnv*, jthread, jint, jint, T*),
               jvmtiError (*&setter)(jvmtiEnv*, jthread, jint, jint, T),
               jvmtiError (*&returner)(jvmtiEnv*, jthread, T)) {
  expose<getLocal<T>, kLive, Can::kAccessLocals>(getter);
  expose<setLocal<T>, kLive, Can::kAccessLocals>(setter);
  expose<forceReturn<T>, kLive, Can::kReturnEarly>(returner);
}

}  // namespace

void addFrameFunctions(FunctionTable& table) {
  expose<getStackTrace>(table.GetStackTrace);
  expose<getFrameCount>(table.GetFrameCount);
  expose<getFrameLocation>(table.GetFrameLocation);
  expose<getAllStackTraces>(table.GetAllStackTraces);
  expose<getListedStackTraces>(table.GetThreadListStackTraces);
  exposeFor(table.GetLocalObject, table.SetLocalObject, table.ForceEarlyReturnObject);
  exposeFor(table.GetLocalInt, table.SetLocalInt, table.ForceEarlyReturnInt);
  exposeFor(table.GetLocalLong, table.SetLocalLong, table.ForceEarlyReturnLong);
  exposeFor(table.GetLocalFloat, table.SetLocalFloat, table.ForceEarlyReturnFloat);
  exposeFor(table.GetLocalDouble, table.SetLocalDouble, table.ForceEarlyReturnDouble);
  expose<getLocalInstance, kLive, Can::kAccessLocals>(table.GetLocalInstance);
  expose<forceVoidReturn, kLive, Can::kReturnEarly>(table.ForceEarlyReturnVoid);
  expose<popNewestFrame, kLive, Can::kPopFrame>(table.PopFrame);
}

}  // namespace breve::runtime::jvmti
