#include "runtime/flight/samples.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <random>

#include "runtime/flight/thread_buffers.h"
#include "vm/base/events.h"
#include "vm/base/system_calls.h"
#include "vm/threads/futex.h"
#include "vm/threads/safepoint.h"

namespace breve::runtime::flight {
namespace {

using namespace std::chrono_literals;

// Programs cannot use this signal on HotSpot either. SIGPROF is left to profilers.
constexpr int kSignal = SIGUSR2;
constexpr size_t kThreadsAtOnce = 5;
// A thread that has not answered by then is waiting for a processor. Until then, the world cannot
// stop.
constexpr auto kPatience = 2ms;

struct Request {
  enum State : uint32_t { kIdle, kAsked, kWalking, kAnswered };

  std::atomic<uint32_t> state = kIdle;
  std::atomic<int32_t> systemId = 0;
  Object* javaThread = nullptr;
  std::chrono::nanoseconds time{};
  std::vector<SampledFrame> frames;
  size_t depth = 0;
};

constinit std::array<Request, kThreadsAtOnce>* requests = nullptr;
constinit struct sigaction formerAction{};

void answer(Request& request, const Thread& thread, const void* context) {
  uint32_t asked = Request::kAsked;
  if (!request.state.compare_exchange_strong(asked, Request::kWalking)) return;
  const bool runsJava = request.systemId == thread.systemId() && !thread.isInSafeRegion();
  request.javaThread = runsJava ? thread.currentThread : nullptr;
  request.time = uptime();
  request.depth = runsJava ? walkInterruptedStack(thread, context, request.frames) : 0;
  request.state = Request::kAnswered;
  futexWakeAll(request.state);
}

void onSignal(int number, siginfo_t* details, void* context) {
  if (details->si_code != SI_TKILL || details->si_pid != getpid()) {
    if ((formerAction.sa_flags & SA_SIGINFO) != 0)
      formerAction.sa_sigaction(number, details, context);
    return;
  }
  const Thread* thread = Thread::current();
  if (thread == nullptr) return;
  const int error = errno;
  for (Request& request : *requests) {
    if (request.systemId == thread->systemId()) answer(request, *thread, context);
  }
  errno = error;
}

void handleSignal() {
  requests = new std::array<Request, kThreadsAtOnce>;
  struct sigaction action{};
  action.sa_sigaction = onSignal;
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  mustSucceed(sigaction(kSignal, &action, &formerAction), "sigaction");
}

// The kernel's ids of at most `count` of the threads that qualify, each as likely as any other.
std::vector<int32_t> chooseThreads(Thread& thread, size_t count, bool (*qualifies)(const Thread&)) {
  static std::minstd_rand random(thread.hashState);
  std::vector<int32_t> all;
  const Handshake listing(thread, [&](const Thread& other) {
    if (&other != &thread && qualifies(other)) all.push_back(other.systemId());
    return false;
  });
  std::vector<int32_t> chosen;
  std::ranges::sample(all, std::back_inserter(chosen), static_cast<ptrdiff_t>(count), random);
  return chosen;
}

bool awaitAnswer(Request& request, Deadline deadline) {
  for (uint32_t state = request.state; state != Request::kAnswered; state = request.state) {
    // A walk that has begun is awaited, since it reads what a safepoint could free.
    if (futexWait(request.state, state, state == Request::kAsked ? deadline : Deadline())) continue;
    if (request.state.compare_exchange_strong(state, Request::kIdle)) return false;
  }
  request.state = Request::kIdle;
  return true;
}

void record(const Type& event, std::chrono::nanoseconds time, Object* javaThread,
            const StackTrace& stack) {
  if (javaThread == nullptr || stack.frames.empty()) return;
  const LockedJournal journal;
  if (isExcluded(journal, javaThread)) return;
  journal->addEvent(event, {{"startTime", time},
                            {"sampledThread", javaThread},
                            {"stackTrace", &stack},
                            {"state", "STATE_RUNNABLE"}});
}

}  // namespace

void sampleRunningThreads(Thread& thread, const Type& event) {
  if (requests == nullptr) handleSignal();
  const std::vector<int32_t> chosen = chooseThreads(
      thread, kThreadsAtOnce, [](const Thread& other) { return !other.isInSafeRegion(); });
  const std::span asked = std::span(*requests).first(chosen.size());
  for (Request& request : asked) request.frames.resize(stackDepth() + 1);
  // Until the answers are recorded, no object moves and no code or class is freed.
  const NoSafepoint noSafepoint;
  for (size_t i = 0; i < chosen.size(); ++i) {
    asked[i].systemId = chosen[i];
    asked[i].state = Request::kAsked;
    tgkill(getpid(), chosen[i], kSignal);
  }
  const Deadline deadline = deadlineAfter(kPatience);
  for (Request& request : asked) {
    if (!awaitAnswer(request, deadline)) request.depth = 0;
  }
  for (const Request& request : asked) {
    record(event, request.time, request.javaThread,
           stackOf(std::span(request.frames).first(request.depth)));
  }
}

void sampleNativeCall(Thread& thread, const Type& event) {
  const std::vector<int32_t> chosen =
      chooseThreads(thread, 1, [](const Thread& other) { return other.isInNativeCode(); });
  if (chosen.empty()) return;
  const Handshake handshake(thread,
                            [&](const Thread& other) { return other.systemId() == chosen[0]; });
  for (const Thread* other : handshake.threads()) {
    const StackTrace stack = stackOf(*other);
    if (!stack.frames.empty() && stack.frames[0].type == FrameType::kNative)
      record(event, uptime(), other->currentThread, stack);
  }
}

}  // namespace breve::runtime::flight
