// Arithmetic on the limbs of sun.security.util.math, for Poly1305 and the curve P-256. No library
// takes numbers in those forms. Neither a branch nor an address here depends on a number's value.
#include <array>

#include "jit/routines/scanning.h"
#include "jit/routines/secrets.h"
#include "jit/routines/vector_arithmetic.h"
#include "vm/library/routine_names.h"

namespace breve::jit::routines {
namespace {

using Wide = unsigned __int128;

constexpr int32_t kLimbCount = 5;  // in both fields

// Poly1305's sum (RFC 8439, 2.5), modulo p = 2^130 - 5 and only partly reduced. The library has it,
// and the key, in signed limbs of 26 bits.
class PolySum {
 public:
  static constexpr int32_t kBlockSize = 16;

  // False if the key is not clamped, which every key is.
  bool read(const int64_t* sum, const int64_t* key) {
    constexpr Wide kClamp = Wide{0x0fff'fffc'0fff'fffc} << 64 | 0x0fff'fffc'0fff'ffff;
    Wide wholeKey = 0;
    for (int i = 0; i < kLimbCount; ++i) wholeKey += static_cast<Wide>(key[i]) << kLimbBits * i;
    keyLow_ = static_cast<uint64_t>(wholeKey);
    keyHigh_ = static_cast<uint64_t>(wholeKey >> 64);
    // Adding 8p makes every limb positive.
    const auto positive = [&](int i) -> Wide {
      return sum[i] + 8 * (kLimbMask - (i == 0 ? 4 : 0));
    };
    const Wide lower = positive(0) + (positive(1) << kLimbBits) + (positive(2) << 2 * kLimbBits);
    const Wide upper = (lower >> 64) + (positive(3) << (3 * kLimbBits - 64)) +
                       (positive(4) << (4 * kLimbBits - 64));
    reduce(static_cast<uint64_t>(lower), static_cast<uint64_t>(upper),
           static_cast<uint64_t>(upper >> 64));
    return (wholeKey & ~kClamp) == 0;
  }

  void write(int64_t* sum) const {
    const Wide whole = Wide{middle_} << 64 | low_;
    for (int i = 0; i < kLimbCount; ++i)
      sum[i] = static_cast<int64_t>(whole >> kLimbBits * i) & kLimbMask;
    sum[kLimbCount - 1] += static_cast<int64_t>(top_ << (128 - 4 * kLimbBits));
  }

  [[gnu::always_inline]] void absorb(const uint8_t* block) {
    add(loadUnaligned<uint64_t>(block), loadUnaligned<uint64_t>(block + 8), 1);
    // keyHigh_ is a multiple of 4, and 2^130 is 5, so keyHigh_ * 2^128 is this.
    const uint64_t folded = keyHigh_ + (keyHigh_ >> 2);
    const Wide lower = Wide{low_} * keyLow_ + Wide{middle_} * folded;
    const Wide upper = Wide{low_} * keyHigh_ + Wide{middle_} * keyLow_ +
                       static_cast<uint64_t>(top_ * folded) + (lower >> 64);
    reduce(static_cast<uint64_t>(lower), static_cast<uint64_t>(upper),
           top_ * keyLow_ + static_cast<uint64_t>(upper >> 64));
  }

  // Counts the bytes that it has done, which may be none.
  [[gnu::always_inline]] int32_t absorbMany(const uint8_t* blocks, int32_t size) {
    if (size < kLeastForVectorPoly) return 0;
    Wiped<PolyWords> words;
    words.sum = {low_, middle_, top_};
    words.key = {keyLow_, keyHigh_};
    const size_t done = absorbInVectors(words, {blocks, static_cast<size_t>(size)});
    reduce(words.sum[0], words.sum[1], words.sum[2]);
    return static_cast<int32_t>(done);
  }

 private:
  static constexpr int kLimbBits = 26;
  static constexpr int64_t kLimbMask = (1 << kLimbBits) - 1;

  [[gnu::always_inline]] void add(uint64_t low, uint64_t middle, uint64_t top) {
    unsigned long carry = 0;
    low_ = __builtin_addcl(low_, low, 0, &carry);
    middle_ = __builtin_addcl(middle_, middle, carry, &carry);
    top_ += top + carry;
  }
  [[gnu::always_inline]] void reduce(uint64_t low, uint64_t middle, uint64_t top) {
    low_ = low;
    middle_ = middle;
    top_ = top & 3;
    add(5 * (top >> 2), 0, 0);
  }

  uint64_t low_, middle_, top_;
  uint64_t keyLow_, keyHigh_;
};

int64_t* limbsIn(const library::PrivateField& field, Object* authenticator) {
  Object* element = field.objectIn(authenticator);
  if (!library::fieldElement.isInstance(element)) return nullptr;
  Array* limbs = library::elementLimbs.arrayIn(element);
  return limbs == nullptr || limbs->length != kLimbCount ? nullptr
                                                         : limbs->elements<int64_t>().data();
}

// Bytes that do not fill a block wait in the object.
Reply authenticate(Object* authenticator, Array* input, int32_t start, int32_t size) {
  constexpr int32_t kBlockSize = PolySum::kBlockSize;
  const uint8_t* next = runOf<uint8_t>(input, start, size);
  auto* block = runOf<uint8_t>(library::polyBlock.arrayIn(authenticator), 0, kBlockSize);
  auto* filledPlace = library::polyBlockFilled.placeIn<int32_t>(authenticator);
  int64_t* limbs = limbsIn(library::polySum, authenticator);
  const int64_t* key = limbsIn(library::polyKey, authenticator);
  if (next == nullptr || block == nullptr || filledPlace == nullptr || limbs == nullptr ||
      key == nullptr)
    return kDeclined;
  int32_t filled = *filledPlace;
  PolySum sum;  // in registers
  if (filled < 0 || filled >= kBlockSize || !sum.read(limbs, key)) return kDeclined;
  if (filled != 0 && size >= kBlockSize - filled) {
    std::copy_n(next, kBlockSize - filled, block + filled);
    sum.absorb(block);
    next += kBlockSize - filled;
    size -= kBlockSize - std::exchange(filled, 0);
  }
  const int32_t done = sum.absorbMany(next, size);
  next += done;
  size -= done;
  for (; size >= kBlockSize; size -= kBlockSize, next += kBlockSize) sum.absorb(next);
  std::copy_n(next, size, block + filled);
  *filledPlace = filled + size;
  sum.write(limbs);
  return kDone;
}

// a * b / 2^260 modulo p = 2^256 - 2^224 + 2^192 + 2^96 - 1, in limbs of 52 bits.
Reply multiplyP256(Array* left, Array* right, Array* result) {
  constexpr int kLimbBits = 52;
  constexpr uint64_t kLimbMask = (uint64_t{1} << kLimbBits) - 1;
  constexpr std::array<uint64_t, kLimbCount> kModulus = {kLimbMask, (uint64_t{1} << 44) - 1, 0,
                                                         uint64_t{1} << 36, 0xffff'ffff'0000};
  const uint64_t* a = runOf<uint64_t>(left, 0, kLimbCount);
  const uint64_t* b = runOf<uint64_t>(right, 0, kLimbCount);
  auto* out = runOf<uint64_t>(result, 0, kLimbCount);
  if (a == nullptr || b == nullptr || out == nullptr) return kDeclined;

  // p is -1 in its lowest limb, so each of the lower limbs is the multiple of p that clears it. The
  // two lowest limbs of p + 1 make 2^96.
  std::array<uint64_t, 2 * kLimbCount> limbs;
  Wide column = 0;
#pragma unroll
  for (int i = 0; i < 2 * kLimbCount - 1; ++i) {
    Wide terms = 0;
#pragma unroll
    for (int j = 0; j < kLimbCount; ++j) {
      if (i - j < 0 || i - j >= kLimbCount) continue;
      terms += Wide{a[j]} * b[i - j];
      if (j != 0) terms += Wide{limbs[i - j]} * (kModulus[j] + (j == 1 ? 1 : 0));
    }
    column += terms;
    limbs[i] = static_cast<uint64_t>(column) & kLimbMask;
    column >>= kLimbBits;
  }
  limbs.back() = static_cast<uint64_t>(column);

  const uint64_t* product = &limbs[kLimbCount];
  std::array<uint64_t, kLimbCount> less;
  int64_t borrow = 0;
#pragma unroll
  for (int i = 0; i < kLimbCount; ++i) {
    borrow = static_cast<int64_t>(product[i] - kModulus[i]) + (borrow >> kLimbBits);
    less[i] = i == kLimbCount - 1 ? borrow : borrow & kLimbMask;
  }
  auto isBelow = static_cast<uint64_t>(borrow >> 63);
  asm("" : "+r"(isBelow));  // so that the compiler cannot make a branch of the mask
#pragma unroll
  for (int i = 0; i < kLimbCount; ++i) out[i] = (product[i] & isBelow) | (less[i] & ~isBelow);
  return kDone;
}

}  // namespace

std::span<const Routine> forPrimeFields() {
  static const std::array kRoutines = {
      vectorized<authenticate>(KnownMethod::kPoly1305, kWrites),
      withoutReceiver(vectorized<multiplyP256>(KnownMethod::kMultiplyP256, kWrites)),
  };
  return kRoutines;
}

}  // namespace breve::jit::routines
