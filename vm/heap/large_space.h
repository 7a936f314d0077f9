// Arrays too large to be worth copying. They never move, and the space grows downwards.
//
// An array of primitives starts young: it holds no references, so a young collection has only to
// note whether it was reached. An array of references is tenured from the start.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "vm/base/function_ref.h"
#include "vm/heap/heap_tables.h"
#include "vm/heap/time_limit.h"

namespace breve {

class LargeSpace {
 public:
  using Extent = std::span<std::byte>;

  LargeSpace(Extent memory, HeapTables& tables);

  // The lowest address that the space uses.
  std::byte* bottom() const { return bottom_; }
  size_t used() const { return youngBytes_ + tenuredBytes_; }
  size_t tenuredBytes() const { return tenuredBytes_; }
  // The bytes that take memory, in use or not.
  size_t resident() const { return used() + freedBytes_; }
  std::span<const Extent> referenceArrays() const { return referenceArrays_; }

  // Empty if the space would have to grow below `floor`. No other space has touched the memory
  // above `floor`.
  Extent allocate(size_t size, bool holdsReferences, const std::byte* floor);
  // Zeroes what `allocate` returned. Needs no lock.
  void zero(Extent extent);

  bool startsArray(const void* address) const {
    return addressOf(address) % kGranuleSize == 0 && granuleAt(address).startsArray;
  }
  // False for any other object.
  bool isYoung(const Object* array) const {
    return addressOf(array) - addressOf(memory_.data()) < memory_.size() &&
           loadAt<uint8_t>(&granuleAt(array).collectionsLeft) != 0;
  }

  // For a young collection. `reach` returns whether the array is young.
  bool reach(const Object* array) {
    storeAt<bool>(&granuleAt(array).reached, true);
    return isYoung(array);
  }
  bool isReached(const Object* array) const {
    return !isYoung(array) || loadAt<bool>(&granuleAt(array).reached);
  }
  void sweepYoung(FunctionRef<void(const Object*)> noteTenured);

  void tenureAll();
  void sweepTenured(FunctionRef<bool(Object*)> isLive);

  // Gives freed memory back to the system, but for `spare` bytes: reuse is far cheaper than a page
  // fault. False if the time was up first.
  bool release(size_t spare, TimeIsUp timeIsUp);

 private:
  // The largest page size of the supported CPUs.
  static constexpr size_t kGranuleSize = 64 * kKiB;
  // A young array is tenured once it has survived this many collections.
  static constexpr uint8_t kYoungCollections = 3;

  struct Granule {
    bool touched;
    bool startsArray;
    bool reached;
    uint8_t collectionsLeft;
  };

  Granule& granuleAt(const void* address) const {
    return granules_[(addressOf(address) - addressOf(memory_.data())) / kGranuleSize];
  }
  std::byte* takeGranules(size_t size, const std::byte* floor);
  void tenure(Extent array, std::vector<Extent>& list);
  void free(Extent array);

  Extent memory_;
  HeapTables& tables_;
  size_t opened_ = 0;  // from the end
  std::byte* bottom_;
  SideTable<Granule> granules_;
  std::map<std::byte*, size_t> holes_;  // never adjacent
  size_t freedBytes_ = 0;               // in the touched granules of the holes
  std::vector<Extent> youngArrays_;
  std::vector<Extent> primitiveArrays_;
  std::vector<Extent> referenceArrays_;
  size_t youngBytes_ = 0;
  size_t tenuredBytes_ = 0;
};

}  // namespace breve
