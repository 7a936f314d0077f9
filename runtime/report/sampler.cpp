#include "runtime/report/sampler.h"

#include <sys/time.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <thread>
#include <utility>

#include "jit/code/code_cache.h"
#include "jit/code/stubs.h"
#include "vm/base/events.h"
#include "vm/base/system_calls.h"
#include "vm/threads/thread.h"

namespace breve::runtime {
namespace {

// The kernel rounds this up to its tick.
constexpr suseconds_t kMicrosecondsBetweenSamples = 1000;
constexpr size_t kDeepestStack = 1024;
// Spinning this often takes about as long as another thread needs to record a deep stack.
constexpr int kLockAttempts = 20'000;

// Only the pages that are filled take memory.
struct Buffer {
  size_t sampleCount;
  size_t frameCount;
  std::array<StackSample, 4096> samples;
  std::array<SampledFrame, 512 * kDeepestStack> frames;
};

constinit std::atomic_flag locked;
constinit Buffer* filling = nullptr;
constinit Buffer* spare = nullptr;

// A handler cannot wait for ever: the thread that it interrupted may hold the lock.
bool tryLock() {
  for (int attempt = 0; attempt < kLockAttempts; ++attempt) {
    if (!locked.test() && !locked.test_and_set(std::memory_order_acquire)) return true;
  }
  return false;
}

void onTick(int /*number*/, siginfo_t* /*signal*/, void* context) {
  if (!tryLock()) return;
  Buffer& buffer = *filling;
  if (buffer.sampleCount < buffer.samples.size() &&
      buffer.frameCount + kDeepestStack <= buffer.frames.size()) {
    const auto room = std::span(buffer.frames).subspan(buffer.frameCount, kDeepestStack);
    const Thread* thread = Thread::current();
    const size_t depth = thread == nullptr ? 0 : walkInterruptedStack(*thread, context, room);
    buffer.frameCount += depth;
    buffer.samples[buffer.sampleCount++] = {
        uptime(), gettid(), jit::isInCodeCache(jit::machineStateOf(context).instruction),
        depth == kDeepestStack, room.first(depth)};
  }
  locked.clear(std::memory_order_release);
}

void setTimer(suseconds_t microseconds) {
  const itimerval timer{{0, microseconds}, {0, microseconds}};
  mustSucceed(setitimer(ITIMER_PROF, &timer, nullptr), "setitimer");
}

Buffer* newBuffer() {
  auto* buffer = new Buffer;
  buffer->sampleCount = buffer->frameCount = 0;
  return buffer;
}

}  // namespace

void startSampling() {
  filling = newBuffer();
  spare = newBuffer();
  struct sigaction action{};
  action.sa_sigaction = onTick;
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  mustSucceed(sigaction(SIGPROF, &action, nullptr), "sigaction");
  setTimer(kMicrosecondsBetweenSamples);
}

void stopSampling() { setTimer(0); }

void takeSamples(FunctionRef<void(const StackSample&)> receive) {
  while (!tryLock()) std::this_thread::yield();
  std::swap(filling, spare);
  locked.clear(std::memory_order_release);
  for (const StackSample& sample : std::span(spare->samples).first(spare->sampleCount)) {
    receive(sample);
  }
  spare->sampleCount = spare->frameCount = 0;
}

}  // namespace breve::runtime
