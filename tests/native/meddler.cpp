// A JVMTI agent that does to the fuzzer's programs all that should not change their results: it
// redefines their classes, sets and clears breakpoints, steps, and reads locals and writes them
// back. It acts on a thread of its own, and in breakpoints on the program's. See docs/fuzzing.md.
#include <array>
#include <atomic>
#include <chrono>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <random>
#include <thread>
#include <utility>

#include "tests/native/agent_support.h"

namespace breve::test {
namespace {

using ClassFile = std::vector<unsigned char>;

// A class of the program that is running.
struct Subject {
  ~Subject() {
    JNIEnv* jni = nullptr;
    vm->GetEnv(reinterpret_cast<void**>(&jni), JNI_VERSION_10);
    jni->DeleteGlobalRef(type);
  }

  jclass type = nullptr;
  std::array<ClassFile, 3> versions;  // the original, and variants once they are needed
};

struct Breakpoint {
  jmethodID method = nullptr;
  jlocation location = 0;
  std::shared_ptr<Subject> subject;  // which keeps the method loaded
};

// No JNI or JVMTI function is called under the mutex, since a thread can be suspended in any.
struct Shared {
  std::mutex mutex;
  std::string program;  // "Lseed7/"
  std::map<std::string, ClassFile> loading;
  std::vector<std::shared_ptr<Subject>> subjects;
  std::deque<Breakpoint> breakpoints;
};

Shared& shared = *new Shared;
jthread programThread = nullptr;
jclass variants = nullptr;
jclass probe = nullptr;
jclass classLoader = nullptr;

// Programs get different amounts of meddling, as too much keeps all of their code interpreted.
std::atomic<uint32_t> calm = 1;
std::atomic<bool> isEnding = false;
std::mutex ownThreadActs;

std::atomic<long> redefinitions, breakpointHits, suspensions, localsRead;

thread_local std::minstd_rand choices;
thread_local const ClassFile* retransformedFile = nullptr;

size_t below(size_t bound) { return choices() % bound; }
bool oneIn(size_t cases) { return below(cases) == 0; }

std::shared_ptr<Subject> anySubject() {
  const std::scoped_lock lock(shared.mutex);
  if (shared.subjects.empty()) return nullptr;
  return shared.subjects[oneIn(2) ? 0 : below(shared.subjects.size())];  // the first is Main
}

ClassFile variantOf(JNIEnv* jni, const ClassFile& original) {
  jbyteArray given = jni->NewByteArray(static_cast<jsize>(original.size()));
  jni->SetByteArrayRegion(given, 0, static_cast<jsize>(original.size()),
                          reinterpret_cast<const jbyte*>(original.data()));
  auto* made = static_cast<jbyteArray>(
      jni->CallStaticObjectMethod(variants, jni->GetStaticMethodID(variants, "of", "([BJ)[B"),
                                  given, static_cast<jlong>(choices())));
  if (jni->ExceptionCheck() == JNI_TRUE) {
    jni->ExceptionDescribe();
    fail("no variant of a file of size", static_cast<int>(original.size()), __LINE__);
  }
  ClassFile variant(jni->GetArrayLength(made));
  jni->GetByteArrayRegion(made, 0, static_cast<jsize>(variant.size()),
                          reinterpret_cast<jbyte*>(variant.data()));
  return variant;
}

ClassFile anyVersion(JNIEnv* jni, Subject& subject) {
  ClassFile& version = subject.versions[below(subject.versions.size())];
  if (const std::scoped_lock lock(shared.mutex); !version.empty()) return version;
  const ClassFile made = variantOf(jni, subject.versions[0]);
  const std::scoped_lock lock(shared.mutex);
  return version = made;
}

void redefine(const Subject& subject, const ClassFile& file) {
  if (oneIn(2)) {
    const jvmtiClassDefinition definition{subject.type, static_cast<jint>(file.size()),
                                          file.data()};
    succeeds(jvmti->RedefineClasses(1, &definition));
  } else {
    retransformedFile = &file;
    succeeds(jvmti->RetransformClasses(1, &subject.type));
    retransformedFile = nullptr;
  }
  ++redefinitions;
}

// The other thread may have redefined the class, which clears its breakpoints.
void clear(const Breakpoint& breakpoint) {
  succeeds(jvmti->ClearBreakpoint(breakpoint.method, breakpoint.location),
           {JVMTI_ERROR_NOT_FOUND, JVMTI_ERROR_INVALID_LOCATION});
}

void clearAllBreakpointsBut(size_t newest) {
  while (true) {
    Breakpoint oldest;
    {
      const std::scoped_lock lock(shared.mutex);
      if (shared.breakpoints.size() <= newest) return;
      oldest = std::move(shared.breakpoints.front());
      shared.breakpoints.pop_front();
    }
    clear(oldest);
  }
}

void setAnyBreakpoint(const std::shared_ptr<Subject>& subject) {
  jint count = 0;
  jmethodID* listed = nullptr;
  succeeds(jvmti->GetClassMethods(subject->type, &count, &listed));
  const std::vector<jmethodID> methods = take(listed, count);
  if (methods.empty()) return;
  Breakpoint breakpoint{methods[below(methods.size())], 0, subject};
  jlocation first = 0;
  jlocation last = -1;
  succeeds(jvmti->GetMethodLocation(breakpoint.method, &first, &last),
           {JVMTI_ERROR_ABSENT_INFORMATION});
  if (last < 0) return;
  // The next instruction from a random byte on.
  for (breakpoint.location = static_cast<jlocation>(below(last + 1));
       !succeeds(jvmti->SetBreakpoint(breakpoint.method, breakpoint.location),
                 {JVMTI_ERROR_INVALID_LOCATION, JVMTI_ERROR_DUPLICATE});) {
    if (++breakpoint.location > last) return;
  }
  {
    const std::scoped_lock lock(shared.mutex);
    shared.breakpoints.push_back(breakpoint);
  }
  clearAllBreakpointsBut(below(4));
}

struct Local {
  jthread thread;
  jint depth;
  jint slot;
  bool isWrittenBack;  // so that a wrong value changes the program's result
};

// False if the local is of another type.
template <typename T>
bool readAs(JNIEnv* jni, Local local, jvmtiError (jvmtiEnv::*get)(jthread, jint, jint, T*),
            jvmtiError (jvmtiEnv::*set)(jthread, jint, jint, T)) {
  T value{};
  const jvmtiError error = (jvmti->*get)(local.thread, local.depth, local.slot, &value);
  if (!succeeds(error, {JVMTI_ERROR_TYPE_MISMATCH, JVMTI_ERROR_INVALID_SLOT}))
    return error == JVMTI_ERROR_INVALID_SLOT;
  ++localsRead;
  if constexpr (std::is_pointer_v<T>) {
    if (value != nullptr) signatureOf(jni->GetObjectClass(value));
  }
  if (local.isWrittenBack)
    succeeds((jvmti->*set)(local.thread, local.depth, local.slot, value),
             {JVMTI_ERROR_OPAQUE_FRAME});
  return true;
}

void read(JNIEnv* jni, Local local) {
  const bool hasType = readAs(jni, local, &jvmtiEnv::GetLocalInt, &jvmtiEnv::SetLocalInt) ||
                       readAs(jni, local, &jvmtiEnv::GetLocalObject, &jvmtiEnv::SetLocalObject) ||
                       readAs(jni, local, &jvmtiEnv::GetLocalLong, &jvmtiEnv::SetLocalLong) ||
                       readAs(jni, local, &jvmtiEnv::GetLocalDouble, &jvmtiEnv::SetLocalDouble) ||
                       readAs(jni, local, &jvmtiEnv::GetLocalFloat, &jvmtiEnv::SetLocalFloat);
  if (!hasType) fail("no type for the local", local.slot, __LINE__);
}

// Of a thread that is the caller, or is suspended. A large frame gives a sample of its locals.
void readLocals(JNIEnv* jni, jthread thread) {
  constexpr size_t kSample = 12;
  std::array<jvmtiFrameInfo, 64> frames{};
  jint count = 0;
  succeeds(jvmti->GetStackTrace(thread, 0, frames.size(), frames.data(), &count));
  const bool writesBack = oneIn(3);
  for (jint depth = 0; depth < count; ++depth) {
    jint slots = 0;
    if (frames[depth].location < 0) continue;
    succeeds(jvmti->GetMaxLocals(frames[depth].method, &slots));
    jni->PushLocalFrame(2 * slots);
    for (jint slot = 0; slot < slots; ++slot) {
      if (below(slots) < kSample) read(jni, {thread, depth, slot, writesBack});
    }
    jni->PopLocalFrame(nullptr);
  }
}

// Each of these is turned on now and then, and turns itself off again.
constexpr std::array kTracedEvents = {JVMTI_EVENT_SINGLE_STEP,     JVMTI_EVENT_METHOD_ENTRY,
                                      JVMTI_EVENT_METHOD_EXIT,     JVMTI_EVENT_EXCEPTION,
                                      JVMTI_EVENT_EXCEPTION_CATCH, JVMTI_EVENT_FRAME_POP};

template <int kNumber>
constexpr auto kOnTracedEvent =
    [](jvmtiEnv* /*jvmti*/, JNIEnv* jni, jthread thread, auto... /*details*/) {
      constexpr auto kEvent = static_cast<jvmtiEvent>(kNumber);
      if (!oneIn(kEvent == JVMTI_EVENT_SINGLE_STEP ? 200 : 8)) return;
      succeeds(jvmti->SetEventNotificationMode(JVMTI_DISABLE, kEvent, thread));
      if (oneIn(2)) readLocals(jni, thread);
    };

void traceAnyEvent(bool isThreadStill) {
  const jvmtiEvent event = kTracedEvents[below(kTracedEvents.size())];
  succeeds(jvmti->SetEventNotificationMode(JVMTI_ENABLE, event, programThread));
  if (event != JVMTI_EVENT_FRAME_POP || !isThreadStill) return;
  succeeds(jvmti->NotifyFramePop(programThread, static_cast<jint>(below(3))),
           {JVMTI_ERROR_DUPLICATE, JVMTI_ERROR_OPAQUE_FRAME, JVMTI_ERROR_NO_MORE_FRAMES});
}

// Verifying a class may need its loader's lock.
bool locksClassLoader(JNIEnv* jni, jthread thread) {
  jint count = 0;
  jobject* monitors = nullptr;
  succeeds(jvmti->GetOwnedMonitorInfo(thread, &count, &monitors));
  return std::ranges::any_of(take(monitors, count), [&](jobject monitor) {
    return jni->IsInstanceOf(monitor, classLoader) == JNI_TRUE;
  });
}

// What the program's thread is while the agent acts.
enum class Target : uint8_t { kCaller, kSuspended, kRunning };

void meddle(JNIEnv* jni, Target target) {
  const std::shared_ptr<Subject> subject = anySubject();
  if (subject == nullptr) return;
  const ClassFile file = oneIn(4) ? anyVersion(jni, *subject) : ClassFile();
  const bool suspends = target == Target::kSuspended;
  const bool canRead = target != Target::kRunning;
  if (suspends) {
    succeeds(jvmti->SuspendThread(programThread));
    ++suspensions;
  }
  if (canRead && oneIn(2)) readLocals(jni, programThread);
  if (!file.empty() && !(suspends && locksClassLoader(jni, programThread)))
    redefine(*subject, file);
  if (oneIn(3)) setAnyBreakpoint(subject);
  if (oneIn(6)) traceAnyEvent(canRead);
  if (oneIn(8)) clearAllBreakpointsBut(0);
  if (canRead && oneIn(4)) readLocals(jni, programThread);
  if (suspends) succeeds(jvmti->ResumeThread(programThread));
}

void JNICALL runOwnThread(jvmtiEnv* /*jvmti*/, JNIEnv* jni, void* /*argument*/) {
  while (true) {
    std::this_thread::sleep_for(std::chrono::microseconds(below(2000 * calm)));
    const std::scoped_lock lock(ownThreadActs);
    if (isEnding) return;
    jni->PushLocalFrame(64);
    meddle(jni, oneIn(3) ? Target::kRunning : Target::kSuspended);
    jni->PopLocalFrame(nullptr);
  }
}

// Two breakpoints in Probe let the agent act at seeded moments, and on top of compiled frames:
// one counts the rounds, and in some of those the other acts at a call from deep in the program.
class ProbeBreakpoints {
 public:
  void begin(JNIEnv* jni) {
    constexpr std::array<std::array<const char*, 2>, 5> kCallees = {
        {{"opaque", "(I)I"},
         {"see", "(I)V"},
         {"see", "(J)V"},
         {"isWild", "()Z"},
         {"caught", "(Ljava/lang/Throwable;)V"}}};
    if (nextRound_ == nullptr) {
      nextRound_ = jni->GetStaticMethodID(probe, "nextRound", "()Z");
      succeeds(jvmti->SetBreakpoint(nextRound_, 0));
    }
    clearCallee();
    const auto [name, descriptor] = kCallees[below(kCallees.size())];
    callee_ = jni->GetStaticMethodID(probe, name, descriptor);
    succeeds(jvmti->SetBreakpoint(callee_, 0));
    calls_ = rounds_ = 0;
  }

