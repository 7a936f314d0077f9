#include "vm/heap/side_table.h"

#include <sys/mman.h>

#include "vm/base/fatal.h"

namespace breve {

SideMapping::SideMapping(size_t size) {
  size = alignUp(size, pageSize());
  void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) refuseToStart("Could not reserve address space for the collector");
  madvise(memory, size, MADV_NOHUGEPAGE);  // the tables are sparse
  bytes_ = {static_cast<std::byte*>(memory), size};
}

SideMapping::~SideMapping() { munmap(bytes_.data(), bytes_.size()); }

}  // namespace breve
