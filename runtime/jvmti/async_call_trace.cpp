// AsyncGetCallTrace, with which native profilers take a Java stack from their signal handlers. No
// header declares it: its layout and codes are those that the profilers expect.

#include <jni.h>

#include <array>

#include "runtime/report/stack_walk.h"
#include "vm/methods/method_body.h"
#include "vm/threads/thread.h"

namespace breve::runtime::jvmti {
namespace {

struct CallFrame {
  jint bci;
  jmethodID method;
};

struct CallTrace {
  JNIEnv* environment;
  jint frameCount;  // or one of the codes below
  CallFrame* frames;
};

constexpr jint kNativeBci = -3;
constexpr jint kNotJavaThread = -8;

CallFrame frameFor(const Method& method, uint32_t bci) {
  return {method.kind == MethodKind::kBytecode ? static_cast<jint>(classFileBci(method, bci))
                                               : kNativeBci,
          reinterpret_cast<jmethodID>(&method.canonical())};
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming,misc-use-internal-linkage)
extern "C" JNIEXPORT void AsyncGetCallTrace(CallTrace* trace, jint depth, void* context) {
  constexpr size_t kMostFrames = 512;  // the handler's stack may be small
  const Thread* thread = Thread::current();
  if (thread == nullptr || context == nullptr || depth < 0) {
    trace->frameCount = kNotJavaThread;
    return;
  }
  std::array<SampledFrame, kMostFrames> sampled;
  const size_t count = walkInterruptedStack(
      *thread, context, std::span(sampled).first(std::min<size_t>(depth, kMostFrames)));
  trace->frameCount = 0;
  for (const SampledFrame& frame : std::span(sampled).first(count)) {
    forEachMethodIn(frame, [&](const Method& method, uint32_t bci, bool /*isInlined*/) {
      if (trace->frameCount < depth) trace->frames[trace->frameCount++] = frameFor(method, bci);
    });
  }
}

}  // namespace breve::runtime::jvmti
