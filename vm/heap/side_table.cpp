#include "vm/heap/side_table.h"

#include <sys/mman.h>

#include <algorithm>
#include <tuple>

#include "vm/base/fatal.h"

namespace breve {

namespace {

[[noreturn]] void refuseForLackOfAddresses() {
  refuseToStart("Could not reserve address space for the collector");
}

}  // namespace

SideMapping::SideMapping(size_t size, size_t accessible) {
  size = alignUp(size, pageSize());
  void* memory = mmap(nullptr, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) refuseForLackOfAddresses();
  // The tables are sparse, so huge pages would waste memory. A kernel that refuses this has none.
  std::ignore = madvise(memory, size, MADV_NOHUGEPAGE);
  bytes_ = {static_cast<std::byte*>(memory), size};
  if (!open(accessible)) refuseForLackOfAddresses();
}

bool SideMapping::open(size_t size) {
  constexpr size_t kStep = 256 * kKiB;
  if (size <= accessible_) return true;
  size = std::min(alignUp(size, kStep), bytes_.size());
  if (mprotect(data(), size, PROT_READ | PROT_WRITE) != 0) return false;
  accessible_ = size;
  return true;
}

SideMapping::~SideMapping() { unmap(bytes_); }

}  // namespace breve
