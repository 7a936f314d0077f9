#include "vm/heap/large_space.h"

#include <algorithm>
#include <cstring>
#include <ranges>
#include <utility>

#include "vm/base/page_supply.h"

namespace breve {

LargeSpace::LargeSpace(Extent memory, HeapTables& tables)
    : memory_(memory),
      tables_(tables),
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
  if (const size_t needed = memory_.data() + memory_.size() - bottom_ + growth; needed > opened_) {
    const size_t opening = std::min(openingFor(needed), memory_.size());
    if (!tables_.open(memory_.last(opening).first(opening - opened_))) return nullptr;
    opened_ = opening;
  }
  holes_.erase(bottom_);
  bottom_ -= growth;
  return bottom_;
}

LargeSpace::Extent LargeSpace::allocate(size_t size, bool holdsReferences, const std::byte* floor) {
  std::byte* begin = takeGranules(alignUp(size, kGranuleSize), floor);
  if (begin == nullptr) return {};
  const Extent array(begin, size);
  for (size_t offset = 0; offset < size; offset += kGranuleSize) {
    if (granuleAt(begin + offset).touched) freedBytes_ -= kGranuleSize;
  }
  if (holdsReferences) {
    tenure(array, referenceArrays_);
  } else {
    youngArrays_.push_back(array);
    youngBytes_ += size;
    storeAt<uint8_t>(&granuleAt(begin).collectionsLeft, kYoungCollections);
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
  storeAt<uint8_t>(&granuleAt(array.data()).collectionsLeft, 0);
  tenuredBytes_ += array.size();
}

void LargeSpace::free(Extent array) {
  granuleAt(array.data()).startsArray = false;
  granuleAt(array.data()).collectionsLeft = 0;
  freedBytes_ += alignUp(array.size(), kGranuleSize);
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

void LargeSpace::sweepYoung(FunctionRef<void(const Object*)> noteTenured) {
  youngBytes_ = 0;
  for (const Extent array : std::exchange(youngArrays_, {})) {
    Granule& granule = granuleAt(array.data());
    if (!std::exchange(granule.reached, false)) {
      free(array);
    } else if (--granule.collectionsLeft == 0) {
      tenure(array, primitiveArrays_);
      noteTenured(reinterpret_cast<Object*>(array.data()));
    } else {
      youngArrays_.push_back(array);
      youngBytes_ += array.size();
    }
  }
}

void LargeSpace::tenureAll() {
  youngBytes_ = 0;
  for (const Extent array : std::exchange(youngArrays_, {})) tenure(array, primitiveArrays_);
}

void LargeSpace::sweepTenured(FunctionRef<bool(Object*)> isLive) {
  for (std::vector<Extent>* arrays : {&referenceArrays_, &primitiveArrays_}) {
    std::erase_if(*arrays, [&](Extent array) {
      if (isLive(reinterpret_cast<Object*>(array.data()))) return false;
      tenuredBytes_ -= array.size();
      free(array);
      return true;
    });
  }
}

// The lowest holes go first, since they are reused last.
bool LargeSpace::release(size_t spare, TimeIsUp timeIsUp) {
  for (const auto& [begin, size] : holes_) {
    for (size_t offset = 0; offset < size && freedBytes_ > spare;) {
      const size_t partEnd =
          std::min(size, alignUp(addressOf(begin) + offset + 1, kHugePageSize) - addressOf(begin));
      const Extent part(begin + offset, begin + partEnd);
      const size_t before = freedBytes_;
      for (; offset < partEnd; offset += kGranuleSize) {
        if (std::exchange(granuleAt(begin + offset).touched, false)) freedBytes_ -= kGranuleSize;
      }
      if (freedBytes_ == before) continue;
      discardPages(part);
      if (timeIsUp()) return false;
    }
  }
  if (freedBytes_ != 0) return true;
  if (const auto lowest = holes_.extract(bottom_)) bottom_ += lowest.mapped();
  return true;
}

}  // namespace breve
