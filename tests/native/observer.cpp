// A JVMTI agent with the native methods of tests/service/Observing.java.
#include <dlfcn.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstring>
#include <ctime>
#include <mutex>
#include <set>

#include "tests/native/agent_support.h"

namespace breve::test {
namespace {

// What AsyncGetCallTrace fills in, as profilers declare it.
struct CallFrame {
  jint bci;
  jmethodID method;
};

struct CallTrace {
  JNIEnv* jni;
  jint frameCount;
  CallFrame* frames;
};

struct Sample {
  CallTrace trace;
  std::array<CallFrame, 32> frames;
};

void (*getCallTrace)(CallTrace*, jint depth, void* context) = nullptr;
JNIEnv* sampledJni = nullptr;
timer_t timer;
std::array<Sample, 256> samples;
std::atomic<size_t> sampleCount = 0;

void takeSample(int /*signal*/, siginfo_t* /*info*/, void* context) {
  if (sampleCount == samples.size()) return;
  Sample& sample = samples[sampleCount];
  sample.trace = {sampledJni, 0, sample.frames.data()};
  getCallTrace(&sample.trace, sample.frames.size(), context);
  ++sampleCount;
}

template <typename Frame>
jstring namesOf(JNIEnv* jni, const Frame* frames, jint count) {
  std::string names;
  for (jint i = 0; i < count; ++i) names += (i == 0 ? "" : " ") + nameOf(frames[i].method);
  return jni->NewStringUTF(names.c_str());
}

std::atomic<jlong> freedTags = 0;
std::atomic<jint> breakpointHits = 0;

// JDK 17's jvmti.h lacks these.
constexpr int kVirtualThreadStart = 87;
constexpr int kVirtualThreadEnd = 88;
constexpr size_t kVirtualThreadsCapability = 44;

struct Callbacks : jvmtiEventCallbacks {
  jvmtiEventThreadStart virtualThreadStart;
  jvmtiEventThreadEnd virtualThreadEnd;
};

std::mutex eventsMutex;
std::string events;

void noteEvent(JNIEnv* jni, jthread thread, const std::string& name) {
  jthread current = nullptr;
  succeeds(jvmti->GetCurrentThread(&current));
  const bool isCurrent = jni->IsSameObject(thread, current) == JNI_TRUE;
  const std::scoped_lock lock(eventsMutex);
  events += name + (isCurrent ? " " : " of another thread ");
}

}  // namespace

extern "C" {

// NOLINTNEXTLINE(readability-identifier-naming)
JNIEXPORT jint Agent_OnLoad(JavaVM* given, char* testCase, void* /*reserved*/) {
  connect(given);
  jvmtiCapabilities capabilities{};
  capabilities.can_tag_objects = 1;
  capabilities.can_generate_object_free_events = 1;
  // This one changes how all code is compiled.
  if (std::string_view(testCase) == "wideInstructions")
    capabilities.can_generate_breakpoint_events = 1;
  succeeds(jvmti->AddCapabilities(&capabilities));
  Callbacks callbacks{};
  callbacks.Breakpoint = [](auto... /*where*/) { ++breakpointHits; };
  callbacks.ObjectFree = [](jvmtiEnv* /*jvmti*/, jlong tag) { freedTags += tag; };
  callbacks.virtualThreadStart = [](jvmtiEnv* /*jvmti*/, JNIEnv* jni, jthread thread) {
    noteEvent(jni, thread, "start");
  };
  callbacks.virtualThreadEnd = [](jvmtiEnv* /*jvmti*/, JNIEnv* jni, jthread thread) {
    noteEvent(jni, thread, "end");
  };
  succeeds(jvmti->SetEventCallbacks(&callbacks, sizeof callbacks));
  enable(JVMTI_EVENT_OBJECT_FREE);
  return JNI_OK;
}

JNIEXPORT void Java_Observing_startSampling(JNIEnv* jni, jclass /*self*/) {
  getCallTrace = reinterpret_cast<decltype(getCallTrace)>(dlsym(RTLD_DEFAULT, "AsyncGetCallTrace"));
  sampledJni = jni;
  struct sigaction action = {};
  action.sa_sigaction = takeSample;
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  sigevent event = {};
  event.sigev_notify = SIGEV_THREAD_ID;
  event.sigev_signo = SIGPROF;
  event._sigev_un._tid = gettid();
  const itimerspec interval = {{0, 1'000'000}, {0, 1'000'000}};
  if (getCallTrace == nullptr || sigaction(SIGPROF, &action, nullptr) != 0 ||
      timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer) != 0 ||
      timer_settime(timer, 0, &interval, nullptr) != 0)
    fail("no sampling: error", errno, __LINE__);
}

JNIEXPORT jint Java_Observing_sampleCount(JNIEnv* /*jni*/, jclass /*self*/) {
  return static_cast<jint>(sampleCount);
}

JNIEXPORT jobjectArray Java_Observing_stopSampling(JNIEnv* jni, jclass /*self*/) {
  timer_delete(timer);
  const auto count = static_cast<jsize>(sampleCount);
  jni->EnsureLocalCapacity(count);
  jobjectArray stacks = jni->NewObjectArray(count, jni->FindClass("java/lang/String"), nullptr);
  for (jsize i = 0; i < count; ++i) {
    const CallTrace& trace = samples[i].trace;
    jni->SetObjectArrayElement(stacks, i, namesOf(jni, trace.frames, trace.frameCount));
  }
  return stacks;
}

JNIEXPORT void Java_Observing_setTag(JNIEnv* /*jni*/, jclass /*self*/, jobject object, jlong tag) {
  succeeds(jvmti->SetTag(object, tag));
}

JNIEXPORT jlong Java_Observing_getTag(JNIEnv* /*jni*/, jclass /*self*/, jobject object) {
  jlong tag = 0;
  succeeds(jvmti->GetTag(object, &tag));
  return tag;
}

JNIEXPORT jobjectArray Java_Observing_objectsWithTag(JNIEnv* jni, jclass /*self*/, jlong tag) {
  jint count = 0;
  jobject* found = nullptr;
  succeeds(jvmti->GetObjectsWithTags(1, &tag, &count, &found, nullptr));
  jobjectArray objects = jni->NewObjectArray(count, jni->FindClass("java/lang/Object"), nullptr);
  jsize next = 0;
  for (jobject object : take(found, count)) jni->SetObjectArrayElement(objects, next++, object);
  return objects;
}

JNIEXPORT jint Java_Observing_tagInstances(JNIEnv* /*jni*/, jclass /*self*/, jclass type,
                                           jlong tag) {
  struct Tagging {
    jlong tag;
    jint count;
  } tagging{tag, 0};
  jvmtiHeapCallbacks callbacks{};
  callbacks.heap_iteration_callback = [](jlong /*classTag*/, jlong /*size*/, jlong* own,
                                         jint /*length*/, void* data) -> jint {
    *own = static_cast<Tagging*>(data)->tag;
    ++static_cast<Tagging*>(data)->count;
    return JVMTI_VISIT_OBJECTS;
  };
  succeeds(jvmti->IterateThroughHeap(0, type, &callbacks, &tagging));
  return tagging.count;
}

JNIEXPORT jstring Java_Observing_referencesFrom(JNIEnv* jni, jclass /*self*/, jobject root) {
  using References = std::multiset<std::pair<jlong, jlong>>;
  References references;
  jvmtiHeapCallbacks callbacks{};
  callbacks.heap_reference_callback = [](jvmtiHeapReferenceKind kind,
                                         const jvmtiHeapReferenceInfo* /*info*/, jlong /*classTag*/,
                                         jlong /*referrerClassTag*/, jlong /*size*/, jlong* tag,
                                         jlong* referrerTag, jint /*length*/, void* data) -> jint {
    if (kind != JVMTI_HEAP_REFERENCE_FIELD && kind != JVMTI_HEAP_REFERENCE_ARRAY_ELEMENT) return 0;
    static_cast<References*>(data)->emplace(*referrerTag, *tag);
    return JVMTI_VISIT_OBJECTS;
  };
  succeeds(jvmti->FollowReferences(0, nullptr, root, &callbacks, &references));
  std::string text;
  for (const auto& [from, to] : references)
    text += std::to_string(from) + ">" + std::to_string(to) + " ";
  return jni->NewStringUTF(text.c_str());
}

JNIEXPORT jlong Java_Observing_freedTags(JNIEnv* /*jni*/, jclass /*self*/) { return freedTags; }

JNIEXPORT void Java_Observing_setBreakpointIn(JNIEnv* jni, jclass /*self*/, jobject method) {
  enable(JVMTI_EVENT_BREAKPOINT);
  succeeds(jvmti->SetBreakpoint(jni->FromReflectedMethod(method), 0));
}

JNIEXPORT jint Java_Observing_breakpointHits(JNIEnv* /*jni*/, jclass /*self*/) {
  return breakpointHits;
}

JNIEXPORT void Java_Observing_watchVirtualThreads(JNIEnv* /*jni*/, jclass /*self*/) {
  jvmtiCapabilities capabilities{};
  const uint64_t bits = uint64_t{1} << kVirtualThreadsCapability;
  std::memcpy(&capabilities, &bits, sizeof bits);
  succeeds(jvmti->AddCapabilities(&capabilities));
  enable(static_cast<jvmtiEvent>(kVirtualThreadStart));
  enable(static_cast<jvmtiEvent>(kVirtualThreadEnd));
}

JNIEXPORT jstring Java_Observing_virtualThreadEvents(JNIEnv* jni, jclass /*self*/) {
  std::unique_lock lock(eventsMutex);
  const std::string copy = events;
  lock.unlock();
  return jni->NewStringUTF(copy.c_str());
}

JNIEXPORT jstring Java_Observing_stackOf(JNIEnv* jni, jclass /*self*/, jthread thread) {
  std::array<jvmtiFrameInfo, 32> frames{};
  jint count = 0;
  succeeds(jvmti->GetStackTrace(thread, 0, frames.size(), frames.data(), &count));
  return namesOf(jni, frames.data(), count);
}

}  // extern "C"

}  // namespace breve::test
