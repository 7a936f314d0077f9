// java.lang.Throwable, StackTraceElement and NullPointerException
#include "runtime/binding/builtin.h"
#include "vm/library/stack_names.h"
#include "vm/objects/strings.h"
#include "vm/objects/upcalls.h"
#include "vm/traces/stack_trace.h"
#include "vm/traces/stack_walk_names.h"

namespace breve::runtime {
namespace {

constexpr int32_t kNativeLine = -2;

// With no room for the trace, the exception itself is still what the program should see.
Object* fillIn(Thread& thread, Handle self, int32_t /*unused*/) {
  guarded(thread, [&] { fillInStackTrace(thread, self); });
  takeException(thread);
  return self.get();
}

void describeBacktrace(Thread& thread, Handle elements, Handle backtrace, int32_t depth) {
  const std::vector<Frame> frames = recordedFrames(backtrace.get(), depth);
  if (frames.size() != static_cast<size_t>(elements.array()->length)) {
    raise(thread, library::indexOutOfBoundsException);
  }
  describeFrames(thread, elements, frames);
}

void describeThrowable(Thread& thread, Handle elements, Handle throwable) {
  // It keeps the frames' classes loaded, even if another thread fills in the trace again.
  const Rooted backtrace(thread, library::throwableBacktrace.get(throwable));
  describeBacktrace(thread, elements, backtrace, library::throwableDepth.get(throwable));
}

// A StackFrameInfo's bci is the class file's, not that of the code as it is executed.
void initStackTraceElement(Thread& thread, Handle element, Handle info) {
  const Method& method = library::methodOfFrame(info);
  const int32_t line =
      method.flags.isNative()
          ? kNativeLine
          : method.source().file->lineNumber(*method.info, library::stackFrameBci.get(info));
  describeLine(thread, element, method, line);
}

Object* getExtendedMessage(Thread& thread, Handle self) {
  const std::string message = helpfulNullMessage(self.get());
  return message.empty() ? nullptr : newString(thread, message);
}

const Builtins throwableBuiltins{"java/lang/Throwable", {builtin<fillIn>("fillInStackTrace")}};

const Builtins elementBuiltins{
    "java/lang/StackTraceElement",
    {builtin<describeThrowable>("initStackTraceElements",
                                "([Ljava/lang/StackTraceElement;Ljava/lang/Throwable;)V"),
     builtin<describeBacktrace>("initStackTraceElements",
                                "([Ljava/lang/StackTraceElement;Ljava/lang/Object;I)V"),
     builtin<initStackTraceElement>("initStackTraceElement")}};

const Builtins nullPointerBuiltins{"java/lang/NullPointerException",
                                   {builtin<getExtendedMessage>("getExtendedNPEMessage")}};

}  // namespace
}  // namespace breve::runtime
