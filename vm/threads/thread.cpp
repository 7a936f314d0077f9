#include "vm/threads/thread.h"

#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <memory>
#include <tuple>
#include <utility>

#include "vm/base/address_space.h"
#include "vm/base/events.h"
#include "vm/base/settings.h"
#include "vm/base/system_calls.h"
#include "vm/execution/frames.h"
#include "vm/heap/heap.h"
#include "vm/library/continuation_names.h"
#include "vm/library/exceptions.h"
#include "vm/threads/monitor.h"
#include "vm/threads/safepoint.h"
#include "vm/threads/volatile_field.h"

namespace breve {
namespace {

constexpr size_t kDefaultJavaStack = 1 * kMiB;
// A stack's size is chosen with HotSpot's frames in mind, which are about half as large as these.
constexpr size_t kStackScale = 2;
constexpr size_t kSmallestJavaStack = 64 * kKiB;
constexpr size_t kLargestJavaStack = 1 * kGiB;
// Native stack beyond the limit: JNI code, class loading, collections and C++ unwinding run there.
constexpr size_t kHeldBackStack = 128 * kKiB;
// Beyond the limit too, so that an overflow never leaves a lock of java.util.concurrent half
// changed (JEP 270). The native stack's share is part of what is held back.
constexpr size_t kReservedStack = 32 * kKiB;
constexpr size_t kDeepestReservedCall = 32;
constexpr size_t kFirstLockStackSize = 16;

// Bound threads that are not daemons.
constinit std::atomic<uint32_t> nonDaemonCount = 0;

size_t javaStackSizeFor(size_t requested) {
  if (requested == 0) requested = Thread::defaultStackSize();
  const size_t scaled = std::min(requested, kLargestJavaStack / kStackScale) * kStackScale;
  return std::max(scaled, kSmallestJavaStack) & ~(pageSize() - 1);
}

// The part of a thread's stack that Java code may use.
std::span<std::byte> usablePart(const NativeStack& stack) {
  const size_t size = stack.memory.size();
  // An embedder's thread can be small, and an unlimited primordial stack is absurdly large.
  const size_t usable = std::min(size - std::min(kHeldBackStack, size * 2 / 3), kLargestJavaStack);
  return stack.memory.last(usable);
}

bool startDetached(size_t stackSize, void* (*main)(void*), void* argument) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  pthread_t started{};
  const bool isStarted = pthread_attr_setstacksize(&attributes, stackSize) == 0 &&
                         pthread_create(&started, &attributes, main, argument) == 0;
  pthread_attr_destroy(&attributes);
  return isStarted;
}

[[noreturn]] void throwCannotStart(Thread& parent) {
  raise(
      parent, library::outOfMemoryError,
      "unable to create native thread: possibly out of memory or process/resource limits reached");
}

// Distinct and never zero, as the generator of identity hashes needs.
uint32_t nextHashSeed() {
  constexpr uint32_t kGoldenRatio = 0x9e3779b9;
  static constinit std::atomic<uint32_t> count = 0;
  return (count.fetch_add(2, std::memory_order_relaxed) + 1) * kGoldenRatio;
}

std::chrono::nanoseconds timeOn(clockid_t clock) {
  timespec time{};
  if (clock_gettime(clock, &time) != 0) return {};
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

void countStart(bool daemon) {
  ++threadCounts.started;
  if (daemon) ++threadCounts.daemons;
  const uint32_t live = ++threadCounts.live;
  uint32_t peak = threadCounts.peak;
  while (peak < live && !threadCounts.peak.compare_exchange_weak(peak, live)) {
  }
}

bool isWaiting(ThreadStatus status) {
  constexpr int32_t kWaitingBit = 0x80;  // in sleeping, waiting and parked alike
  return (static_cast<int32_t>(status) & kWaitingBit) != 0;
}

}  // namespace

void ThreadActivity::settle(std::chrono::nanoseconds now) {
  if (since.count() != 0) (isWaiting(status) ? waitedTime : blockedTime) += now - since;
  since = {};
}

Thread::Thread(size_t javaStackSize) : lockStack_(kFirstLockStackSize) {
  const size_t size = OverflowGuard::kSignalStackSize + javaStackSize + kReservedStack;
  void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  stacks_ = {static_cast<std::byte*>(memory), size};
  slotsBegin = reinterpret_cast<Slot*>(stacks_.data() + OverflowGuard::kSignalStackSize);
  const size_t slotCount = javaStackSize / sizeof(Slot);
  slotsEnd = slotsBegin + slotCount;
  lockTop = lockStack_.data() + 1;
  lockEnd = lockStack_.data() + lockStack_.size();
  hashState = nextHashSeed();
  enlist();
}

void Thread::beginOn(const NativeStack& stack) {
  current_ = this;
  overflowGuard_.raise(stack, stacks_.first(OverflowGuard::kSignalStackSize));
  signalMask_.unblockVmSignals();
  mustSucceed(pthread_getcpuclockid(pthread_self(), &cpuClock_), "pthread_getcpuclockid");
  systemId_.store(gettid(), std::memory_order_release);
  realStackLimit_ = reinterpret_cast<uintptr_t>(usablePart(stack).data());
  uintptr_t unset = 0;  // unless sendException has already asked for a poll
  stackLimit.compare_exchange_strong(unset, realStackLimit_);
  leaveSafeRegion();
}

Thread& Thread::attach() {
  const NativeStack stack = NativeStack::ofCallingThread();
  const size_t requested = std::max(usablePart(stack).size() / kStackScale, settings.threadStack);
  auto* thread = new Thread(javaStackSizeFor(requested));
  thread->beginOn(stack);
  return *thread;
}

void Thread::start(Thread& parent, Handle javaThread, size_t stackSize, bool daemon,
                   std::function<void(Thread&)> body) {
  struct Launch {
    std::function<void(Thread&)> body;
    Thread* thread;
  };
  const auto main = [](void* argument) -> void* {
    const std::unique_ptr<Launch> launch(static_cast<Launch*>(argument));
    Thread& thread = *launch->thread;
    thread.beginOn(NativeStack::ofCallingThread());
    guarded(thread, [&] { launch->body(thread); });
    thread.end();
    return nullptr;
  };

  const size_t javaStackSize = javaStackSizeFor(stackSize);
  auto launch = std::make_unique<Launch>(std::move(body));
  try {
    launch->thread = new Thread(javaStackSize);
  } catch (const std::bad_alloc&) {
    throwCannotStart(parent);
  }
  Thread& child = *launch->thread;
  child.bind(javaThread, daemon);
  if (!startDetached(javaStackSize + kHeldBackStack, main, launch.get())) {
    child.unbind(ThreadStatus::kNew);
    child.retire();
    throwCannotStart(parent);
  }
  std::ignore = launch.release();  // the new thread owns it
}

void Thread::bind(Handle javaThread, bool daemon) {
  this->javaThread = currentThread = javaThread.get();
  keepsVmAlive_ = !daemon;
  if (keepsVmAlive_) nonDaemonCount.fetch_add(1);
  countStart(daemon);
  setStatus(ThreadStatus::kRunnable);
  volatileField(library::threadPeer, javaThread.get()).store(reinterpret_cast<int64_t>(this));
}

void Thread::unbind(ThreadStatus status) {
  if (isDaemon()) --threadCounts.daemons;
  --threadCounts.live;
  threadCounts.allocatedByEnded += allocatedBytes();
  setStatus(status);
  volatileField(library::threadPeer, javaThread).store(0);
  javaThread = currentThread = nullptr;
}

void Thread::end() {
  if (javaThread != nullptr) {
    const Rooted ended(*this, javaThread);
    const Synchronized lock(*this, javaThread);
    unbind(ThreadStatus::kTerminated);
    notifyAllOnMonitor(*this, ended.get());
  }
  detach();
}

void Thread::detach() {
  while (!heldLocks().empty()) exitMonitor(*this, lockedObject(heldLocks().back()));
  if (javaThread != nullptr) unbind(ThreadStatus::kTerminated);
  retireAllocationBuffer(*this);
  signalMask_.restore();
  overflowGuard_.lower();
  current_ = nullptr;
  retire();
}

void Thread::retire() {
  const std::span<std::byte> stacks = stacks_;
  const bool wasCounted = keepsVmAlive_;
  delist();  // from here on, the next stop may delete this
  unmap(stacks);
  if (wasCounted && nonDaemonCount.fetch_sub(1) <= 2) futexWakeAll(nonDaemonCount);
}

size_t Thread::defaultStackSize() {
  return settings.threadStack != 0 ? settings.threadStack : kDefaultJavaStack;
}

Thread* Thread::of(Object* javaThread) {
  return reinterpret_cast<Thread*>(volatileField(library::threadPeer, javaThread).load());
}

void Thread::awaitLastNonDaemon() {
  const uint32_t own = keepsVmAlive_ ? 1 : 0;
  const SafeRegion safe(*this);
  for (uint32_t count = 0; (count = nonDaemonCount.load()) > own;) futexWait(nonDaemonCount, count);
}

void Thread::handleStackCheck(uintptr_t stackPointer) {
  assertMayReachSafepoint();
  // The limit is restored first, so a request that this overwrites is seen just below.
  stackLimit.store(realStackLimit_);
  if ((mode_.load() & kStopRequested) != 0) {
    enterSafeRegion();
    leaveSafeRegion();
  }
  while (isSuspended()) block(Wakeups::kResumed);
  throwIfSent();
  if (stackPointer >= realStackLimit_) return;
  if (stackPointer < realStackLimit_ - kReservedStack || !mayUseReservedStack()) {
    throwStackOverflow();
  }
}

// The limits stay where they are, so the overflow is met again once the method has returned.
bool Thread::mayUseReservedStack() const {
  bool found = false;
  size_t depth = 0;
  forEachFrame(*this, [&](const Frame& frame) {
    found = frame.method->hints.has(Hint::kReservedStackAccess);
    return !found && ++depth < kDeepestReservedCall;
  });
  return found;
}

void Thread::claimReservedSlots(const Slot* end) {
  if (!isWithinReservedSlots(end) || !mayUseReservedStack()) throwStackOverflow();
}

bool Thread::isWithinReservedSlots(const Slot* end) const {
  constexpr size_t kReservedSlots = kReservedStack / sizeof(Slot);
  return end <= slotsEnd + kReservedSlots;
}

void Thread::throwStackOverflow() {
  if (library::hasContinuations() && currentThread != nullptr) {
    // The error may strike the code that restores them, so they are found anew from the stack.
    library::threadScopedBindings.set(currentThread, nullptr);
    scopedValueCache = nullptr;
  }
  raise(*this, newBareThrowable(*this, library::stackOverflowError));
}

// Runs `action` while this thread is stopped, and has it make a stack check next. It may have ended
// meanwhile, so only its address is used until it is found.
void Thread::whileStopped(Thread& sender, FunctionRef<void()> action) {
  StoppedWorld(sender).forEachThread([&](Thread& thread) {
    if (&thread != this) return;
    action();
    stackLimit.store(kPollRequested);
  });
}

void Thread::sendException(Thread& sender, Handle exception) {
  if (this == &sender) raise(sender, exception.get());
  whileStopped(sender, [&] {
    sentException_ = exception.get();
    interrupt();
  });
}

void Thread::setSuspended(Thread& sender, bool suspended) {
  whileStopped(sender, [&] {
    suspended_ = suspended;
    wakeups.post(Wakeups::kResumed);
  });
  if (this == &sender) checkStack();
}

void Thread::noteMemoryFault() {
  metMemoryFault_ = true;
  stackLimit.store(kPollRequested);
}

void Thread::throwIfSent() {
  if (sentException_ != nullptr) raise(*this, std::exchange(sentException_, nullptr));
  if (metMemoryFault_.load(std::memory_order_relaxed)) {
    metMemoryFault_ = false;
    raise(*this, library::internalError,
          "a fault occurred in a recent unsafe memory access operation");
  }
}

bool Thread::isInterrupted() {
  return sentException_ != nullptr ||
         (javaThread != nullptr && volatileField(library::threadInterrupted, javaThread).load());
}

void Thread::throwIfInterrupted(const char* message) {
  throwIfSent();
  if (!isInterrupted()) return;
  volatileField(library::threadInterrupted, javaThread).store(false);
  if (message == nullptr) raise(*this, library::interruptedException);
  raise(*this, library::interruptedException, message);
}

uint32_t Thread::block(uint32_t reasons, Deadline deadline) {
  const SafeRegion safe(*this);
  return wakeups.await(reasons, deadline);
}

void Thread::sleep(std::chrono::nanoseconds duration) {
  assertMayReachSafepoint();
  const Deadline deadline = deadlineAfter(duration);
  setStatus(ThreadStatus::kSleeping);
  while (!isInterrupted() && block(Wakeups::kInterrupt, deadline) != 0) {
  }
  setStatus(ThreadStatus::kRunnable);
  throwIfInterrupted("sleep interrupted");
}

void Thread::park(Timeout timeout) {
  assertMayReachSafepoint();
  if (wakeups.take(Wakeups::kPermit) != 0 || isInterrupted()) return;
  if (timeout && timeout->count() <= 0) return;
  setStatus(timeout ? ThreadStatus::kTimedParked : ThreadStatus::kParked);
  block(Wakeups::kPermit, deadlineAfter(timeout));
  setStatus(ThreadStatus::kRunnable);
}

void Thread::unpark() { wakeups.post(Wakeups::kPermit); }

void Thread::interrupt() { wakeups.post(Wakeups::kPermit | Wakeups::kInterrupt); }

void Thread::setStatus(ThreadStatus status) {
  if (status == activity.status && status == ThreadStatus::kBlocked) return;
  if (status == ThreadStatus::kBlocked) ++activity.blockedCount;
  if (isWaiting(status)) ++activity.waitedCount;
  if (timesContention.load(std::memory_order_relaxed)) {
    const std::chrono::nanoseconds now = uptime();
    activity.settle(now);
    if (status == ThreadStatus::kBlocked || isWaiting(status)) activity.since = now;
  }
  activity.status = status;
  if (javaThread != nullptr) library::threadStatus.set(javaThread, static_cast<int32_t>(status));
}

void Thread::growLockStack() {
  const ptrdiff_t used = lockTop - lockStack_.data();
  lockStack_.resize(2 * lockStack_.size());
  lockTop = lockStack_.data() + used;
  lockEnd = lockStack_.data() + lockStack_.size();
}

std::chrono::nanoseconds Thread::cpuTime() const {
  return systemId() == 0 ? std::chrono::nanoseconds() : timeOn(cpuClock_);
}

// The low bits of a Linux CPU clock say what it counts. User time is sampled, so it can run ahead.
std::chrono::nanoseconds Thread::userTime() const {
  constexpr clockid_t kKindBits = 3;
  constexpr clockid_t kUserKind = 1;
  if (systemId() == 0) return {};
  return std::min(timeOn((cpuClock_ & ~kKindBits) | kUserKind), cpuTime());
}

void Thread::visitRoots(RootVisitor visit) {
  assertWorldStopped();
  visit(pendingException);
  visit(javaThread);
  visit(currentThread);
  visit(scopedValueCache);
  visit(sentException_);
  Rooted::visitAll(*this, visit);
  for (Object*& reference : localReferences) visit(reference);
  for (uintptr_t& entry : heldLocks()) {
    Object* object = lockedObject(entry);
    visit(object);
    entry = reinterpret_cast<uintptr_t>(object) | (entry & kReentered);
  }
  visitFrameRoots(*this, visit);
  const Class* previous = nullptr;
  forEachFrameOnStack(*this, [&](const Frame& frame) {
    const Class* holder = frame.method->holder;
    if (std::exchange(previous, holder) != holder) {
      Object* mirror = holder->mirror;  // pinned, so the copy is not updated
      visit(mirror);
    }
    return true;
  });
}

}  // namespace breve
