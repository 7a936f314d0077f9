#include "vm/base/address_space.h"

#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <functional>
#include <numeric>

#include "vm/base/mutex.h"
#include "vm/base/near.h"
#include "vm/base/system_calls.h"

namespace breve {
namespace {

// Leaves room for an executable that is not position-independent.
constexpr uintptr_t kImageAddress = 64 * kMiB;
constexpr size_t kImageSize = 16 * kMiB;
// Ranges start where a huge page can.
constexpr uintptr_t kAlignment = 2 * kMiB;
// Bounds the system calls of a search that meets someone else's mapping.
constexpr uintptr_t kMostProbes = 256;

constexpr int kPrivateZeros = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

int protectionFor(Access access) {
  if (access == Access::kNone) return PROT_NONE;
  return access == Access::kRead ? PROT_READ : PROT_READ | PROT_WRITE;
}

bool mapAt(uintptr_t address, size_t size, Access access) {
  void* wanted = reinterpret_cast<void*>(address);
  void* mapped =
      mmap(wanted, size, protectionFor(access), kPrivateZeros | MAP_FIXED_NOREPLACE, -1, 0);
  // Emulators and old kernels take the address as a mere hint.
  if (mapped != wanted && mapped != MAP_FAILED) unmap({static_cast<std::byte*>(mapped), size});
  return mapped == wanted;
}

// A part of the address space that is handed out from the bottom up.
class Zone {
 public:
  constexpr explicit Zone(uintptr_t bottom) : bottom_(bottom), next_(bottom) {}

  std::span<std::byte> reserve(uintptr_t limit, size_t size, Access access) {
    uintptr_t address = search(next_, limit, size, access);
    if (address == 0 && next_ != bottom_) address = search(bottom_, limit, size, access);
    if (address == 0) return {};
    next_ = alignUp(address + size, kAlignment);
    return {reinterpret_cast<std::byte*>(address), size};
  }

  void skipTo(uintptr_t address) { next_ = std::max(next_, alignUp(address, kAlignment)); }

 private:
  static uintptr_t search(uintptr_t from, uintptr_t limit, size_t size, Access access) {
    if (from >= limit || size > limit - from) return 0;
    const uintptr_t last = limit - size;
    const uintptr_t step = alignUp((last - from) / kMostProbes + 1, kAlignment);
    for (uintptr_t address = from; address <= last; address += step) {
      if (mapAt(address, size, access)) return address;
    }
    return 0;
  }

  uintptr_t bottom_;
  uintptr_t next_;
};

// A page that was never touched is only read, so that it still costs no memory.
void zeroPages(std::span<std::byte> pages) {
  for (; !pages.empty(); pages = pages.subspan(pageSize())) {
    const std::span words(reinterpret_cast<uint64_t*>(pages.data()), pageSize() / sizeof(uint64_t));
    if (std::reduce(words.begin(), words.end(), uint64_t{0}, std::bit_or()) != 0) {
      std::ranges::fill(words, 0);
    }
  }
}

constinit Mutex<LockRank::kAddressSpace> reserving;
constinit Zone nearZone(kImageAddress + kImageSize);
constinit Zone farZone(kNearLimit);

}  // namespace

size_t pageSize() {
  static const auto size = static_cast<size_t>(sysconf(_SC_PAGESIZE));
  return size;
}

size_t mappableBytes() {
  rlimit addresses{};
  mustSucceed(getrlimit(RLIMIT_AS, &addresses), "getrlimit");
  return addresses.rlim_cur;
}

void spareScarceAddresses() {
  if (mappableBytes() != RLIM_INFINITY) mallopt(M_ARENA_MAX, 1);  // NOLINT(concurrency-mt-unsafe)
}

std::span<std::byte> reserveAnywhere(size_t size, Access access) {
  void* mapped = mmap(nullptr, size, protectionFor(access), kPrivateZeros, -1, 0);
  if (mapped == MAP_FAILED) return {};
  return {static_cast<std::byte*>(mapped), size};
}

std::span<std::byte> reserveBelow(uintptr_t limit, size_t size, Access access) {
  const std::scoped_lock lock(reserving);
  // Near space is scarce, so it is the last resort of a range that may lie above it.
  const std::span<std::byte> far = farZone.reserve(limit, size, access);
  return far.empty() ? nearZone.reserve(limit, size, access) : far;
}

std::span<std::byte> reserveFromNear(size_t size, Access access) {
  constexpr size_t kStep = 64 * kMiB;
  const std::scoped_lock lock(reserving);
  for (uintptr_t address = kNearLimit - kStep; address > kImageAddress; address -= kStep) {
    if (!mapAt(address, size, access)) continue;
    farZone.skipTo(address + size);
    return {reinterpret_cast<std::byte*>(address), size};
  }
  return {};
}

bool allow(Access access, std::span<std::byte> range) {
  return mprotect(range.data(), range.size(), protectionFor(access)) == 0;
}

std::span<std::byte> reserveImageRange() {
  if (!mapAt(kImageAddress, kImageSize, Access::kWrite)) return {};
  return {reinterpret_cast<std::byte*>(kImageAddress), kImageSize};
}

void discardPages(std::span<std::byte> range) {
  const auto address = reinterpret_cast<uintptr_t>(range.data());
  const uintptr_t start = alignUp(address, pageSize());
  const uintptr_t end = (address + range.size()) & ~(pageSize() - 1);
  if (start >= end) return;
  const std::span pages(reinterpret_cast<std::byte*>(start), end - start);
  // MADV_DONTNEED is refused for locked memory, and MADV_DONTNEED_LOCKED needs Linux 5.18.
  for (const int advice : {MADV_DONTNEED, MADV_DONTNEED_LOCKED}) {
    if (madvise(pages.data(), pages.size(), advice) == 0) return;
  }
  zeroPages(pages);
}

void unmap(std::span<std::byte> range) {
  if (munmap(range.data(), range.size()) != 0) discardPages(range);
}

}  // namespace breve
