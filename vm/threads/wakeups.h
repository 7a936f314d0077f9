// The reasons for which one thread is woken. Each is a flag that stays set until that thread takes
// it, so a wakeup that comes early is not lost. Any thread posts; only the owner takes and awaits.
#pragma once

#include <atomic>
#include <cstdint>

#include "vm/threads/futex.h"

namespace breve {

class Wakeups {
 public:
  static constexpr uint32_t kPermit = 1;       // LockSupport's
  static constexpr uint32_t kInterrupt = 2;    // a hint to read Thread.interrupted again
  static constexpr uint32_t kMonitorFree = 4;  // the thread was taken off a monitor's entry queue
  static constexpr uint32_t kResumed = 8;      // a hint that a suspension has ended
  static constexpr uint32_t kRawMonitor = 16;  // an agent's monitor was notified

  void post(uint32_t reasons) {
    if ((word_.fetch_or(reasons) & kAsleep) != 0) futexWakeAll(word_);
  }

  // Clears the given reasons, and returns those that were set.
  uint32_t take(uint32_t reasons) { return word_.fetch_and(~reasons) & reasons; }

  // Blocks until one of `reasons` is set, and then takes them. Zero if the deadline came first.
  uint32_t await(uint32_t reasons, Deadline deadline) {
    for (;;) {
      const uint32_t seen = word_.fetch_or(kAsleep) | kAsleep;
      if ((seen & reasons) != 0 || !futexWait(word_, seen, deadline)) {
        return take(reasons | kAsleep) & reasons;
      }
    }
  }

 private:
  static constexpr uint32_t kAsleep = 32;

  std::atomic<uint32_t> word_ = 0;
};

}  // namespace breve
