// AsyncGetCallTrace, with which native profilers take a Java stack from their signal handlers. No
// header declares it: its layout and codes are those that the profilers expect.

#include <jni.h>

#include <array>

#include "jit/code/compiled_method.h"
#include "jit/code/optimized_code.h"
#include "runtime/report/stack_walk.h"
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

class Collector {
 public:
  explicit Collector(std::span<CallFrame> frames) : frames_(frames) {}

  // The place within compiled code is that of the next call or check.
  void add(const SampledFrame& sampled) {
    const jit::CompiledMethod* code = sampled.code;
    const jit::Site* site =
        code == nullptr ? nullptr : code->siteAt(code->code.data() + sampled.offset);
    if (site == nullptr || code->optimized == nullptr) {
      add(*sampled.method, code == nullptr ? sampled.offset : site == nullptr ? 0 : site->bci);
      return;
    }
    const jit::Point& point = code->optimized->points[site->bci];
    uint32_t bci = point.bci;
    for (uint32_t index = point.scope; index != 0;) {
      const jit::InlinedScope& scope = code->optimized->scopes[index];
      add(*scope.method, std::exchange(bci, scope.callerBci));
      index = scope.parent;
    }
    add(*sampled.method, bci);
  }

  jint count() const { return static_cast<jint>(count_); }

 private:
  void add(const Method& method, uint32_t bci) {
    if (count_ == frames_.size()) return;
    frames_[count_++] = {method.kind == MethodKind::kBytecode
                             ? static_cast<jint>(classFileBci(method, bci))
                             : kNativeBci,
                         reinterpret_cast<jmethodID>(&method.canonical())};
  }

  std::span<CallFrame> frames_;
  size_t count_ = 0;
};

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming,misc-use-internal-linkage): profilers look it up by
// this name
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
  Collector collector({trace->frames, static_cast<size_t>(depth)});
  for (const SampledFrame& frame : std::span(sampled).first(count)) collector.add(frame);
  trace->frameCount = collector.count();
}

}  // namespace breve::runtime::jvmti
