// 192 bits of SHA-256, which stand for some content in this run and in later ones. A class is
// spared the verifier on the word of its digest, so nobody must be able to make two collide.
#pragma once

#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace breve {

struct Digest {
  std::array<uint64_t, 3> words{};

  static Digest of(std::span<const uint8_t> bytes);
  static Digest of(std::string_view text);
  // Stands for this content followed by the other.
  Digest then(Digest next) const;
  // Tells accidents apart, and no more.
  uint64_t hash() const { return words[0]; }

  auto operator<=>(const Digest&) const = default;

  struct Hash {
    size_t operator()(const Digest& digest) const { return digest.hash(); }
  };
};

}  // namespace breve
