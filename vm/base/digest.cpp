#include "vm/base/digest.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <array>

namespace breve {
namespace {

Digest hash(const void* data, size_t size) {
  const XXH128_hash_t result = XXH3_128bits(data, size);
  return {result.low64, result.high64};
}

}  // namespace

Digest Digest::of(std::span<const uint8_t> bytes) { return hash(bytes.data(), bytes.size()); }

Digest Digest::of(std::string_view text) { return hash(text.data(), text.size()); }

Digest Digest::then(Digest next) const {
  const std::array both{*this, next};
  return hash(both.data(), sizeof(both));
}

}  // namespace breve
