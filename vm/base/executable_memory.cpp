#include "vm/base/executable_memory.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <tuple>
#include <utility>
#include <vector>

#include "vm/base/address_space.h"
#include "vm/base/fatal.h"

namespace breve {
namespace {

// A page counts twice in the resident set while both views map it, so the writable view drops its
// pages after this many have been written.
constexpr size_t kMostRecentPages = 16;

bool mapCode(std::span<std::byte> range, int file, size_t offset) {
  const int flags = MAP_SHARED | MAP_FIXED | MAP_NORESERVE | (file < 0 ? MAP_ANONYMOUS : 0);
  return mmap(range.data(), range.size(), PROT_READ | PROT_EXEC, flags, file,
              static_cast<off_t>(offset)) != MAP_FAILED;
}

// Anonymous pages take no descriptor, are not limited by `ulimit -f`, and are the only kind for
// which `perf` reads a perf map. An old size of zero makes mremap map them a second time.
void* mapTwiceWithoutFile(std::span<std::byte> range) {
  if (!mapCode(range, -1, 0)) return MAP_FAILED;
  void* second = mremap(range.data(), 0, range.size(), MREMAP_MAYMOVE);
  if (second == MAP_FAILED || mprotect(second, range.size(), PROT_READ | PROT_WRITE) == 0)
    return second;
  unmap({static_cast<std::byte*>(second), range.size()});
  return MAP_FAILED;
}

// The fallback for emulators, which refuse to duplicate a mapping with mremap, and for SELinux
// without `execmem`.
void* mapTwice(std::span<std::byte> range, int file) {
  if (ftruncate(file, static_cast<off_t>(range.size())) != 0 || !mapCode(range, file, 0))
    return MAP_FAILED;
  return mmap(nullptr, range.size(), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
}

}  // namespace

std::unique_ptr<ExecutableMemory> ExecutableMemory::over(std::span<std::byte> range) {
  auto memory = std::make_unique<ExecutableMemory>(range);
  return memory->map() ? std::move(memory) : nullptr;
}

bool ExecutableMemory::map() {
  void* writable = mapTwiceWithoutFile(code_);
  if (writable == MAP_FAILED) {
    file_ = memfd_create("breve-code", MFD_CLOEXEC);
    if (file_ >= 0) writable = mapTwice(code_, file_);
  }
  if (writable == MAP_FAILED) return false;
  writable_ = static_cast<std::byte*>(writable);
  // A forked child must never change its parent's code.
  return madvise(writable_, code_.size(), MADV_DONTFORK) == 0;
}

ExecutableMemory::~ExecutableMemory() {
  if (writable_ != nullptr) unmap({writable_, code_.size()});
  if (file_ >= 0) close(file_);
}

void ExecutableMemory::unshare(size_t usedSize) {
  const std::vector<std::byte> used(code_.data(), code_.data() + usedSize);
  if (file_ >= 0) close(std::exchange(file_, -1));
  if (!map()) fatal("cannot map code for a forked process");
  std::ranges::copy(used, writable_);
  char* start = reinterpret_cast<char*>(code_.data());
  __builtin___clear_cache(start, start + usedSize);
}

void ExecutableMemory::write(std::span<const std::byte> part, FunctionRef<void(std::byte*)> fill) {
  const size_t offset = offsetOf(part.data());
  fill(writable_ + offset);
  const size_t first = offset / pageSize();
  const size_t last = (offset + part.size()) / pageSize();
  const size_t newPages = last - first + (lastPage_.exchange(last) == first ? 0 : 1);
  if (recentPages_.fetch_add(newPages) + newPages < kMostRecentPages) return;
  recentPages_ = 0;
  // Shared pages keep their content. The call fails for locked memory, which then counts twice.
  std::ignore = madvise(writable_, code_.size(), MADV_DONTNEED);
}

void ExecutableMemory::discard(std::span<const std::byte> part, std::span<const std::byte> unused) {
  const size_t page = pageSize();
  const size_t start = alignUp(offsetOf(unused.data()), page);
  const size_t end = (offsetOf(unused.data()) + unused.size()) & ~(page - 1);
  // If this is refused the pages are only kept, and later code still uses them.
  if (start < end) std::ignore = madvise(writable_ + start, end - start, MADV_REMOVE);
  if (file_ < 0) return;
  // An emulator does not see writes through the other view. A new mapping drops its translations.
  const size_t from = offsetOf(part.data()) & ~(page - 1);
  const size_t to = alignUp(offsetOf(part.data()) + part.size(), page);
  if (!mapCode(code_.subspan(from, to - from), file_, from)) fatal("cannot map code again");
}

}  // namespace breve
