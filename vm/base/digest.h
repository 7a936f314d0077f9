// A 128-bit hash that stands for some content, in this run and in later ones. It tells accidents
// apart, and is no defence against someone who sets out to make two contents collide.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace breve {

struct Digest {
  uint64_t low = 0;
  uint64_t high = 0;

  static Digest of(std::span<const uint8_t> bytes);
  static Digest of(std::string_view text);
  // Stands for this content followed by the other.
  Digest then(Digest next) const;

  auto operator<=>(const Digest&) const = default;

  struct Hash {
    size_t operator()(Digest digest) const { return digest.low; }
  };
};

}  // namespace breve
