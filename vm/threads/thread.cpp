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
#include "vm/model/slot.h"
#include "vm/threads/lock_bias.h"
#include "vm/threads/safepoint.h"

namespace breve {
namespace {

constexpr size_t kDefaultJavaStack = 1 * kMiB;
// Users choose a stack's size for HotSpot's frames, which are about half as large as Breve's.
constexpr size_t kStackScale = 2;
constexpr size_t kSmallestJavaStack = 64 * kKiB;
constexpr size_t kLargestJavaStack = 1 * kGiB;
// Native stack beyond the limit: JNI code, class loading, collections and C++ unwinding run there.
// It includes Thread::kReservedStack.
constexpr size_t kHeldBackStack = 128 * kKiB;
constexpr size_t kFirstLockStackSize = 16;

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

// Each thread's seed is distinct and never zero, as the generator of identity hashes needs.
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

bool isWaiting(ThreadStatus status) {
  constexpr int32_t kWaitingBit = 0x80;  // in sleeping, waiting and parked alike
  return (static_cast<int32_t>(status) & kWaitingBit) != 0;
}

}  // namespace

void ThreadActivity::settle(std::chrono::nanoseconds now) {
  if (since.count() != 0) (isWaiting(status) ? waitedTime : blockedTime) += now - since;
  since = {};
}

void ThreadActivity::enter(ThreadStatus next) {
  if (next == status && next == ThreadStatus::kBlocked) return;
  if (next == ThreadStatus::kBlocked) ++blockedCount;
  if (isWaiting(next)) ++waitedCount;
  if (Thread::timesContention.load(std::memory_order_relaxed)) {
    const std::chrono::nanoseconds now = uptime();
    settle(now);
    if (next == ThreadStatus::kBlocked || isWaiting(next)) since = now;
  }
  status = next;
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
  renewBias(*this);
  enlist();
}

void Thread::beginOn(const NativeStack& stack) {
  current_ = this;
  overflowGuard_.raise(stack, stacks_.first(OverflowGuard::kSignalStackSize));
  signalMask_.unblockVmSignals();
  mustSucceed(pthread_getcpuclockid(pthread_self(), &cpuClock_), "pthread_getcpuclockid");
  systemId_.store(gettid(), std::memory_order_release);
  realStackLimit_ = reinterpret_cast<uintptr_t>(usablePart(stack).data());
  uintptr_t unset = 0;  // unless another thread has already asked for a poll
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

Thread& Thread::create(size_t stackSize) { return *new Thread(javaStackSizeFor(stackSize)); }

bool Thread::launch(std::function<void(Thread&)> body) {
  struct Launch {
    std::function<void(Thread&)> body;
    Thread* thread;
  };
  const auto main = [](void* argument) -> void* {
    const std::unique_ptr<Launch> launch(static_cast<Launch*>(argument));
    launch->thread->beginOn(NativeStack::ofCallingThread());
    launch->body(*launch->thread);
    return nullptr;
  };
  std::unique_ptr<Launch> launch(new (std::nothrow) Launch{std::move(body), this});
  const size_t javaStackSize = (slotsEnd - slotsBegin) * sizeof(Slot);
  if (launch == nullptr || !startDetached(javaStackSize + kHeldBackStack, main, launch.get()))
    return false;
  std::ignore = launch.release();  // the new thread owns it
  return true;
}

void Thread::detach() {
  assert(heldLocks().empty() && javaThread == nullptr);
  retireAllocationBuffer();
  signalMask_.restore();
  overflowGuard_.lower();
  current_ = nullptr;
  discard();
}

void Thread::discard() {
  const std::span<std::byte> stacks = stacks_;
  giveUpBias(*this);
  delist();  // from here on, the next stop may delete this
  unmap(stacks);
}

size_t Thread::defaultStackSize() {
  return settings.threadStack != 0 ? settings.threadStack : kDefaultJavaStack;
}

void Thread::poll() {
  assertMayReachSafepoint();
  // The limit is restored before the mode is read, so a poll request that the store overwrites is
  // still seen.
  stackLimit.store(realStackLimit_);
  if ((mode_.load() & kStopRequested) != 0) {
    enterSafeRegion();
    leaveSafeRegion();
  }
  if (mustRest()) rest();
}

void Thread::noteMemoryFault() {
  metMemoryFault = true;
  stackLimit.store(kPollRequested);
}

uint32_t Thread::block(uint32_t reasons, Deadline deadline) {
  const SafeRegion safe(*this);
  return wakeups.await(reasons, deadline);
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

void Thread::retireAllocationBuffer() {
  claimedBytes = allocatedBytes();
  allocationTop = allocationEnd = nullptr;
}

void Thread::visitRoots(RootVisitor visit) {
  for (Object*& array : pinnedArrays) visit(array);
  assertWorldStopped();
  visit(pendingException);
  visit(javaThread);
  visit(currentThread);
  visit(scopedValueCache);
  visit(sentException);
  visit(announcedException);
  if (earlyEnd != nullptr) {
    for (const uint32_t index : earlyEnd->references) visit(earlyEnd->values[index].reference());
  }
  Rooted::visitAll(*this, visit);
  for (Object*& reference : localReferences) visit(reference);
  for (uintptr_t& entry : heldLocks()) {
    Object* object = lockedObject(entry);
    visit(object);
    entry = reinterpret_cast<uintptr_t>(object) | (entry & kLightEntry);
  }
}

}  // namespace breve
