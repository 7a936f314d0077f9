#include "vm/base/page_supply.h"

#include <sys/mman.h>

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <tuple>

#include "vm/base/mutex.h"
#include "vm/base/service_thread.h"

namespace breve {
namespace {

// Pre-faulting runs ahead by a fraction of what is used, so a program that stops early wastes
// little.
constexpr size_t kUsedPerLead = 4;
constexpr size_t kLongestLead = 2 * kHugePageSize;

// Faults the page in with a write that cannot overwrite another thread's. MADV_POPULATE_WRITE would
// hold up every mmap. The processor makes the compare-and-swap atomic even against plain stores,
// for which C++ and its sanitizer have no rule.
[[clang::disable_sanitizer_instrumentation]] void touch(std::byte& place) {
  __sync_bool_compare_and_swap(reinterpret_cast<uint8_t*>(&place), 0, 0);
}

class Supplier {
 public:
  void request(std::span<std::byte> range) {
    // If the thread cannot start, each page is touched by its first user.
    static const bool isRunning = startServiceThread("Page Supplier", [this] { run(); });
    if (!isRunning) return;
    {
      const std::lock_guard lock(mutex_);
      requests_.push_back(range);
    }
    requested_.notify_one();
  }

  // A request that reaches into the range ends where that begins.
  void withdraw(std::span<std::byte> range) {
    const std::lock_guard lock(mutex_);
    for (std::span<std::byte>& wanted : requests_) {
      if (wanted.data() >= range.data() + range.size()) continue;
      wanted =
          wanted.first(std::clamp<ptrdiff_t>(range.data() - wanted.data(), 0, std::ssize(wanted)));
    }
  }

 private:
  [[noreturn]] void run() {
    for (;;) {
      const std::span<std::byte> part = awaitPart();
      for (size_t offset = 0; offset < part.size(); offset += pageSize()) touch(part[offset]);
    }
  }

  // Requests take turns, so that a long one does not delay an urgent one.
  std::span<std::byte> awaitPart() {
    const std::lock_guard lock(mutex_);
    mutex_.await(requested_, [this] { return !requests_.empty(); });
    const std::span<std::byte> range = requests_.front();
    requests_.pop_front();
    if (range.size() <= kHugePageSize) return range;
    requests_.push_back(range.subspan(kHugePageSize));
    return range.first(kHugePageSize);
  }

  Mutex<LockRank::kPageSupply> mutex_;
  std::condition_variable requested_;
  std::deque<std::span<std::byte>> requests_;
};

// Never destroyed, since its thread runs until the process ends.
Supplier& supplier() {
  static auto* const instance = new Supplier;
  return *instance;
}

}  // namespace

void useHugePages(std::span<std::byte> range) {
  std::ignore = madvise(range.data(), range.size(), MADV_HUGEPAGE);  // small pages serve too
}

size_t supplyFor(size_t used) {
  const size_t wanted = used + std::min(used / kUsedPerLead, kLongestLead);
  return wanted <= kSmallPagedPart ? 0 : alignUp(wanted, kHugePageSize);
}

void supplyPages(std::span<std::byte> range) { supplier().request(range); }

void withdrawPages(std::span<std::byte> range) {
  supplier().withdraw(range);
  discardPages(range);
}

}  // namespace breve
