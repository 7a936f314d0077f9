#include "vm/heap/allocation_samples.h"

#include <atomic>
#include <random>

#include "vm/heap/heap.h"
#include "vm/heap/scanning.h"
#include "vm/model/thread_events.h"
#include "vm/threads/thread.h"

namespace breve {
namespace {

constinit std::atomic<size_t> meanInterval = size_t{512} * 1024;
constinit thread_local size_t plannedInterval = SIZE_MAX;  // with which the next sample was chosen
constinit thread_local bool isAnnouncing = false;

// Random gaps keep the samples from falling in step with a loop.
void planSample(Thread& thread) {
  static thread_local std::minstd_rand random(thread.hashState);
  plannedInterval = meanInterval;
  const double gap = std::exponential_distribution()(random) * static_cast<double>(plannedInterval);
  thread.nextAllocationSample = thread.allocatedBytes() + static_cast<uint64_t>(gap);
}

}  // namespace

void setAllocationSampleInterval(size_t bytes) { meanInterval = bytes; }

size_t bytesBeforeSample(Thread& thread, size_t size) {
  if (plannedInterval != meanInterval) planSample(thread);
  const uint64_t allocated = thread.allocatedBytes();
  // The rest of the old buffer may join the new one.
  const uint64_t claimed = thread.claimedBytes;
  if (thread.nextAllocationSample < std::max(allocated + size, claimed)) return 0;
  return (thread.nextAllocationSample - claimed) & ~(objectAlignment() - 1);
}

Object* sampleIfDue(Thread& thread, Object* object) {
  if (plannedInterval != meanInterval && meanInterval != 0) planSample(thread);
  if (isAnnouncing || (meanInterval != 0 && thread.allocatedBytes() <= thread.nextAllocationSample))
    return object;
  const Rooted sample(thread, object);
  isAnnouncing = true;
  announce(thread, AllocationSampled{sample});
  isAnnouncing = false;
  planSample(thread);
  // Code takes a new object to be young, and a listener may have had it promoted.
  forEachRun(sample.get(), *sample->type,
             [](const Reference* begin, const Reference* end) { dirtyCards({begin, end}); });
  return sample.get();
}

}  // namespace breve
