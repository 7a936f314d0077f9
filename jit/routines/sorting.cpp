// Sorting ints, longs, floats and doubles with Highway's vector quicksort, in place of the
// recursive method of DualPivotQuicksort. The library has already set aside NaNs and negative
// zeros.
#include <algorithm>
#include <array>
#include <limits>

#include "jit/routines/definition.h"
#include "jit/routines/scanning.h"
#include "jit/routines/shared_library.h"

namespace breve::jit::routines {
namespace {

// A safepoint would wait too long for more, so the library splits those first.
constexpr size_t kMostAtOnce = size_t{1} << 21;

// hwy::Sorter, by its symbols, which have outlived changes to its header. It is one pointer.
template <typename T>
[[gnu::noinline]] bool sortInVectors(std::span<T> keys) {
  constexpr const char* kLibrary = "libhwy_contrib.so.1";
  using Sorter = void*;
  static const auto kConstruct = loadFunction<void(Sorter*)>(kLibrary, "_ZN3hwy6SorterC1Ev");
  static const auto kDestroy = loadFunction<void(Sorter*)>(kLibrary, "_ZN3hwy6Sorter6DeleteEv");
  static const auto kSort = loadFunction<void(Sorter*, T*, size_t)>(
      kLibrary, sizeof(T) == sizeof(int32_t) ? "_ZNK3hwy6SorterclEPimNS_13SortAscendingE"
                                             : "_ZNK3hwy6SorterclEPlmNS_13SortAscendingE");
  if (kConstruct == nullptr || kDestroy == nullptr || kSort == nullptr) return false;
  Sorter sorter = nullptr;
  kConstruct(&sorter);
  kSort(&sorter, keys.data(), keys.size());
  kDestroy(&sorter);
  return true;
}

// Each key's place is the number of smaller keys. That takes no branch, and no time to begin, where
// Highway asks the kernel for random bytes. The copy keeps the places within the run even if
// another thread writes to that.
template <size_t kVectors, size_t kLanes, typename T>
[[gnu::always_inline]] inline void sortByCounting(std::span<T> keys) {
  std::array<T, kVectors * kLanes> copy;
  copy.fill(std::numeric_limits<T>::max());
  std::ranges::copy(keys, copy.begin());
  std::array<Lanes<T, kLanes>, kVectors> smaller{};
  for (const T key : std::span(copy).first(keys.size())) {
#pragma unroll
    for (size_t v = 0; v < kVectors; ++v)
      smaller[v] = lanesAt<kLanes>(&copy[v * kLanes]).all > key ? smaller[v] + 1 : smaller[v];
  }
  std::array<T, kVectors * kLanes> places;
  std::memcpy(places.data(), smaller.data(), sizeof(places));
  std::array<uint8_t, kVectors * kLanes> equalsPlaced{};
  for (size_t i = 0; i < keys.size(); ++i) keys[places[i] + equalsPlaced[places[i]]++] = copy[i];
}

template <size_t kVectorSize, typename T>
[[gnu::always_inline]] inline bool sortIntegers(std::span<T> keys) {
  constexpr size_t kLanes = kVectorSize / sizeof(T);
  if (keys.size() <= kLanes) {
    sortByCounting<1, kLanes>(keys);
  } else if (keys.size() <= 3 * kLanes) {
    sortByCounting<3, kLanes>(keys);
  } else if (keys.size() <= 6 * kLanes) {
    sortByCounting<6, kLanes>(keys);
  } else if (keys.size() <= 12 * kLanes) {
    sortByCounting<12, kLanes>(keys);
  } else if (std::ranges::is_sorted(keys, std::greater())) {
    std::ranges::reverse(keys);
  } else if (!std::ranges::is_sorted(keys)) {
    return sortInVectors(keys);
  }
  return true;
}

// Makes the bits of floats compare as integers do, or undoes that. Highway's own sort of floats has
// lost infinities in some releases.
template <typename T>
[[gnu::always_inline]] inline void flipNegatives(std::span<T> keys) {
  for (T& key : keys) key ^= key >> std::numeric_limits<T>::digits & std::numeric_limits<T>::max();
}

// The library merges a few long runs faster than they can be sorted afresh.
template <typename T>
bool isFewRuns(std::span<T> keys) {
  constexpr size_t kLeastKeys = 1024;
  constexpr int kMostRuns = 4;
  if (keys.size() < kLeastKeys) return false;
  int runs = 0;
  for (auto next = keys.begin(); next != keys.end() && runs <= kMostRuns; ++runs)
    next = std::is_sorted_until(next, keys.end());
  return runs > 1 && runs <= kMostRuns;
}

// A parallel sort passes its task, and does not mind that no more are forked.
template <typename Integer, bool kAreFloats, size_t kVectorSize>
Reply sort(Object* /*task*/, Array* array, int32_t depth, int32_t start, int32_t end) {
  Integer* first = start < 0 || end < start ? nullptr : runOf<Integer>(array, start, end - start);
  if (first == nullptr || static_cast<size_t>(end - start) > kMostAtOnce) return kDeclined;
  const std::span keys(first, static_cast<size_t>(end - start));
  if constexpr (kAreFloats) flipNegatives(keys);
  const bool isSorted = !(depth == 0 && isFewRuns(keys)) && sortIntegers<kVectorSize>(keys);
  if constexpr (kAreFloats) flipNegatives(keys);
  return isSorted ? kDone : kDeclined;
}

template <typename Integer, bool kAreFloats>
Routine sorting(KnownMethod method) {
  return byWidth<sort<Integer, kAreFloats, 16>, sort<Integer, kAreFloats, 32>,
                 sort<Integer, kAreFloats, 64>>(method, kWrites);
}

}  // namespace

std::span<const Routine> forSorting() {
  static const std::array kRoutines = {
      sorting<int32_t, false>(KnownMethod::kSortInts),
      sorting<int64_t, false>(KnownMethod::kSortLongs),
      sorting<int32_t, true>(KnownMethod::kSortFloats),
      sorting<int64_t, true>(KnownMethod::kSortDoubles),
  };
  return kRoutines;
}

}  // namespace breve::jit::routines
