#include "vm/heap/side_table.h"

#include <sys/mman.h>

#include <algorithm>
#include <tuple>

#include "vm/base/fatal.h"
#include "vm/base/page_supply.h"

namespace breve {

bool openAround(std::span<std::byte> mapping, size_t begin, size_t end) {
  const uintptr_t base = addressOf(mapping.data());
  begin = std::max((base + begin) & ~(kHugePageSize - 1), base) - base;
  end = std::min(alignUp(base + end, kHugePageSize) - base, mapping.size());
  return allow(Access::kWrite, mapping.subspan(begin, end - begin));
}

SideMapping::SideMapping(size_t size, Access access)
    : bytes_(reserveAnywhere(alignUp(size, pageSize()), access)) {
  if (bytes_.empty()) refuseToStart("Could not reserve address space for the collector");
  // The tables are sparse, so huge pages would waste memory. A kernel that refuses this has none.
  std::ignore = madvise(bytes_.data(), bytes_.size(), MADV_NOHUGEPAGE);
}

void SideMapping::clearFrom(size_t offset) const {
  const std::span<std::byte> rest = bytes_.subspan(offset, alignUp(offset, pageSize()) - offset);
  std::ranges::replace_if(rest, [](std::byte byte) { return byte != std::byte{}; }, std::byte{});
  discardPages(bytes_.subspan(offset));
}

SideMapping::~SideMapping() { unmap(bytes_); }

}  // namespace breve
