#include "vm/base/executable_memory.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "vm/base/address_space.h"
#include "vm/base/fatal.h"

namespace breve {
namespace {

// Shared pages are dear to fault in one by one, so they are made in batches. That is also as many
// as the kernel maps at one fault of the view that runs.
constexpr size_t kBatchSize = 64 * kKiB;
constexpr size_t kMostScatteredWrites = 16;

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

void ExecutableMemory::unshare(std::span<const std::byte> content) {
  if (file_ >= 0) close(std::exchange(file_, -1));
  if (!map()) fatal("cannot map code for a forked process");
  std::ranges::copy(content, writable_);
  char* start = reinterpret_cast<char*>(code_.data());
  __builtin___clear_cache(start, start + content.size());
}

// Either advice may be refused, as for locked memory or before Linux 5.14, which costs only speed.
void ExecutableMemory::write(std::span<const std::byte> part, FunctionRef<void(std::byte*)> fill) {
  const size_t offset = offsetOf(part.data());
  const size_t end = std::min(alignUp(offset + part.size(), kBatchSize), code_.size());
  if (end > preparedSize_ ||
      (end < preparedSize_ && ++scatteredWrites_ % kMostScatteredWrites == 0)) {
    // A page counts twice as resident while both views have it. It keeps its content.
    std::ignore = madvise(writable_, preparedSize_, MADV_DONTNEED);
  }
  if (end > preparedSize_) {
    std::ignore = madvise(writable_ + preparedSize_, end - preparedSize_, MADV_POPULATE_WRITE);
    preparedSize_ = end;
  }
  fill(writable_ + offset);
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
