// BigInteger's multiplications. Its numbers are ints with the most significant first; here they are
// 64-bit limbs with the least significant first, which takes a quarter of the multiplications.
#include <algorithm>
#include <array>

#include "jit/routines/buffer.h"
#include "jit/routines/definition.h"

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

// Adds the multiple of the modulus that clears the lower half, and returns the upper one.
// `inverse` is -1 / modulus, in one limb.
const Limb* reduce(Result& product, const Factor& modulus, Limb inverse) {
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
  Limb* upper = &product[size];
  while (column.low != 0 || !isBelow(upper, modulus)) {
    unsigned long borrow = 0;
    for (size_t i = 0; i < size; ++i)
      upper[i] = __builtin_subcl(upper[i], modulus.limbs[i], borrow, &borrow);
    column.low -= borrow;
  }
  return upper;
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
  Factor a;
  Factor b;
  Factor modulus;
  auto* ints = runOf<uint32_t>(z, 0, length);
  if (ints == nullptr || length % 2 != 0 || !a.read(x, length) || !modulus.read(n, length) ||
      modulus.limbs[0] * inverse + 1 != 0 || (x != y && !b.read(y, length)))
    return kDeclined;
  Result product;
  x == y ? square(a, product) : multiply(a, b, product);
  write(reduce(product, modulus, inverse), ints, length);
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

}  // namespace

std::span<const Routine> forBigIntegers() {
  static const std::array kRoutines = {
      plain<multiplyToLength>(KnownMethod::kBigMultiply, kUsesThread),
      plain<squareToLength>(KnownMethod::kBigSquare, kWrites),
      plain<multiplyAndAdd>(KnownMethod::kBigMultiplyAndAdd, kWrites),
      plain<montgomeryMultiply>(KnownMethod::kMontgomeryMultiply, kWrites),
      plain<montgomerySquare>(KnownMethod::kMontgomerySquare, kWrites),
  };
  return kRoutines;
}

}  // namespace breve::jit::routines
