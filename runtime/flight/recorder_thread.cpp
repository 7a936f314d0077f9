#include "runtime/flight/recorder_thread.h"

#include <array>

#include "runtime/binding/java_threads.h"
#include "runtime/flight/output.h"
#include "runtime/flight/samples.h"
#include "runtime/flight/schema.h"
#include "vm/base/events.h"
#include "vm/concurrency/monitor.h"
#include "vm/library/flight_names.h"
#include "vm/objects/exceptions.h"

namespace breve::runtime::flight {
namespace {

using namespace std::chrono_literals;
using std::chrono::nanoseconds;

constexpr nanoseconds kLongestRest = 100ms;

constinit std::atomic<Thread*> recorderThread = nullptr;

struct Sampling {
  const Type& event;
  void (*take)(Thread& thread, const Type& event);
  nanoseconds last{};

  // Returns when to come back.
  nanoseconds takeIfDue(Thread& thread) {
    const nanoseconds interval = event.settings.interval;
    if (interval == 0ns) return nanoseconds::max();
    const nanoseconds now = uptime();
    if (now - last >= interval) {
      last = std::max(last + interval, now - (interval / 2));
      take(thread, event);
    }
    return last + interval;
  }
};

// The library's thread for periodic tasks then begins the next chunk.
void askForRotation(Thread& thread) {
  const Synchronized lock(thread, library::flight::rotationMonitor.getStatic());
  notifyAllOnMonitor(thread, library::flight::rotationMonitor.getStatic());
}

[[noreturn]] void work(Thread& thread) {
  recorderThread = &thread;
  std::array samplings{Sampling{typeNamed("jdk.ExecutionSample"), sampleRunningThreads},
                       Sampling{typeNamed("jdk.NativeMethodSample"), sampleNativeCall}};
  for (;;) {
    if (!isRecording()) {
      thread.block(Wakeups::kPermit);
      continue;
    }
    nanoseconds next = uptime() + kLongestRest;
    guarded(thread, [&] {
      for (Sampling& sampling : samplings) next = std::min(next, sampling.takeIfDue(thread));
      keepUp(thread);
      if (isChunkFull()) askForRotation(thread);
    });
    takeException(thread);
    thread.block(Wakeups::kPermit, deadlineAfter(std::max(next - uptime(), 0ns)));
  }
}

}  // namespace

void wakeRecorderThread(Thread& thread) {
  static constinit bool isStarted = false;
  if (!isStarted) startSystemThread(thread, "JFR Recorder Thread", work);
  isStarted = true;
  if (Thread* running = recorderThread) running->wakeups.post(Wakeups::kPermit);
}

}  // namespace breve::runtime::flight
