// SHA-3's permutation (FIPS 202, 3.2). Nettle's is slower than the class library's
// compiled bytecode, and OpenSSL does not export its own.
#include "jit/routines/keccak.h"

#include <cstddef>
#include <utility>

#include "jit/routines/cpu.h"
#include "jit/routines/scanning.h"

namespace breve::jit::routines {
namespace {

constexpr size_t kSide = 5;
constexpr size_t kRounds = 24;

// Algorithms 5 and 6.
constexpr auto kRoundConstants = [] {
  std::array<uint64_t, kRounds> constants{};
  uint32_t shiftRegister = 1;
  for (uint64_t& constant : constants) {
    for (int j = 0; j < 7; ++j) {
      constant |= uint64_t{shiftRegister & 1} << ((1 << j) - 1);
      shiftRegister = shiftRegister << 1 ^ (shiftRegister >> 7) * 0x171;
    }
  }
  return constants;
}();

// Algorithm 2.
constexpr auto kRotations = [] {
  std::array<int, kSide * kSide> rotations{};
  for (size_t t = 0, x = 1, y = 0; t < kRounds; ++t) {
    rotations[x + kSide * y] = static_cast<int>((t + 1) * (t + 2) / 2 % 64);
    x = std::exchange(y, (2 * x + 3 * y) % kSide);
  }
  return rotations;
}();

// A Lane is a word, or a vector with a word of each of several sponges.
template <typename Lane>
using State = std::array<Lane, kSide * kSide>;

template <typename Lane>
[[gnu::always_inline]] inline Lane rotate(Lane lane, int bits) {
  return lane << bits | lane >> (-bits & 63);
}

template <typename Lane>
[[gnu::always_inline]] inline void runRound(const State<Lane>& from, State<Lane>& to,
                                            uint64_t constant) {
  std::array<Lane, kSide> parities;
#pragma unroll
  for (size_t x = 0; x < kSide; ++x)
    parities[x] = from[x] ^ from[x + 5] ^ from[x + 10] ^ from[x + 15] ^ from[x + 20];
  std::array<Lane, kSide> theta;
#pragma unroll
  for (size_t x = 0; x < kSide; ++x)
    theta[x] = parities[(x + 4) % kSide] ^ rotate(parities[(x + 1) % kSide], 1);
#pragma unroll
  for (size_t y = 0; y < kSide; ++y) {
    std::array<Lane, kSide> row;
#pragma unroll
    for (size_t x = 0; x < kSide; ++x) {
      const size_t column = (x + 3 * y) % kSide;
      row[x] = rotate(from[column + kSide * x] ^ theta[column], kRotations[column + kSide * x]);
    }
#pragma unroll
    for (size_t x = 0; x < kSide; ++x)
      to[x + kSide * y] = row[x] ^ (~row[(x + 1) % kSide] & row[(x + 2) % kSide]);
  }
  to[0] ^= constant;
}

template <typename Lane>
[[gnu::always_inline]] inline void runRounds(State<Lane>& state) {
  for (size_t round = 0; round < kRounds; round += 2) {
    State<Lane> between;
    runRound(state, between, kRoundConstants[round]);
    runRound(between, state, kRoundConstants[round + 1]);
  }
}

void permuteOne(Sponge* sponge) {
  Sponge state = *sponge;
  runRounds(state);
  *sponge = state;
}

void permuteTogether(Sponge* first, Sponge* second) {
  State<Lanes<uint64_t, 2>> state;
  for (size_t i = 0; i < state.size(); ++i)
    state[i] = Lanes<uint64_t, 2>{(*first)[i], (*second)[i]};
  runRounds(state);
  for (size_t i = 0; i < state.size(); ++i) {
    (*first)[i] = state[i][0];
    (*second)[i] = state[i][1];
  }
}

}  // namespace

void permute(Sponge& sponge) {
  static const auto kRun = bestVersionOf<permuteOne>();
  kRun(&sponge);
}

// Vectors gain only where they can rotate, and have registers for the whole state.
void permute(Sponge& first, Sponge& second) {
  static const bool kUsesVectors = vectorWidth() == Width::kWidest;
  if (kUsesVectors && &first != &second)
    return widestVersionOf<permuteTogether>(permuteTogether)(&first, &second);
  permute(first);
  permute(second);
}

}  // namespace breve::jit::routines
