// JNI: throwing and examining exceptions.
#include <fmt/core.h>

#include <atomic>

#include "runtime/jni/function_table.h"
#include "vm/base/fatal.h"
#include "vm/classes/linking.h"
#include "vm/heap/heap.h"
#include "vm/library/jni_names.h"
#include "vm/library/thread_names.h"
#include "vm/objects/strings.h"

namespace breve::runtime {
namespace {

void throwObject(Thread& thread, Handle throwable) {
  thread.pendingException = nonNull(thread, throwable);
}

void throwNew(Thread& thread, Class& type, const char* message) {
  prepareToInstantiate(thread, type);
  const char* descriptor = message == nullptr ? "()V" : "(Ljava/lang/String;)V";
  Method* constructor = type.findMethod("<init>", descriptor);
  if (constructor == nullptr) {
    raise(thread, library::noSuchMethodError, sourceMethodName(type.name, "<init>", descriptor));
  }
  const Rooted throwable(thread, newInstance(thread, type));
  if (message == nullptr) {
    call(thread, *constructor, throwable);
  } else {
    const Rooted text(thread, newString(thread, std::string_view(message)));
    call(thread, *constructor, throwable, text);
  }
  thread.pendingException = throwable.get();
}

// The rest concern the pending exception itself, which enterVm would set aside.

// A collection may be moving the exception, but never makes it null.
jboolean isPending(JNIEnv* native) {
  const std::atomic_ref pending(Environment::of(native).thread().pendingException);
  return pending.load(std::memory_order_relaxed) != nullptr ? JNI_TRUE : JNI_FALSE;
}

jthrowable getPending(JNIEnv* native) {
  if (isPending(native) == JNI_FALSE) return nullptr;
  Environment& environment = Environment::of(native);
  const RunningRegion region(environment.thread());
  return toNative<jthrowable>(environment, environment.thread().pendingException);
}

void clearPending(JNIEnv* native) {
  Thread& thread = Environment::of(native).thread();
  const RunningRegion region(thread);
  thread.pendingException = nullptr;
}

void describePending(JNIEnv* native) {
  if (isPending(native) == JNI_FALSE) return;
  Thread& thread = Environment::of(native).thread();
  const RunningRegion region(thread);
  const Rooted throwable(thread, takeException(thread));
  fmt::print(stderr, "Exception in thread \"{}\" ",
             toModifiedUtf8(library::threadName.get(thread.javaThread)));
  guarded(thread, [&] { library::printStackTrace.callVirtual(thread, throwable); });
  thread.pendingException = nullptr;
}

void fatalError(JNIEnv* /*native*/, const char* message) {
  if (isStartingAgents)
    refuseToStart(fmt::format("an agent failed to start: {}", message == nullptr ? "" : message));
  fatal(fmt::format("in native code: {}", message == nullptr ? "" : message));
}

}  // namespace

void addExceptionFunctions(FunctionTable& table) {
  expose<throwObject>(table.Throw);
  expose<throwNew>(table.ThrowNew);
  table.ExceptionCheck = isPending;
  table.ExceptionOccurred = getPending;
  table.ExceptionClear = clearPending;
  table.ExceptionDescribe = describePending;
  table.FatalError = fatalError;
}

}  // namespace breve::runtime
