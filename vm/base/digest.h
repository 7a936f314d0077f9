// 192 bits of SHA-256, which identify some content in this run and in later ones. A class whose
// digest is known skips verification, so collisions must be infeasible.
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
  // The digest of this content followed by `next`'s.
  Digest then(Digest next) const;
  // For hash tables and checksums: 64 bits do not resist a deliberate collision.
  uint64_t hash() const { return words[0]; }

  auto operator<=>(const Digest&) const = default;

  struct Hash {
    size_t operator()(const Digest& digest) const { return digest.hash(); }
  };
};

}  // namespace breve
