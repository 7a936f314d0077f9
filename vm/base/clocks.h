// The clocks that Java code reads.
#pragma once

#include <cstdint>
#include <ctime>

namespace breve {

inline constexpr int64_t kNanosecondsPerSecond = 1'000'000'000;

inline timespec readClock(clockid_t clock) {
  timespec now;
  clock_gettime(clock, &now);
  return now;
}

inline int64_t monotonicNanoseconds() {
  const timespec now = readClock(CLOCK_MONOTONIC);
  return now.tv_sec * kNanosecondsPerSecond + now.tv_nsec;
}

inline int64_t millisecondsSinceEpoch() {
  const timespec now = readClock(CLOCK_REALTIME);
  return now.tv_sec * 1000 + static_cast<uint32_t>(now.tv_nsec) / 1'000'000;
}

// The time of day in nanoseconds from that second, or -1 if it is 2^32 seconds away or more.
inline int64_t nanosecondsSince(int64_t second) {
  constexpr int64_t kReach = int64_t{1} << 32;
  const timespec now = readClock(CLOCK_REALTIME);
  if (second <= now.tv_sec - kReach || second >= now.tv_sec + kReach) return -1;
  return (now.tv_sec - second) * kNanosecondsPerSecond + now.tv_nsec;
}

}  // namespace breve
