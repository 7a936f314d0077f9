// The native methods of tests/system/programs/Neighbour.java: what C libraries do to the process
// that they share with the VM.
#include <jni.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cfenv>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <semaphore>
#include <thread>

namespace {

constexpr int kStrayFaultStatus = 70;

JavaVM* vm = nullptr;

JNIEnv* attach() {
  JNIEnv* native = nullptr;
  vm->AttachCurrentThreadAsDaemon(reinterpret_cast<void**>(&native), nullptr);
  return native;
}

void run(JNIEnv* native, jobject task) {
  native->CallVoidMethod(task, native->GetMethodID(native->GetObjectClass(task), "run", "()V"));
}

bool isBlocked(int number) {
  sigset_t blocked;
  pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
  return sigismember(&blocked, number) == 1;
}

// By the arithmetic itself: on x86-64, fegetround reads only the x87 unit's mode.
bool roundsUpward() {
  static const volatile double tiny = 1e-30;
  return 1 + tiny > 1;
}

void* guardedPage = nullptr;

void openGuardedPage(int /*number*/, siginfo_t* fault, void* /*context*/) {
  if (fault->si_addr != guardedPage || !isBlocked(SIGUSR1)) _exit(kStrayFaultStatus);
  mprotect(guardedPage, 1, PROT_READ | PROT_WRITE);
}

std::atomic<int> callsBegun;
std::atomic<int> callsEnded;
JNIEnv* exitingThread = nullptr;
std::thread* worker = nullptr;
std::binary_semaphore workerIsAttached(0);
std::binary_semaphore workerMayEnd(0);

// Collections and a join give any thread that still runs the time to show it.
void tearDown() {
  const int ended = callsEnded;
  void* unused = nullptr;
  const bool isDetached = vm->GetEnv(&unused, JNI_VERSION_10) == JNI_EDETACHED;
  workerMayEnd.release();
  worker->join();
  jclass system = exitingThread->FindClass("java/lang/System");
  jmethodID collect = exitingThread->GetStaticMethodID(system, "gc", "()V");
  for (int i = 0; i < 3; ++i) exitingThread->CallStaticVoidMethod(system, collect);
  std::printf("%s, %d calls since\n", isDetached ? "detached" : "attached", callsBegun - ended);
}

// When this library is preloaded, it can forbid memory that is or becomes executable after being
// writable. Linux has PR_SET_MDWE since 6.3.
[[gnu::constructor]] void denyWriteExecute() {
  constexpr int kSetMdwe = 65;
  if (std::getenv("DENY_WRITE_EXECUTE") != nullptr && prctl(kSetMdwe, 1, 0, 0, 0) != 0)
    std::puts("unsupported");
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): JNI's names
extern "C" {

JNIEXPORT jint JNI_OnLoad(JavaVM* loading, void* /*reserved*/) {
  vm = loading;
  return JNI_VERSION_10;
}

// Returns whether the thread had its mask and its rounding back afterwards.
JNIEXPORT jboolean Java_Neighbour_runOnOddThread(JNIEnv* native, jclass /*self*/, jobject task) {
  jobject shared = native->NewGlobalRef(task);
  bool isAsBefore = false;
  std::thread([&] {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, nullptr);
    std::fesetround(FE_UPWARD);
    run(attach(), shared);
    vm->DetachCurrentThread();
    isAsBefore = isBlocked(SIGSEGV) && isBlocked(SIGTERM) && roundsUpward();
  }).join();
  return isAsBefore ? JNI_TRUE : JNI_FALSE;
}

JNIEXPORT void Java_Neighbour_roundUpward(JNIEnv* /*native*/, jclass /*self*/) {
  std::fesetround(FE_UPWARD);
}

JNIEXPORT jboolean Java_Neighbour_roundsUpwardAround(JNIEnv* native, jclass /*self*/,
                                                     jobject task) {
  const bool before = roundsUpward();
  run(native, task);
  return before && roundsUpward() ? JNI_TRUE : JNI_FALSE;
}

JNIEXPORT void Java_Neighbour_faultUnderOwnHandler(JNIEnv* /*native*/, jclass /*self*/) {
  struct sigaction action{};
  action.sa_sigaction = openGuardedPage;
  action.sa_flags = SA_SIGINFO;
  sigaddset(&action.sa_mask, SIGUSR1);
  sigaction(SIGSEGV, &action, nullptr);
  guardedPage = mmap(nullptr, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  std::atomic_signal_fence(std::memory_order_seq_cst);
  *static_cast<volatile char*>(guardedPage) = 1;
}

JNIEXPORT void Java_Neighbour_serve(JNIEnv* /*native*/, jclass /*self*/) {
  ++callsBegun;
  std::this_thread::yield();
  ++callsEnded;
}

// The calling thread must be the one that exits.
JNIEXPORT void Java_Neighbour_tearDownAtExit(JNIEnv* native, jclass /*self*/) {
  exitingThread = native;
  worker = new std::thread([] {
    attach();
    workerIsAttached.release();
    workerMayEnd.acquire();
    vm->DetachCurrentThread();
  });
  workerIsAttached.acquire();
  std::atexit(tearDown);
}

JNIEXPORT jint Java_Neighbour_readShared(JNIEnv* native, jclass /*self*/, jobject object,
                                         jboolean isStatic) {
  jclass type = native->GetObjectClass(object);
  if (isStatic == JNI_FALSE)
    return native->GetIntField(object, native->GetFieldID(type, "shared", "I"));
  return native->GetStaticIntField(type, native->GetStaticFieldID(type, "shared", "I"));
}

// Holds the results of accesses of the wrong type while `collect` runs.
JNIEXPORT void Java_Neighbour_misread(JNIEnv* native, jclass self, jobject object,
                                      jobject collect) {
  jclass type = native->GetObjectClass(object);
  jmethodID hashCode = native->GetMethodID(type, "hashCode", "()I");
  native->CallObjectMethod(object, hashCode);
  native->CallNonvirtualObjectMethod(object, type, hashCode);
  native->CallStaticObjectMethod(self, native->GetStaticMethodID(self, "third", "()D"));
  native->GetObjectField(object, native->GetFieldID(type, "shared", "I"));
  native->GetStaticObjectField(type, native->GetStaticFieldID(type, "shared", "I"));
  run(native, collect);
}

JNIEXPORT void Java_Neighbour_storeNumber(JNIEnv* native, jclass self, jlong number) {
  native->SetStaticLongField(self, native->GetStaticFieldID(self, "kept", "Ljava/lang/Object;"),
                             number);
}

JNIEXPORT void Java_Neighbour_readFirstObject(JNIEnv* native, jclass /*self*/, jobjectArray array) {
  native->GetObjectArrayElement(array, 0);
}

JNIEXPORT void Java_Neighbour_writeFirstInt(JNIEnv* native, jclass /*self*/, jintArray array) {
  const jint number = 1;
  native->SetIntArrayRegion(array, 0, 1, &number);
}

// Counts in the first element, in one critical section, until the second is set.
JNIEXPORT void Java_Neighbour_countWhilePinned(JNIEnv* native, jclass /*self*/, jintArray array) {
  auto* elements = static_cast<jint*>(native->GetPrimitiveArrayCritical(array, nullptr));
  while (std::atomic_ref(elements[1]) == 0) {
    ++std::atomic_ref(elements[0]);
    std::this_thread::yield();
  }
  native->ReleasePrimitiveArrayCritical(array, elements, 0);
}

// Runs `inChild` in a forked process after this one has run `inParent`. Returns the child's status.
JNIEXPORT jint Java_Neighbour_fork(JNIEnv* native, jclass /*self*/, jobject inParent,
                                   jobject inChild) {
  std::array<int, 2> gate{};
  if (pipe(gate.data()) != 0) return -1;
  const pid_t child = fork();
  if (child != 0) run(native, inParent);
  close(gate[1]);
  char nothing = 0;
  if (child == 0 && read(gate[0], &nothing, 1) == 0) run(native, inChild);
  if (child == 0) _exit(0);
  int status = -1;
  waitpid(child, &status, 0);
  return status;
}

}  // extern "C"
// NOLINTEND(readability-identifier-naming)
