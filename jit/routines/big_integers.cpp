// BigInteger's inner loops. Its numbers are ints with the most significant first; here they are
// 64-bit limbs with the least significant first, which takes a quarter of the multiplications.
#include <algorithm>
#include <array>

#include "jit/routines/buffer.h"
#include "jit/routines/definition.h"
#include "jit/routines/scanning.h"
#include "jit/routines/vector_arithmetic.h"

namespace breve::jit::routines {
namespace {

using Limb = uint64_t;
using Product = unsigned __int128;

// The most that the library gives to Montgomery multiplication. It splits far shorter numbers for
// any other, unless the other factor is short.
constexpr size_t kMostInts = 512;
constexpr size_t kMostLimbs = kMostInts / 2;

struct Factor {
  std::array<Limb, kMostLimbs> limbs;  // not initialized
  size_t size = 0;

  // False if they are too many, or are not all there.
  bool read(Array* array, int32_t count) {
    const uint32_t* ints = runOf<uint32_t>(array, 0, count);
    if (ints == nullptr || count == 0 || static_cast<size_t>(count) > kMostInts) return false;
    for (; count >= 2; count -= 2) limbs[size++] = Limb{ints[count - 2]} << 32 | ints[count - 1];
    if (count == 1) limbs[size++] = ints[0];
    return true;
  }
};

using Result = std::array<Limb, 2 * kMostLimbs>;

void write(const Limb* limbs, uint32_t* ints, size_t count) {
  for (; count >= 2; count -= 2, ++limbs) {
    ints[count - 1] = static_cast<uint32_t>(*limbs);
    ints[count - 2] = static_cast<uint32_t>(*limbs >> 32);
  }
  if (count == 1) ints[0] = static_cast<uint32_t>(*limbs);
}

// The sum of one column of products, in 192 bits.
struct Column {
  Limb low = 0;
  Limb middle = 0;
  Limb high = 0;

