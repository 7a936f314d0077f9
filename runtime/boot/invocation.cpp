// JNI's invocation API: creating the VM, attaching threads to it, and destroying it.
#include <fmt/core.h>

#include <atomic>

#include "runtime/binding/java_threads.h"
#include "runtime/boot/start.h"
#include "runtime/ending/shutdown.h"
#include "runtime/jni/environment.h"
#include "runtime/jvmti/environment.h"
#include "runtime/process/configuration.h"
#include "runtime/process/messages.h"
#include "vm/concurrency/thread_life.h"
#include "vm/execution/frames.h"
#include "vm/model/thread_events.h"
#include "vm/threads/safepoint.h"

namespace breve::runtime {
namespace {

// Compilers and build tools recurse most deeply on the main thread, and pages cost nothing
// untouched.
constexpr jint kMainThreadStack = 8 << 20;

// A process has at most one VM in its life.
enum class VmState : uint8_t { kAbsent, kCreated, kDestroyed };

std::atomic<VmState> state = VmState::kAbsent;

// For the JNI versions that the build's jni.h may lack.
constexpr jint jniVersionOf(int feature) { return feature << 16; }

// Exit handlers find the VM gone, as on HotSpot. Java code that they called could wait for ever for
// a lock of one of the stopped threads.
bool isOpenToCaller() {
  const Thread* exiting = StoppedWorld::lastRunningThread();
  return state == VmState::kCreated && (exiting == nullptr || exiting != Thread::current());
}

Thread* attachedThread() { return isOpenToCaller() ? Thread::current() : nullptr; }

// Null if there is no memory for its stacks.
Thread* tryToAttach() {
  try {
    return &Thread::attach();
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}

void storeEnvironment(Thread& thread, void** result) {
  *result = static_cast<JNIEnv*>(&Environment::of(thread));
}

// The thread is in a SafeRegion on return. Null if it could not be attached.
Thread* attach(const char* name, jobject group, bool daemon) {
  if (!isOpenToCaller()) return nullptr;
  if (Thread* known = Thread::current()) return known;
  const JavaFloatMode floatMode;
  Thread* attached = tryToAttach();
  if (attached == nullptr) return nullptr;
  Thread& thread = *attached;
  guarded(thread, [&] {
    createAttachedThread(thread, name == nullptr ? "" : name, handleOf(group), daemon);
  });
  if (thread.pendingException != nullptr) {
    thread.pendingException = nullptr;
    endThread(thread);
    return nullptr;
  }
  announce(thread, ThreadStarted{});
  thread.enterSafeRegion();
  return &thread;
}

template <bool kDaemon>
jint attachCurrentThread(JavaVM* /*vm*/, void** environment, void* arguments) {
  JavaVMAttachArgs wanted{};
  const auto* given = static_cast<const JavaVMAttachArgs*>(arguments);
  if (given != nullptr && isSupportedJniVersion(given->version)) wanted = *given;
  Thread* thread = attach(wanted.name, wanted.group, kDaemon);
  if (thread == nullptr) return JNI_ERR;
  storeEnvironment(*thread, environment);
  return JNI_OK;
}

bool hasJavaFrames(Thread& thread) {
  const RunningRegion region(thread);
  bool found = false;
  forEachFrame(thread, [&](const Frame& /*frame*/) {
    found = true;
    return false;
  });
  return found;
}

jint detachCurrentThread(JavaVM* /*vm*/) {
  Thread* thread = attachedThread();
  // An exit handler may be waiting for this thread to end.
  if (thread == nullptr || StoppedWorld::lastRunningThread() != nullptr) return JNI_OK;
  if (hasJavaFrames(*thread)) return JNI_ERR;
  const JavaFloatMode floatMode;
  thread->leaveSafeRegion();
  finishJavaThread(*thread);
  endThread(*thread);
  return JNI_OK;
}

jint getEnvironment(JavaVM* /*vm*/, void** environment, jint version) {
  *environment = nullptr;
  if (jvmti::isJvmtiVersion(version)) {
    if (jvmti::phase != JVMTI_PHASE_ONLOAD && attachedThread() == nullptr) return JNI_EDETACHED;
    *environment = jvmti::newEnvironment(version);
    return *environment == nullptr ? JNI_EVERSION : JNI_OK;
  }
  // A thread that is in native code when the VM ends stays attached, and stops at its next call.
  // The debugger's agent would take any other answer as fatal.
  Thread* thread = Thread::current();
  if (thread == nullptr || thread == StoppedWorld::lastRunningThread()) return JNI_EDETACHED;
  if (!isSupportedJniVersion(version)) return JNI_EVERSION;
  storeEnvironment(*thread, environment);
  return JNI_OK;
}

jint destroyVm(JavaVM* /*vm*/) {
  Thread* thread = attach("DestroyJavaVM", nullptr, false);
  if (thread == nullptr) return JNI_ERR;
  const RunningRegion region(*thread);
  thread->pendingException = nullptr;
  shutDown(*thread);
  state = VmState::kDestroyed;
  return JNI_OK;
}

constexpr JNIInvokeInterface_ kInvocationFunctions{
    .DestroyJavaVM = destroyVm,
    .AttachCurrentThread = attachCurrentThread<false>,
    .DetachCurrentThread = detachCurrentThread,
    .GetEnv = getEnvironment,
    .AttachCurrentThreadAsDaemon = attachCurrentThread<true>,
};

constinit JavaVM theVm{&kInvocationFunctions};

// JNI 1.1 had arguments of another form.
struct OldInitArgs {
  jint version;
  char** properties;
  jint checkSource;
  jint nativeStackSize;
  jint javaStackSize;
};

bool hasUsableVersion(const JavaVMInitArgs& arguments) {
  return arguments.version != JNI_VERSION_1_1 && isSupportedJniVersion(arguments.version);
}

jint createVm(JavaVM** vm, void** environment, const JavaVMInitArgs& arguments) {
  if (!hasUsableVersion(arguments)) return JNI_EVERSION;
  VmState absent = VmState::kAbsent;
  if (!state.compare_exchange_strong(absent, VmState::kCreated)) return JNI_EEXIST;
  const JavaFloatMode floatMode;
  try {
    configure(arguments);
  } catch (const std::runtime_error& error) {
    writeMessage(stderr, fmt::format("{}\n", error.what()));
    state = VmState::kAbsent;
    return JNI_EINVAL;
  }
  Thread& thread = boot();
  *vm = javaVm();
  storeEnvironment(thread, environment);
  thread.enterSafeRegion();
  return JNI_OK;
}

}  // namespace

JavaVM* javaVm() { return &theVm; }

bool isSupportedJniVersion(jint version) {
  switch (version) {
    case JNI_VERSION_1_1:
    case JNI_VERSION_1_2:
    case JNI_VERSION_1_4:
    case JNI_VERSION_1_6:
    case JNI_VERSION_1_8:
    case JNI_VERSION_9:
    case JNI_VERSION_10: return true;
    case jniVersionOf(19):
    case jniVersionOf(20):
    case jniVersionOf(21):
    case jniVersionOf(24):
      return state == VmState::kAbsent || version <= library::release.jniVersion;
    default: return false;
  }
}

extern "C" {

// Without -Xss, the JDK's launcher asks in the old form how large to make the main thread's stack.
JNIEXPORT jint JNI_GetDefaultJavaVMInitArgs(void* arguments) {
  if (auto* old = static_cast<OldInitArgs*>(arguments); old->version == JNI_VERSION_1_1) {
    old->javaStackSize = kMainThreadStack;
  }
  return hasUsableVersion(*static_cast<JavaVMInitArgs*>(arguments)) ? JNI_OK : JNI_EVERSION;
}

JNIEXPORT jint JNI_CreateJavaVM(JavaVM** vm, void** environment, void* arguments) {
  return createVm(vm, environment, *static_cast<JavaVMInitArgs*>(arguments));
}

JNIEXPORT jint JNI_GetCreatedJavaVMs(JavaVM** buffer, jsize capacity, jsize* count) {
  const bool exists = state == VmState::kCreated;
  if (exists && capacity > 0) *buffer = javaVm();
  if (count != nullptr) *count = exists ? 1 : 0;
  return JNI_OK;
}

}  // extern "C"

}  // namespace breve::runtime
