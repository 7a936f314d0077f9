// Sorting ints, longs, floats and doubles with Highway's vector quicksort, in place of the
// recursive method of DualPivotQuicksort. The library has already set aside NaNs and negative
// zeros.
#include <algorithm>
#include <array>
#include <limits>

#include "jit/routines/definition.h"
#include "jit/routines/shared_library.h"

namespace breve::jit::routines {
namespace {

constexpr size_t kMostForInsertion = 16;
// A safepoint would wait too long for more, so the library splits those first.
constexpr size_t kMostAtOnce = size_t{1} << 21;

// hwy::Sorter, by its symbols, which have outlived changes to its header. It is one pointer.
template <typename T>
bool sortInVectors(std::span<T> keys) {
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

// Unlike the standard library's, it stays within the run even if another thread writes to that.
template <typename T>
void sortByInsertion(std::span<T> keys) {
  for (size_t i = 1; i < keys.size(); ++i) {
    const T key = keys[i];
    size_t place = i;
    for (; place > 0 && keys[place - 1] > key; --place) keys[place] = keys[place - 1];
    keys[place] = key;
  }
}

template <typename T>
bool sortIntegers(std::span<T> keys) {
  if (keys.size() <= kMostForInsertion) {
    sortByInsertion(keys);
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

// A parallel sort passes its task, and does not mind that no more are forked.
template <typename Integer, bool kAreFloats>
Reply sort(Object* /*task*/, Array* array, int32_t /*depth*/, int32_t start, int32_t end) {
  Integer* first = start < 0 || end < start ? nullptr : runOf<Integer>(array, start, end - start);
  if (first == nullptr || static_cast<size_t>(end - start) > kMostAtOnce) return kDeclined;
  const std::span keys(first, static_cast<size_t>(end - start));
  if constexpr (kAreFloats) flipNegatives(keys);
  const bool isSorted = sortIntegers(keys);
  if constexpr (kAreFloats) flipNegatives(keys);
  return isSorted ? kDone : kDeclined;
}

}  // namespace

std::span<const Routine> forSorting() {
  static const std::array kRoutines = {
      plain<sort<int32_t, false>>(KnownMethod::kSortInts, kWrites),
      plain<sort<int64_t, false>>(KnownMethod::kSortLongs, kWrites),
      vectorized<sort<int32_t, true>>(KnownMethod::kSortFloats, kWrites),
      vectorized<sort<int64_t, true>>(KnownMethod::kSortDoubles, kWrites),
  };
  return kRoutines;
}

}  // namespace breve::jit::routines