  // False if the breakpoint is not one of the two.
  bool handle(JNIEnv* jni, jmethodID method) {
    constexpr size_t kMostCalls = 50'000;
    constexpr size_t kUsualRounds = 500;
    if (method == nextRound_) {
      if (!oneIn(8 * calm * (1 + (++rounds_ / kUsualRounds)))) return true;
      if (callee_ == nullptr || oneIn(4)) meddle(jni, Target::kCaller);
      actingCall_ = calls_ + 1 + below(1 + (calls_ / rounds_));
      return true;
    }
    if (method != callee_) return false;
    if (++calls_ == actingCall_) meddle(jni, Target::kCaller);
    if (calls_ == kMostCalls) clearCallee();
    return true;
  }

 private:
  void clearCallee() {
    if (callee_ != nullptr) succeeds(jvmti->ClearBreakpoint(std::exchange(callee_, nullptr), 0));
  }

  jmethodID nextRound_ = nullptr;
  jmethodID callee_ = nullptr;
  size_t rounds_ = 0;
  size_t calls_ = 0;
  size_t actingCall_ = 0;
};

ProbeBreakpoints probeBreakpoints;

void JNICALL onBreakpoint(jvmtiEnv* /*jvmti*/, JNIEnv* jni, jthread /*thread*/, jmethodID method,
                          jlocation location) {
  if (probeBreakpoints.handle(jni, method)) return;
  ++breakpointHits;
  if (!oneIn(8)) return;
  clear({method, location, nullptr});
  if (oneIn(2)) meddle(jni, Target::kCaller);
}

void JNICALL onClassFile(jvmtiEnv* /*jvmti*/, JNIEnv* /*jni*/, jclass redefined, jobject /*loader*/,
                         const char* name, jobject /*domain*/, jint size,
                         const unsigned char* bytes, jint* newSize, unsigned char** newBytes) {
  if (name == nullptr || !std::string_view(name).starts_with("seed")) return;
  if (redefined == nullptr) {
    const std::scoped_lock lock(shared.mutex);
    shared.loading["L" + std::string(name) + ";"].assign(bytes, bytes + size);
  } else if (retransformedFile != nullptr) {
    *newSize = static_cast<jint>(retransformedFile->size());
    succeeds(jvmti->Allocate(*newSize, newBytes));
    std::ranges::copy(*retransformedFile, *newBytes);
  }
}

// Forgets the last program, so that its classes can be unloaded.
void beginProgram(JNIEnv* jni, const std::string& package) {
  std::vector<std::shared_ptr<Subject>> former;
  {
    const std::scoped_lock lock(shared.mutex);
    shared.program = package;
    former.swap(shared.subjects);
  }
  clearAllBreakpointsBut(0);
  choices.seed(std::hash<std::string>()(package));
  calm = 1U << below(5);
  probeBreakpoints.begin(jni);
}

void JNICALL onClassPrepared(jvmtiEnv* /*jvmti*/, JNIEnv* jni, jthread /*thread*/, jclass type) {
  const std::string signature = signatureOf(type);
  if (!signature.starts_with("Lseed")) return;
  const std::string package = signature.substr(0, signature.find('/') + 1);
  if (signature == package + "Main;") beginProgram(jni, package);
  const auto subject = std::make_shared<Subject>();
  subject->type = static_cast<jclass>(jni->NewGlobalRef(type));
  const std::scoped_lock lock(shared.mutex);
  auto file = shared.loading.extract(signature);
  if (file.empty() || package != shared.program) return;  // a lambda's class has no file
  subject->versions[0] = std::move(file.mapped());
  shared.subjects.push_back(subject);
}

void JNICALL onStart(jvmtiEnv* /*jvmti*/, JNIEnv* jni, jthread thread) {
  const auto keep = [&](const char* name) {
    return static_cast<jclass>(jni->NewGlobalRef(jni->FindClass(name)));
  };
  programThread = jni->NewGlobalRef(thread);
  variants = keep("fuzz/Variants");
  probe = keep("fuzz/Probe");
  classLoader = keep("java/lang/ClassLoader");
  enable(JVMTI_EVENT_CLASS_FILE_LOAD_HOOK);
  enable(JVMTI_EVENT_CLASS_PREPARE);
  enable(JVMTI_EVENT_BREAKPOINT);
  enable(JVMTI_EVENT_THREAD_END);
  jclass threadClass = jni->FindClass("java/lang/Thread");
  jthread own = jni->NewObject(threadClass, jni->GetMethodID(threadClass, "<init>", "()V"));
  succeeds(jvmti->RunAgentThread(own, runOwnThread, nullptr, JVMTI_THREAD_NORM_PRIORITY));
}

void stopOwnThread() {
  isEnding = true;
  const std::scoped_lock lock(ownThreadActs);
}

void JNICALL onThreadEnd(jvmtiEnv* /*jvmti*/, JNIEnv* jni, jthread thread) {
  if (jni->IsSameObject(thread, programThread) == JNI_TRUE) stopOwnThread();
}

void JNICALL onEnd(jvmtiEnv* /*jvmti*/, JNIEnv* /*jni*/) {
  stopOwnThread();
  // NOLINTNEXTLINE(modernize-use-std-print): that is C++23
  std::printf("%ld redefinitions, %ld breakpoints hit, %ld suspensions, %ld locals read\n",
              redefinitions.load(), breakpointHits.load(), suspensions.load(), localsRead.load());
  std::fflush(stdout);
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" JNIEXPORT jint Agent_OnLoad(JavaVM* given, char* /*options*/, void* /*reserved*/) {
  connect(given);
  jvmtiCapabilities capabilities{};
  capabilities.can_access_local_variables = 1;
  capabilities.can_generate_breakpoint_events = 1;
  capabilities.can_generate_exception_events = 1;
  capabilities.can_generate_frame_pop_events = 1;
  capabilities.can_generate_method_entry_events = 1;
  capabilities.can_generate_method_exit_events = 1;
  capabilities.can_generate_single_step_events = 1;
  capabilities.can_get_owned_monitor_info = 1;
  capabilities.can_redefine_classes = 1;
  capabilities.can_retransform_classes = 1;
  capabilities.can_suspend = 1;
  succeeds(jvmti->AddCapabilities(&capabilities));
  jvmtiEventCallbacks callbacks{};
  callbacks.VMInit = onStart;
  callbacks.VMDeath = onEnd;
  callbacks.ThreadEnd = onThreadEnd;
  callbacks.ClassFileLoadHook = onClassFile;
  callbacks.ClassPrepare = onClassPrepared;
  callbacks.Breakpoint = onBreakpoint;
  callbacks.SingleStep = kOnTracedEvent<JVMTI_EVENT_SINGLE_STEP>;
  callbacks.MethodEntry = kOnTracedEvent<JVMTI_EVENT_METHOD_ENTRY>;
  callbacks.MethodExit = kOnTracedEvent<JVMTI_EVENT_METHOD_EXIT>;
  callbacks.Exception = kOnTracedEvent<JVMTI_EVENT_EXCEPTION>;
  callbacks.ExceptionCatch = kOnTracedEvent<JVMTI_EVENT_EXCEPTION_CATCH>;
  callbacks.FramePop = kOnTracedEvent<JVMTI_EVENT_FRAME_POP>;
  succeeds(jvmti->SetEventCallbacks(&callbacks, sizeof callbacks));
  enable(JVMTI_EVENT_VM_INIT);
  enable(JVMTI_EVENT_VM_DEATH);
  return JNI_OK;
}

}  // namespace breve::test
