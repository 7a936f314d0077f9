#include "vm/threads/futex.h"

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>

#include "vm/base/system_calls.h"

namespace breve {
namespace {

// Longer than any run, and short enough to add to the clock without overflow.
constexpr std::chrono::milliseconds kLongestWait = std::chrono::years(100);

}  // namespace

std::chrono::nanoseconds fromMilliseconds(int64_t milliseconds) {
  return std::clamp(std::chrono::milliseconds(milliseconds), -kLongestWait, kLongestWait);
}

Deadline deadlineAfter(Timeout timeout) {
  if (!timeout) return std::nullopt;
  return std::chrono::steady_clock::now() +
         std::clamp<std::chrono::nanoseconds>(*timeout, {}, kLongestWait);
}

bool futexWait(const std::atomic<uint32_t>& word, uint32_t expected, Deadline deadline) {
  timespec until{};
  if (deadline) {
    const std::chrono::nanoseconds time = deadline->time_since_epoch();
    until = {time / std::chrono::seconds(1), (time % std::chrono::seconds(1)).count()};
  }
  // The bitset form takes an absolute time on the monotonic clock.
  const long result = syscall(SYS_futex, &word, FUTEX_WAIT_BITSET_PRIVATE, expected,
                              deadline ? &until : nullptr, nullptr, FUTEX_BITSET_MATCH_ANY);
  if (result == 0 || errno == EAGAIN || errno == EINTR) return true;
  if (errno != ETIMEDOUT) mustSucceed(result, "futex");
  return false;
}

void futexWakeAll(const std::atomic<uint32_t>& word) {
  const long woken = syscall(SYS_futex, &word, FUTEX_WAKE_PRIVATE, INT_MAX);
  if (woken < 0) mustSucceed(woken, "futex");
}

}  // namespace breve
