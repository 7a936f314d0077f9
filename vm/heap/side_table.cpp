#include "vm/heap/side_table.h"

#include <sys/mman.h>

#include <tuple>

#include "vm/base/fatal.h"

namespace breve {

SideMapping::SideMapping(size_t size) {
  size = alignUp(size, pageSize());
  void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) refuseToStart("Could not reserve address space for the collector");
  // The tables are sparse. A kernel that refuses this has no huge pages.
  std::ignore = madvise(memory, size, MADV_NOHUGEPAGE);
  bytes_ = {static_cast<std::byte*>(memory), size};
}

SideMapping::~SideMapping() { unmap(bytes_); }

}  // namespace breve
