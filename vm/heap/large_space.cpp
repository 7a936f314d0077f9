#include "vm/heap/large_space.h"

#include <algorithm>
#include <cstring>
#include <ranges>
#include <utility>

namespace breve {

LargeSpace::LargeSpace(Extent memory)
    : memory_(memory),
      bottom_(memory.data() + memory.size()),
      granules_(memory.size() / kGranuleSize) {}

// First fit from the top, which keeps reusing the same memory.
std::byte* LargeSpace::takeGranules(size_t size, const std::byte* floor) {
  const auto hole = std::ranges::find_if(holes_ | std::views::reverse, [&](const auto& candidate) {
    return candidate.second >= size;
  });
  if (hole != holes_.rend()) {
    hole->second -= size;
    std::byte* taken = hole->first + hole->second;
    if (hole->second == 0) holes_.erase(taken);
    return taken;
  }
  const auto lowest = holes_.find(bottom_);
  const size_t growth = size - (lowest == holes_.end() ? 0 : lowest->second);
  if (addressOf(floor) + growth > addressOf(bottom_)) return nullptr;
  holes_.erase(bottom_);
  bottom_ -= growth;
  return bottom_;
}

LargeSpace::Extent LargeSpace::allocate(size_t size, bool holdsReferences, const std::byte* floor) {
  std::byte* begin = takeGranules(alignUp(size, kGranuleSize), floor);
  if (begin == nullptr) return {};
  const Extent array(begin, size);
  if (holdsReferences) {
    tenure(array, referenceArrays_);
  } else {
    youngArrays_.push_back(array);
    youngBytes_ += size;
    bytesSinceCollection_ += size;
    granuleAt(begin).collectionsLeft = kYoungCollections;
    granuleAt(begin).reached = false;
  }
  granuleAt(begin).startsArray = true;
  return array;
}

void LargeSpace::zero(Extent extent) {
  for (size_t offset = 0; offset < extent.size(); offset += kGranuleSize) {
    if (std::exchange(granuleAt(&extent[offset]).touched, true)) {
      std::memset(&extent[offset], 0, std::min(kGranuleSize, extent.size() - offset));
    }
  }
}

void LargeSpace::tenure(Extent array, std::vector<Extent>& list) {
  list.push_back(array);
  granuleAt(array.data()).collectionsLeft = 0;
  tenuredBytes_ += array.size();
}

void LargeSpace::free(Extent array) {
  granuleAt(array.data()).startsArray = false;
  holesAreTouched_ = true;
  const auto hole = holes_.emplace(array.data(), alignUp(array.size(), kGranuleSize)).first;
  const auto absorbNext = [&](auto lower) {
    const auto upper = std::next(lower);
    if (upper == holes_.end() || lower->first + lower->second != upper->first) return;
    lower->second += upper->second;
    holes_.erase(upper);
  };
  absorbNext(hole);
  if (hole != holes_.begin()) absorbNext(std::prev(hole));
}

void LargeSpace::sweepYoung() {
  releaseFreeMemory();
  youngBytes_ = bytesSinceCollection_ = 0;
  for (const Extent array : std::exchange(youngArrays_, {})) {
    Granule& granule = granuleAt(array.data());
    if (!std::exchange(granule.reached, false)) {
      free(array);
    } else if (--granule.collectionsLeft == 0) {
      tenure(array, primitiveArrays_);
    } else {
      youngArrays_.push_back(array);
      youngBytes_ += array.size();
    }
  }
}

void LargeSpace::sweep(FunctionRef<bool(Object*)> isLive) {
  releaseFreeMemory();
  youngBytes_ = tenuredBytes_ = bytesSinceCollection_ = 0;
  const auto sweepInto = [&](std::vector<Extent>& arrays, std::vector<Extent>& survivors) {
    for (const Extent array : std::exchange(arrays, {})) {
      if (isLive(reinterpret_cast<Object*>(array.data()))) {
        tenure(array, survivors);
      } else {
        free(array);
      }
    }
  };
  sweepInto(referenceArrays_, referenceArrays_);
  sweepInto(primitiveArrays_, primitiveArrays_);
  sweepInto(youngArrays_, primitiveArrays_);
}

void LargeSpace::releaseFreeMemory() {
  if (!std::exchange(holesAreTouched_, false)) return;
  for (const auto& [begin, size] : holes_) {
    bool touched = false;
    for (size_t offset = 0; offset < size; offset += kGranuleSize) {
      touched |= std::exchange(granuleAt(begin + offset).touched, false);
    }
    if (touched) discardPages({begin, size});
  }
  if (const auto lowest = holes_.extract(bottom_)) bottom_ += lowest.mapped();
}

}  // namespace breve
