// A thread's JNIEnv, and the calls between the VM and native code.
//
// Native code always runs inside a SafeRegion. A jobject is the place of a root, and null for the
// null reference. A jmethodID is a Method*, and a jfieldID a Field*.
#pragma once

#include <jni.h>

#include <utility>
#include <vector>

#include "runtime/jni/crossings.h"
#include "vm/objects/exceptions.h"
#include "vm/threads/thread.h"

namespace breve::runtime {

inline Handle handleOf(jobject reference) {
  return Handle(reinterpret_cast<Object* const*>(reference));
}
inline Object* objectOf(jobject reference) { return handleOf(reference).get(); }
inline jobject referenceOf(Handle handle) {
  return reinterpret_cast<jobject>(const_cast<Object**>(handle.place()));
}

// Local references lie in Thread::localReferences, which is divided into frames. All that changes
// them needs a running thread, and is no safepoint.
class Environment : public JNIEnv {
 public:
  // Made at first use. `thread` is the caller.
  static Environment& of(Thread& thread) {
    return thread.nativeEnvironment != nullptr
               ? *static_cast<Environment*>(thread.nativeEnvironment)
               : create(thread);
  }
  static Environment& of(JNIEnv* environment) { return *static_cast<Environment*>(environment); }

  Thread& thread() const { return *thread_; }

  jobject newLocal(Object* object);
  void deleteLocal(jobject reference);

  // For PushLocalFrame and PopLocalFrame. The latter closes only a frame that the former opened.
  void pushNativeCodeFrame();
  void popNativeCodeFrame();

  // What -Xcheck:jni notes about a frame. It ends with the frame, so no call has to reset it.
  struct FrameNotes {
    uint32_t references = 0;  // that JNI functions have returned, and are not deleted
    uint32_t ensured = 0;
    const char* uncheckedCall = nullptr;  // after which nothing has asked for an exception
  };
  FrameNotes& notesOfNewestFrame();
  FrameNotes& notesOfCall();

 private:
  friend class NativeCall;

  enum class Opener : uint8_t { kCall, kNativeCode };
  struct LocalFrame {
    size_t base;
    Opener opener;
    size_t deleted = 0;
    size_t reuseAt = 0;  // from `base`: where the search for a deleted place goes on
    FrameNotes notes = {};
  };

  static Environment& create(Thread& thread);
  Object** deletedPlace();
  void pushFrame(Opener opener);
  void popFrame();
  // Closes the newest call's frame, with any that native code left open.
  void popCallFrame();
  void openCallFrame() {
    if (std::exchange(callLacksFrame_, false)) pushFrame(Opener::kCall);
  }

  Thread* thread_ = nullptr;
  std::vector<LocalFrame> frames_;
  // Most calls make no local reference, so a call gets its frame at the first.
  bool callLacksFrame_ = false;
};

// A call from the VM into native code. Its local references last as long as it does.
class NativeCall {
 public:
  explicit NativeCall(Thread& thread)
      : environment_(Environment::of(thread)),
        callerLacksFrame_(std::exchange(environment_.callLacksFrame_, true)) {}
  NativeCall(const NativeCall&) = delete;
  NativeCall& operator=(const NativeCall&) = delete;
  ~NativeCall() {
    if (!std::exchange(environment_.callLacksFrame_, callerLacksFrame_))
      environment_.popCallFrame();
  }

  Environment* environment() const { return &environment_; }

  // Throws what the native code left pending.
  template <typename Region = LibraryNativesRegion, typename Body>
  auto run(Body body) const {
    Thread& thread = environment_.thread();
    auto result = [&] {
      const Region region(thread);
      return body();
    }();
    if (thread.pendingException != nullptr) throw PendingException{};
    return result;
  }

 private:
  Environment& environment_;
  bool callerLacksFrame_;
};

// A call from native code into the VM. If `body` throws, the exception is left pending and the
// result is a zero value. One that was pending before is set aside meanwhile.
template <typename Body>
[[gnu::always_inline]] inline auto enterVm(Thread& thread, Body body) noexcept {
  const RunningRegion region(thread);
  const Rooted earlier(thread, std::exchange(thread.pendingException, nullptr));
  const auto result = guarded(thread, body);
  if (thread.pendingException == nullptr) thread.pendingException = earlier.get();
  return result;
}

// Meanwhile a FatalError is the agent's way to refuse the start, and no crash.
inline constinit bool isStartingAgents = false;

JavaVM* javaVm();
bool isSupportedJniVersion(jint version);

}  // namespace breve::runtime
