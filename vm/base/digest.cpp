#include "vm/base/digest.h"

#include <nettle/sha2.h>

namespace breve {
namespace {

// Hashed first, so that no content can pass for one of another kind.
enum class Domain : uint8_t { kBytes, kText, kPair };

Digest sha256(Domain domain, const void* data, size_t size) {
  sha256_ctx context;
  sha256_init(&context);
  sha256_update(&context, sizeof(domain), reinterpret_cast<const uint8_t*>(&domain));
  if (size != 0) sha256_update(&context, size, static_cast<const uint8_t*>(data));
  Digest digest;
  sha256_digest(&context, sizeof(digest.words), reinterpret_cast<uint8_t*>(digest.words.data()));
  return digest;
}

}  // namespace

Digest Digest::of(std::span<const uint8_t> bytes) {
  return sha256(Domain::kBytes, bytes.data(), bytes.size());
}

Digest Digest::of(std::string_view text) { return sha256(Domain::kText, text.data(), text.size()); }

Digest Digest::then(Digest next) const {
  const std::array both{*this, next};
  return sha256(Domain::kPair, both.data(), sizeof(both));
}

}  // namespace breve
