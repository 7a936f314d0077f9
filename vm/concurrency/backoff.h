// Threads that do little but take one lock get on faster by long turns, since the lock's cache line
// then stays with one processor. So a thread that collides again at once keeps away for a while,
// and for twice as long each time.
#pragma once

#include <algorithm>

#include "vm/base/clocks.h"
#include "vm/threads/futex.h"

namespace breve {

class Backoff {
 public:
  // In nanoseconds.
  static constexpr int64_t kAtOnce = 400;
  static constexpr int64_t kShortest = 500;
  static constexpr int64_t kLongest = 16'000;

  int64_t pauseForCollisionAt(int64_t now) {
    pause_ = now - resumedAt_ < kAtOnce ? std::clamp(2 * pause_, kShortest, kLongest) : pause_ / 2;
    return pause_ < kShortest ? 0 : pause_;
  }
  void resumeAt(int64_t now) { resumedAt_ = now; }

  void keepAway() {
    const int64_t now = monotonicNanoseconds();
    const int64_t end = now + pauseForCollisionAt(now);
    while (end != now && monotonicNanoseconds() < end) relaxProcessor();
  }
  void resume() { resumeAt(monotonicNanoseconds()); }

 private:
  int64_t resumedAt_ = 0;
  int64_t pause_ = 0;
};

}  // namespace breve
