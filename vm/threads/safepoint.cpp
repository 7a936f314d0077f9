// The list of threads, and the protocol that stops them.
//
// A thread's mode word says whether it is safe and whether a stop is requested. Both sides change
// it atomically, so exactly one of them learns that the thread has yet to stop: the requester then
// counts it, and the thread counts itself off when it next becomes safe.
//
// A thread that is lightly safe has only set a flag, with no fence, and then looked for a request.
// So a requester that is kept waiting has the kernel run a fence on every CPU. After that, each
// thread either shows its flag or will see the request, and whichever side learns of both marks the
// thread as safe in its mode word.
#include "vm/threads/safepoint.h"

#include <linux/membarrier.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

#include "vm/base/fatal.h"
#include "vm/base/mutex.h"
#include "vm/threads/thread.h"

namespace breve {
namespace {

// A running thread reaches a poll within microseconds, which is less than a sleep would cost.
constexpr int kSpinsBeforeSleep = 200;

// Guards newestThread, stopping and endedThreads. A thread may join the list at any time, at its
// head, but leaves it only while some thread is running. So a StoppedWorld can walk the list
// without the mutex.
constinit Mutex<LockRank::kThreadList> listMutex;
constinit Thread* newestThread = nullptr;
constinit bool stopping = false;
// Threads that have ended, kept until nobody can still hold a result of threadOf.
constinit Thread* endedThreads = nullptr;

constinit std::atomic<const Thread*> lastRunning = nullptr;

constinit std::atomic<uint32_t> stillRunning = 0;
constinit std::atomic<uint32_t> resumptions = 0;

// Requesters are served in order, or one that collects in a loop would starve the others.
constinit std::atomic<uint32_t> nextTicket = 0;
constinit std::atomic<uint32_t> servedTicket = 0;

void awaitTurn(Thread& requester) {
  const uint32_t ticket = nextTicket.fetch_add(1);
  if (servedTicket.load() == ticket) return;
  const DeferredSuspension deferred(requester);
  const SafeRegion safe(requester);
  for (uint32_t served = 0; (served = servedTicket.load()) != ticket;) {
    futexWait(servedTicket, served);
  }
}

void passTurn() {
  if (servedTicket.fetch_add(1) + 1 != nextTicket.load()) futexWakeAll(servedTicket);
}

bool membarrier(int command) { return syscall(SYS_membarrier, command, 0, 0) == 0; }

}  // namespace

void Thread::enlist() {
  const std::lock_guard lock(listMutex);
  if (stopping) mode_.fetch_or(kStopRequested);
  next_ = std::exchange(newestThread, this);
  if (next_ != nullptr) next_->previous_ = this;
}

void Thread::delist() {
  const std::lock_guard lock(listMutex);
  (previous_ != nullptr ? previous_->next_ : newestThread) = next_;
  if (next_ != nullptr) next_->previous_ = previous_;
  next_ = std::exchange(endedThreads, this);
  if (!isInSafeRegion()) markSafe();
}

void Thread::reportStopped() {
  if (stillRunning.fetch_sub(1) == 1) futexWakeAll(stillRunning);
}

void Thread::allowLightRegions() {
  allowsLightRegions_ = membarrier(MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED);
}

void Thread::markSafeOnce() {
  if (mode_.fetch_or(kSafe) == kStopRequested) reportStopped();
}

void Thread::markRunning() {
  outwaitStop();
  if (mustRest()) [[unlikely]] {
    rest();
  }
}

void Thread::rest() {
  const int nativeError = errno;
  do {
    markSafe();
    wakeups.await(Wakeups::kResumed, {});
    outwaitStop();
  } while (mustRest());
  frames = Frames::kChanging;
  errno = nativeError;
}

void Thread::outwaitStop() {
  uint32_t expected = kSafe;
  if (mode_.compare_exchange_strong(expected, 0, std::memory_order_acquire)) return;
  markSafeOnce();
  awaitResumption();
}

void Thread::requestStop() {
  if ((mode_.fetch_or(kStopRequested) & kSafe) != 0) return;
  stillRunning.fetch_add(1);  // may follow the thread's decrement; nobody waits for zero yet
  stackLimit.store(kPollRequested);
}

void Thread::requestPolls() {
  const std::lock_guard lock(listMutex);
  for (Thread* thread = newestThread; thread != nullptr; thread = thread->next_) {
    if (thread != current_ && !thread->isInSafeRegion()) thread->stackLimit.store(kPollRequested);
  }
}

void Thread::awaitAllStopped() {
  for (int i = 0; i < kSpinsBeforeSleep && stillRunning.load() != 0; ++i) relaxProcessor();
  if (allowsLightRegions_ && stillRunning.load() != 0) {
    if (!membarrier(MEMBARRIER_CMD_PRIVATE_EXPEDITED))
      fatal("the kernel refuses membarrier, which it allowed at the start");
    const std::lock_guard lock(listMutex);
    for (Thread* thread = newestThread; thread != nullptr; thread = thread->next_) {
      if ((thread->mode_.load() & kStopRequested) != 0 && thread->isLightlySafe_.load())
        thread->markSafeOnce();
    }
  }
  for (uint32_t running = 0; (running = stillRunning.load()) != 0;) {
    futexWait(stillRunning, running);
  }
}

// The thread that resumes the world also marks this one as running. The next stop must then wait
// for this thread, so it makes progress even if stops follow without a gap.
void Thread::awaitResumption() {
  uint32_t mode = mode_.load();
  while (!mode_.compare_exchange_weak(mode, mode == kSafe ? 0 : mode | kAwaitsResumption)) {
  }
  const int nativeError = errno;  // native code may read it after a JNI call
  for (;;) {
    const uint32_t seen = resumptions.load();
    if (!isInSafeRegion()) break;
    futexWait(resumptions, seen);
  }
  errno = nativeError;
}

Thread* StoppedWorld::stopOthers(Thread& requester, std::chrono::nanoseconds& timeToStop) {
  requester.assertMayReachSafepoint();
  if (&requester == lastRunning) {
    const std::lock_guard lock(listMutex);
    return newestThread;
  }
  awaitTurn(requester);
  const auto requested = std::chrono::steady_clock::now();
  std::unique_lock lock(listMutex);
  stopping = true;
  for (Thread* thread = newestThread; thread != nullptr; thread = thread->next_) {
    if (thread != &requester) thread->requestStop();
  }
  lock.unlock();
  Thread::awaitAllStopped();
  timeToStop = std::chrono::steady_clock::now() - requested;
  lock.lock();
  while (endedThreads != nullptr) delete std::exchange(endedThreads, endedThreads->next_);
  return newestThread;
}

StoppedWorld::StoppedWorld(Thread& requester) : newest_(stopOthers(requester, timeToStop_)) {
  ++count_;
}

StoppedWorld::~StoppedWorld() { Thread::resumeAll(); }

std::vector<Thread*> Handshake::stop(Thread& requester, FunctionRef<bool(const Thread&)> isChosen) {
  requester.assertMayReachSafepoint();
  const bool areAllStopped = &requester == lastRunning;
  if (!areAllStopped) awaitTurn(requester);
  std::vector<Thread*> chosen;
  try {
    const std::lock_guard lock(listMutex);
    for (Thread* thread = newestThread; thread != nullptr; thread = thread->next_) {
      if (isChosen(*thread)) chosen.push_back(thread);
    }
    for (Thread* thread : chosen) {
      if (thread != &requester && !areAllStopped) thread->requestStop();
    }
  } catch (const std::bad_alloc&) {
    Thread::resumeAll();
    throw;
  }
  Thread::awaitAllStopped();
  return chosen;
}

Handshake::Handshake(Thread& requester, FunctionRef<bool(const Thread&)> isChosen)
    : threads_(stop(requester, isChosen)) {}

Handshake::~Handshake() { Thread::resumeAll(); }

void Thread::resumeAll() {
  if (lastRunning != nullptr) return;
  bool anyWaits = false;
  {
    const std::lock_guard lock(listMutex);
    stopping = false;
    for (Thread* thread = newestThread; thread != nullptr; thread = thread->next_) {
      if ((thread->mode_.load() & kStopRequested) == 0) continue;
      if ((thread->mode_.fetch_and(~kStopRequested) & kAwaitsResumption) != 0) {
        thread->mode_.store(0);
        anyWaits = true;
      }
    }
  }
  resumptions.fetch_add(1);
  if (anyWaits) futexWakeAll(resumptions);
  passTurn();
}

void StoppedWorld::forEachThread(FunctionRef<void(Thread&)> visit) const {
  for (Thread* thread = newest_; thread != nullptr; thread = thread->next_) visit(*thread);
}

void StoppedWorld::stopForGood(Thread& requester) {
  std::chrono::nanoseconds timeToStop{};
  stopOthers(requester, timeToStop);
  lastRunning = &requester;
}

const Thread* StoppedWorld::lastRunningThread() { return lastRunning; }

}  // namespace breve