  [[gnu::always_inline]] void add(Limb a, Limb b) {
    const Product product = Product{a} * b;
    unsigned long carry = 0;
    low = __builtin_addcl(low, static_cast<Limb>(product), 0, &carry);
    middle = __builtin_addcl(middle, static_cast<Limb>(product >> 64), carry, &carry);
    high += carry;
  }
  // Adds a[i] * b[position - i] for each i from `first` up to `end`.
  [[gnu::always_inline]] void addAll(const Limb* a, const Limb* b, size_t position, size_t first,
                                     size_t end) {
#pragma unroll 4
    for (size_t i = first; i < end; ++i) add(a[i], b[position - i]);
  }
  // Leaves what is carried to the next column.
  Limb take() { return std::exchange(low, std::exchange(middle, std::exchange(high, 0))); }
};

size_t firstInColumn(size_t position, size_t otherSize) {
  return position < otherSize ? 0 : position - otherSize + 1;
}

void multiply(const Factor& a, const Factor& b, Result& product) {
  Column column;
  for (size_t i = 0; i < a.size + b.size; ++i) {
    column.addAll(a.limbs.data(), b.limbs.data(), i, firstInColumn(i, b.size),
                  std::min(i + 1, a.size));
    product[i] = column.take();
  }
}

// Each product of two different limbs occurs twice.
void square(const Factor& a, Result& product) {
  Column column;
  for (size_t i = 0; i < 2 * a.size; ++i) {
    column.addAll(a.limbs.data(), a.limbs.data(), i, firstInColumn(i, a.size), (i + 1) / 2);
    product[i] = column.take();
  }
  for (size_t i = 0; i < 2 * a.size; ++i) {
    column.add(product[i], 2);
    if (i % 2 == 0) column.add(a.limbs[i / 2], a.limbs[i / 2]);
    product[i] = column.take();
  }
}

bool isBelow(const Limb* number, const Factor& modulus) {
  size_t i = modulus.size - 1;
  while (i > 0 && number[i] == modulus.limbs[i]) --i;
  return number[i] < modulus.limbs[i];
}

// Adds the multiple of the modulus that clears the lower half, and returns what that carries out of
// the upper one. `inverse` is -1 / modulus, in one limb.
Limb reduce(Result& product, const Factor& modulus, Limb inverse) {
  const size_t size = modulus.size;
  Column column;
  // The multiplier's limbs take the place of those that they clear.
  for (size_t i = 0; i < 2 * size; ++i) {
    column.add(product[i], 1);
    column.addAll(product.data(), modulus.limbs.data(), i, firstInColumn(i, size),
                  std::min(i, size));
    product[i] = i < size ? column.low * inverse : column.low;
    if (i < size) column.add(product[i], modulus.limbs[0]);
    column.take();
  }
  return column.low;
}

// `top` is one more limb of the number.
void subtractUntilBelow(Limb* number, Limb top, const Factor& modulus) {
  while (top != 0 || !isBelow(number, modulus)) {
    unsigned long borrow = 0;
    for (size_t i = 0; i < modulus.size; ++i)
      number[i] = __builtin_subcl(number[i], modulus.limbs[i], borrow, &borrow);
    top -= borrow;
  }
}

Reply multiplyToLength(Thread& thread, Array* x, int32_t xLength, Array* y, int32_t yLength,
                       Array* z) {
  Factor a;
  Factor b;
  if (!a.read(x, xLength) || !b.read(y, yLength)) return kDeclined;
  const int32_t length = xLength + yLength;
  if (z == nullptr || z->length < length) z = newArrayInBuffer(thread, *x->type, length);
  if (z == nullptr) return kDeclined;
  Result product;
  multiply(a, b, product);
  write(product.data(), z->elements<uint32_t>().data(), length);
  return reply(z);
}

Reply squareToLength(Array* x, int32_t length, Array* z, int32_t zLength) {
  Factor a;
  auto* ints = runOf<uint32_t>(z, 0, zLength);
  if (ints == nullptr || !a.read(x, length) || zLength != 2 * length) return kDeclined;
  Result product;
  square(a, product);
  write(product.data(), ints, zLength);
  return reply(z);
}

// The result is the first `length` ints of `z`.
Reply montgomeryMultiply(Array* x, Array* y, Array* n, int32_t length, Limb inverse, Array* z) {
  Factor modulus;
  const uint32_t* left = runOf<uint32_t>(x, 0, length);
  const uint32_t* right = runOf<uint32_t>(y, 0, length);
  auto* ints = runOf<uint32_t>(z, 0, length);
  if (left == nullptr || right == nullptr || ints == nullptr || length % 2 != 0 ||
      !modulus.read(n, length) || modulus.limbs[0] * inverse + 1 != 0)
    return kDeclined;
  Result product;
  Limb* upper = &product[modulus.size];
  if (tryVectorMontgomery(left, right, n->elements<uint32_t>().first(length), inverse, upper)) {
    subtractUntilBelow(upper, upper[modulus.size], modulus);
  } else {
    Factor a;
    Factor b;
    a.read(x, length);
    if (x != y) b.read(y, length);
    x == y ? square(a, product) : multiply(a, b, product);
    subtractUntilBelow(upper, reduce(product, modulus, inverse), modulus);
  }
  write(upper, ints, length);
  return reply(z);
}

Reply montgomerySquare(Array* x, Array* n, int32_t length, Limb inverse, Array* z) {
  return montgomeryMultiply(x, x, n, length, inverse, z);
}

// Adds `factor` times the first `length` ints of `in` to `out`, `offset` ints from its end.
Reply multiplyAndAdd(Array* out, Array* in, int32_t offset, int32_t length, uint32_t factor) {
  const uint32_t* terms = runOf<uint32_t>(in, 0, length);
  if (terms == nullptr || out == nullptr || out == in || offset < 0 ||
      offset > out->length - length)
    return kDeclined;
  uint32_t* sums = out->elements<uint32_t>().data() + (out->length - offset - length);
  Limb carry = 0;
  for (int32_t i = length; i-- > 0;) {
    carry += Limb{terms[i]} * factor + sums[i];
    sums[i] = static_cast<uint32_t>(carry);
    carry >>= 32;
  }
  return reply(carry);
}

// A step of long division: subtracts `factor` times the first `length` ints of `divisor` from those
// of `rest` that follow `offset`, and returns what is borrowed.
Reply multiplyAndSubtract(Array* rest, Array* divisor, uint32_t factor, int32_t length,
                          int32_t offset) {
  const uint32_t* terms = runOf<uint32_t>(divisor, 0, length);
  auto* ints = offset == INT32_MAX ? nullptr : runOf<uint32_t>(rest, offset + 1, length);
  if (terms == nullptr || ints == nullptr || rest == divisor) return kDeclined;
  const auto limbAt = [](const uint32_t* pair) { return std::rotl(loadUnaligned<Limb>(pair), 32); };
  Limb borrow = 0;
  for (; length >= 2; length -= 2) {
    const Product product = Product{limbAt(terms + length - 2)} * factor;
    Limb limb = limbAt(ints + length - 2);
    // Only the second subtraction waits for the limb before.
    const Limb next = static_cast<Limb>(product >> 64) +
                      Limb{__builtin_sub_overflow(limb, static_cast<Limb>(product), &limb)};
    borrow = next + Limb{__builtin_sub_overflow(limb, borrow, &limb)};
    limb = std::rotl(limb, 32);
    std::memcpy(ints + length - 2, &limb, sizeof(limb));
  }
  if (length == 1) {
    const Limb product = Limb{terms[0]} * factor + borrow;
    borrow = (product >> 32) + Limb{ints[0] < static_cast<uint32_t>(product)};
    ints[0] -= static_cast<uint32_t>(product);
  }
  return reply(borrow);
}

// Each of `count` ints becomes the end of one int of `from` and the start of the next. They may be
// the same ints, or lie one further on.
[[gnu::always_inline]] inline Reply shiftPairs(uint32_t* to, const uint32_t* from, int32_t count,
                                               int32_t left) {
  constexpr int32_t kLanes = 8;
  if (to == nullptr || from == nullptr || left <= 0 || left >= 32) return kDeclined;
  const bool falls = to > from;
  int32_t done = 0;
  for (; done + kLanes <= count; done += kLanes) {
    const int32_t i = falls ? count - done - kLanes : done;
    lanesAt<kLanes>(to + i).all =
        lanesAt<kLanes>(from + i).all << left | lanesAt<kLanes>(from + i + 1).all >> (32 - left);
  }
#pragma clang loop vectorize(disable) unroll(disable)
  for (; done < count; ++done) {
    const int32_t i = falls ? count - done - 1 : done;
    to[i] = from[i] << left | from[i + 1] >> (32 - left);
  }
  return kDone;
}

Reply shiftLeft(Array* to, Array* from, int32_t start, int32_t bits, int32_t count) {
  if (count == INT32_MAX || (to == from && start != 0)) return kDeclined;
  return shiftPairs(runOf<uint32_t>(to, start, count), runOf<uint32_t>(from, 0, count + 1), count,
                    bits);
}

Reply shiftRight(Array* to, Array* from, int32_t start, int32_t bits, int32_t count) {
  if (count == INT32_MAX || start > 1 || bits < 0 || (to == from && start != 1)) return kDeclined;
  return shiftPairs(runOf<uint32_t>(to, start, count), runOf<uint32_t>(from, 0, count + 1), count,
                    32 - bits);
}

}  // namespace

std::span<const Routine> forBigIntegers() {
  static const std::array kRoutines = {
      plain<multiplyToLength>(KnownMethod::kBigMultiply, kUsesThread),
      plain<squareToLength>(KnownMethod::kBigSquare, kWrites),
      plain<multiplyAndAdd>(KnownMethod::kBigMultiplyAndAdd, kWrites),
      withoutReceiver(plain<multiplyAndSubtract>(KnownMethod::kBigMultiplyAndSubtract, kWrites)),
      vectorized<shiftLeft>(KnownMethod::kBigShiftLeft, kWrites),
      vectorized<shiftRight>(KnownMethod::kBigShiftRight, kWrites),
      plain<montgomeryMultiply>(KnownMethod::kMontgomeryMultiply, kWrites),
      plain<montgomerySquare>(KnownMethod::kMontgomerySquare, kWrites),
  };
  return kRoutines;
}

}  // namespace breve::jit::routines
