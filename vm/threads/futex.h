// Sleeping until a word changes. Waking is safe in a signal handler, apart from errno.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <optional>

namespace breve {

// An empty optional means no limit.
using Timeout = std::optional<std::chrono::nanoseconds>;
using Deadline = std::optional<std::chrono::steady_clock::time_point>;

// These two saturate, since Java programs pass Long.MAX_VALUE for "a very long time".
std::chrono::nanoseconds fromMilliseconds(int64_t milliseconds);
Deadline deadlineAfter(Timeout timeout);

// Sleeps if `word` holds `expected`, and may return for no reason. False once the deadline is past.
bool futexWait(const std::atomic<uint32_t>& word, uint32_t expected, Deadline deadline = {});
void futexWakeAll(const std::atomic<uint32_t>& word);

// One step of a busy wait.
inline void relaxProcessor() {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  __builtin_arm_isb(15);  // a full-system barrier, which unlike `yield` takes some time
#endif
}

// Waits for up to some tens of microseconds, which is about what it takes to wake a sleeper.
template <typename Predicate>
void spinUntil(Predicate isDone) {
  constexpr int kSpins = 2000;
  for (int i = 0; i < kSpins && !isDone(); ++i) relaxProcessor();
}

}  // namespace breve
