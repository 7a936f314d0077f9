// Comparing, searching, hashing and recoding text. A string's bytes are Latin-1 or UTF-16.
#include "jit/routines/buffer.h"
#include "jit/routines/definition.h"
#include "jit/routines/scanning.h"
#include "vm/library/routine_names.h"

namespace breve::jit::routines {
namespace {

using Latin1 = uint8_t;
using Utf16 = uint16_t;

template <typename Unit>
int32_t lengthOf(const Array& text) {
  return text.length / static_cast<int32_t>(sizeof(Unit));
}

uint8_t* bytesOf(Array& text) { return text.elements<uint8_t>().data(); }

Reply equals(Array* a, Array* b) {
  if (a == nullptr || b == nullptr) return kDeclined;
  const auto size = static_cast<size_t>(a->length);
  return reply(a->length == b->length &&
               firstDifference<Start::kAligned>(bytesOf(*a), bytesOf(*b), size) == size);
}

template <typename Unit>
Reply compare(Array* a, Array* b) {
  if (a == nullptr || b == nullptr) return kDeclined;
  const auto shared = static_cast<size_t>(std::min(a->length, b->length));
  const size_t position = firstDifference<Start::kAligned>(bytesOf(*a), bytesOf(*b), shared);
  if (position == shared) return reply(lengthOf<Unit>(*a) - lengthOf<Unit>(*b));
  const auto unitOf = [&](Array* text) {
    return reinterpret_cast<Unit*>(bytesOf(*text))[position / sizeof(Unit)];
  };
  return reply(unitOf(a) - unitOf(b));
}

Reply compareMixed(Array* latin1, Array* utf16) {
  constexpr int32_t kLanes = 16;
  if (latin1 == nullptr || utf16 == nullptr) return kDeclined;
  const Latin1* a = bytesOf(*latin1);
  const auto* b = reinterpret_cast<const Utf16*>(bytesOf(*utf16));
  const int32_t shared = std::min(latin1->length, lengthOf<Utf16>(*utf16));
  int32_t i = 0;
  for (; i <= shared - kLanes; i += kLanes) {
    const auto widened = __builtin_convertvector(lanesAt<kLanes>(a + i).all, Lanes<Utf16, kLanes>);
    if (const uint64_t differing = bitsOf<kLanes>(widened != lanesAt<kLanes>(b + i).all)) {
      i += std::countr_zero(differing);
      break;
    }
  }
  while (i < shared && a[i] == b[i]) ++i;
  return reply(i < shared ? a[i] - b[i] : latin1->length - lengthOf<Utf16>(*utf16));
}

template <typename Unit>
Reply hash(Array* text) {
  if (text == nullptr) return kDeclined;
  return reply(polynomialHash(0, reinterpret_cast<Unit*>(bytesOf(*text)), lengthOf<Unit>(*text)));
}

// The first i below `count` at which `text` has `first`, has `last` at `distance` from there, and
// `accepts(i)`. Otherwise -1.
template <typename Unit, ptrdiff_t kLanes = 32, typename Predicate>
[[gnu::always_inline]] inline ptrdiff_t findPair(const Unit* text, ptrdiff_t count, Unit first,
                                                 Unit last, ptrdiff_t distance, Predicate accepts) {
  if (count >= kLanes) {
    // The last vector overlaps the one before.
    for (ptrdiff_t i = 0;; i = std::min(i + kLanes, count - kLanes)) {
      const auto matches = (lanesAt<kLanes>(text + i).all == first) &
                           (lanesAt<kLanes>(text + i + distance).all == last);
      for (uint64_t bits = bitsOf<kLanes>(matches); bits != 0; bits &= bits - 1) {
        if (accepts(i + std::countr_zero(bits))) return i + std::countr_zero(bits);
      }
      if (i == count - kLanes) return -1;
    }
  }
  if constexpr (kLanes * sizeof(Unit) > kArrayBaseOffset) {
    return findPair<Unit, kLanes / 2>(text, count, first, last, distance, accepts);
  } else {
    // One vector that ends with the text. What comes before that is at worst the array's header.
    if (count <= 0) return -1;
    const Unit* start = text + count - kLanes;
    const auto matches =
        (lanesAt<kLanes>(start).all == first) & (lanesAt<kLanes>(start + distance).all == last);
    for (uint64_t bits = bitsOf<kLanes>(matches) >> (kLanes - count); bits != 0; bits &= bits - 1) {
      if (accepts(std::countr_zero(bits))) return std::countr_zero(bits);
    }
    return -1;
  }
}

template <typename Unit>
Reply indexOfUnit(Array* text, int32_t unit, int32_t from, int32_t end) {
  const Unit* first =
      from < 0 || end < from ? nullptr : runOf<Unit, uint8_t>(text, from, end - from);
  const auto wanted = static_cast<Unit>(unit);
  if (first == nullptr || wanted != unit) return kDeclined;
  constexpr int32_t kShortestForMemchr = 128;
  ptrdiff_t position = -1;
  if (sizeof(Unit) != 1 || end - from < kShortestForMemchr) {
    position = findPair(first, end - from, wanted, wanted, 0, [](ptrdiff_t) { return true; });
  } else if (const void* found = std::memchr(first, wanted, end - from)) {
    position = static_cast<const Unit*>(found) - first;
  }
  return reply(position < 0 ? -1 : from + position);
}

template <typename Unit, typename WantedUnit>
[[gnu::always_inline]] inline Reply indexOfFrom(Array* text, int32_t length, Array* wanted,
                                                int32_t wantedLength, int32_t from) {
  const Unit* units = runOf<Unit, uint8_t>(text, 0, length);
  const WantedUnit* pattern = runOf<WantedUnit, uint8_t>(wanted, 0, wantedLength);
  if (units == nullptr || pattern == nullptr || wantedLength == 0 || from < 0) return kDeclined;
  const ptrdiff_t last = wantedLength - 1;
  const ptrdiff_t position =
      findPair<Unit>(units + from, ptrdiff_t{length} - last - from, pattern[0], pattern[last], last,
                     [&](ptrdiff_t i) {
                       ptrdiff_t same = 1;
                       while (same < last && units[from + i + same] == pattern[same]) ++same;
                       return same >= last;
                     });
  return reply(position < 0 ? -1 : from + position);
}

template <typename Unit, typename WantedUnit>
Reply indexOf(Array* text, Array* wanted) {
  if (text == nullptr || wanted == nullptr) return kDeclined;
  return indexOfFrom<Unit, WantedUnit>(text, lengthOf<Unit>(*text), wanted,
                                       lengthOf<WantedUnit>(*wanted), 0);
}

// False, with nothing written, if one of the units is above kHighest.
template <uint32_t kHighest, size_t kLanes, typename From, typename To>
[[gnu::always_inline]] inline bool convertVector(const From* from, To to, size_t i) {
  const Lanes<From, kLanes> units = lanesAt<kLanes>(from + i).all;
  if (__builtin_reduce_or(units & static_cast<From>(~kHighest)) != 0) return false;
  if constexpr (std::is_pointer_v<To>) {
    using Converted = Lanes<std::remove_pointer_t<To>, kLanes>;
    lanesAt<kLanes>(to + i).all = __builtin_convertvector(units, Converted);
  }
  return true;
}

// Converts units for as long as they are at most kHighest, and counts them. With no `to`, only
// counts.
template <uint32_t kHighest, size_t kLanes = 32, typename From, typename To>
[[gnu::always_inline]] inline size_t convertUnits(const From* from, To to, size_t count,
                                                  size_t i = 0) {
  while (i + kLanes <= count && convertVector<kHighest, kLanes>(from, to, i)) i += kLanes;
  // The last vector overlaps the one before, as a loop over the rest would be mispredicted.
  if (count >= kLanes && i + kLanes > count &&
      convertVector<kHighest, kLanes>(from, to, count - kLanes))
    return count;
  if constexpr (kLanes > 4)
    return convertUnits < kHighest, kLanes == 32 ? 8 : 4 > (from, to, count, i);
#pragma clang loop vectorize(disable) unroll(disable)
  for (; i < count && from[i] <= kHighest; ++i) {
    if constexpr (std::is_pointer_v<To>) to[i] = from[i];
  }
  return i;
}

template <typename Stored>
Reply inflate(Array* source, int32_t sourceIndex, Array* destination, int32_t destinationIndex,
              int32_t count) {
  const Latin1* from = runOf<Latin1>(source, sourceIndex, count);
  auto* to = runOf<Utf16, Stored>(destination, destinationIndex, count);
  if (from == nullptr || to == nullptr) return kDeclined;
  convertUnits<0xff>(from, to, count);
  return kDone;
}

template <typename Stored, uint32_t kHighest>
[[gnu::always_inline]] inline Reply encode(Array* source, int32_t sourceIndex, Array* destination,
                                           int32_t destinationIndex, int32_t count) {
  const Utf16* from = runOf<Utf16, Stored>(source, sourceIndex, count);
  auto* to = runOf<Latin1>(destination, destinationIndex, count);
  return from == nullptr || to == nullptr ? kDeclined
                                          : reply(convertUnits<kHighest>(from, to, count));
}

template <typename Stored>
Reply compress(Array* source, int32_t sourceIndex, Array* destination, int32_t destinationIndex,
               int32_t count) {
  const Reply done =
      encode<Stored, 0xff>(source, sourceIndex, destination, destinationIndex, count);
  return done == reply(count) || done == kDeclined || library::compressTellsWhereItStopped()
             ? done
             : reply(0);
}

Reply getChars(Array* text, int32_t begin, int32_t end, Array* destination,
               int32_t destinationIndex) {
  if (begin < 0 || end < begin) return kDeclined;
  const Utf16* from = runOf<Utf16, uint8_t>(text, begin, end - begin);
  auto* to = runOf<Utf16>(destination, destinationIndex, end - begin);
  if (from == nullptr || to == nullptr) return kDeclined;
  std::copy_n(from, end - begin, to);
  return kDone;
}

Reply toBytes(Thread& thread, Array* chars, int32_t start, int32_t count) {
  const Utf16* from = runOf<Utf16>(chars, start, count);
  if (from == nullptr || count > INT32_MAX / 2) return kDeclined;
  Array* text = newArrayInBuffer(thread, primitiveArrayClass(BasicType::kByte), 2 * count);
  if (text == nullptr) return kDeclined;
  std::memcpy(bytesOf(*text), from, count * sizeof(Utf16));
  return reply(text);
}

[[gnu::always_inline]] inline Reply countPositives(Array* bytes, int32_t start, int32_t count) {
  const uint8_t* first = runOf<uint8_t>(bytes, start, count);
  return first == nullptr ? kDeclined : reply(convertUnits<0x7f>(first, nullptr, count));
}

Reply hasNegatives(Array* bytes, int32_t start, int32_t count) {
  const Reply positives = countPositives(bytes, start, count);
  return positives == kDeclined ? kDeclined : reply(positives != reply(count));
}

}  // namespace

std::span<const Routine> forStrings() {
  static const std::array kRoutines = {
      vectorized<equals>(KnownMethod::kLatin1Equals, kReads),
      vectorized<compare<Latin1>>(KnownMethod::kLatin1Compare, kReads),
      vectorized<compare<Utf16>>(KnownMethod::kUtf16Compare, kReads),
      vectorized<compareMixed>(KnownMethod::kMixedCompare, kReads),
      vectorized<hash<Latin1>>(KnownMethod::kLatin1Hash, kReads),
      vectorized<hash<Utf16>>(KnownMethod::kUtf16Hash, kReads),
      byWidth<indexOfUnit<Latin1>>(KnownMethod::kLatin1IndexOfChar, kReads),
      byWidth<indexOfUnit<Utf16>>(KnownMethod::kUtf16IndexOfChar, kReads),
      byWidth<indexOf<Latin1, Latin1>>(KnownMethod::kLatin1IndexOf, kReads),
      byWidth<indexOf<Utf16, Utf16>>(KnownMethod::kUtf16IndexOf, kReads),
      byWidth<indexOf<Utf16, Latin1>>(KnownMethod::kMixedIndexOf, kReads),
      byWidth<indexOfFrom<Latin1, Latin1>>(KnownMethod::kLatin1IndexOfFrom, kReads),
      byWidth<indexOfFrom<Utf16, Utf16>>(KnownMethod::kUtf16IndexOfFrom, kReads),
      byWidth<indexOfFrom<Utf16, Latin1>>(KnownMethod::kMixedIndexOfFrom, kReads),
      vectorized<inflate<Utf16>>(KnownMethod::kInflateToChars, kWritesElements),
      vectorized<inflate<uint8_t>>(KnownMethod::kInflateToBytes, kWritesElements),
      vectorized<compress<Utf16>>(KnownMethod::kCompressChars, kWritesElements),
      vectorized<compress<uint8_t>>(KnownMethod::kCompressBytes, kWritesElements),
      plain<getChars>(KnownMethod::kUtf16GetChars, kWritesElements),
      plain<toBytes>(KnownMethod::kUtf16ToBytes, kUsesThread),
      vectorized<hasNegatives>(KnownMethod::kHasNegatives, kReads),
      vectorized<countPositives>(KnownMethod::kCountPositives, kReads),
      vectorized<encode<Utf16, 0x7f>>(KnownMethod::kEncodeAscii, kWritesElements),
      vectorized<encode<uint8_t, 0xff>>(KnownMethod::kEncodeIsoBytes, kWritesElements),
      vectorized<encode<Utf16, 0xff>>(KnownMethod::kEncodeIsoChars, kWritesElements),
  };
  return kRoutines;
}

}  // namespace breve::jit::routines
