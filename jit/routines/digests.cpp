// MD5, SHA-1, SHA-2 and SHA-3, on the state that the class library keeps. The first three come from
// Nettle, and from OpenSSL once a program has hashed enough to repay the loading of that.
#define OPENSSL_SUPPRESS_DEPRECATED  // its newer interface hides the state
#include <nettle/md5.h>
#include <nettle/sha1.h>
#include <nettle/sha2.h>
#include <openssl/md5.h>
#include <openssl/sha.h>

#include <algorithm>
#include <array>
#include <atomic>

#include "jit/routines/keccak.h"
#include "jit/routines/scanning.h"
#include "jit/routines/secrets.h"
#include "jit/routines/shared_library.h"
#include "vm/library/routine_names.h"

namespace breve::jit::routines {
namespace {

// Adds whole blocks to the digest's state. False if that is not of the expected form.
using Compress = bool(Object* digest, std::span<const uint8_t> blocks, size_t blockSize);

// Both libraries' contexts begin with the state, and zero suits all their other members.
template <typename Context, typename Word>
void updateState(std::span<Word> state, auto update) {
  Wiped<Context> context;  // the state of an HMAC is as good as its key
  Context& plain = context;
  plain = {};
  std::memcpy(&plain, state.data(), state.size_bytes());
  update(&plain);
  std::memcpy(state.data(), &plain, state.size_bytes());
}

// Counts `size` more bytes.
bool hasHashedMuch(size_t size) {
  constexpr size_t kMuch = size_t{8} << 20;
  static constinit std::atomic<size_t> hashed = 0;
  return hashed.load(std::memory_order_relaxed) >= kMuch ||
         hashed.fetch_add(size, std::memory_order_relaxed) + size >= kMuch;
}

template <typename Context, typename OpenSslContext>
[[gnu::always_inline]] inline bool compressWith(void (*update)(Context*, size_t, const uint8_t*),
                                                const char* openSslUpdate, Array* stateArray,
                                                std::span<const uint8_t> blocks, size_t blockSize) {
  static_assert(offsetof(Context, state) == 0);
  using Word = std::remove_extent_t<decltype(Context::state)>;
  constexpr size_t kWords = std::extent_v<decltype(Context::state)>;
  Word* first = runOf<Word>(stateArray, 0, kWords);
  if (first == nullptr || blockSize != sizeof(Context::block)) return false;
  const std::span<Word> state(first, kWords);
  if (hasHashedMuch(blocks.size())) {
    static const auto kUpdate =
        loadFunction<int(OpenSslContext*, const void*, size_t)>("libcrypto.so.3", openSslUpdate);
    if (kUpdate != nullptr) {
      updateState<OpenSslContext>(
          state, [&](OpenSslContext* context) { kUpdate(context, blocks.data(), blocks.size()); });
      return true;
    }
  }
  updateState<Context>(state,
                       [&](Context* context) { update(context, blocks.size(), blocks.data()); });
  return true;
}

bool md5(Object* digest, std::span<const uint8_t> blocks, size_t blockSize) {
  return compressWith<md5_ctx, MD5_CTX>(md5_update, "MD5_Update", library::md5State.arrayIn(digest),
                                        blocks, blockSize);
}

bool sha1(Object* digest, std::span<const uint8_t> blocks, size_t blockSize) {
  return compressWith<sha1_ctx, SHA_CTX>(sha1_update, "SHA1_Update",
                                         library::sha1State.arrayIn(digest), blocks, blockSize);
}

bool sha256(Object* digest, std::span<const uint8_t> blocks, size_t blockSize) {
  return compressWith<sha256_ctx, SHA256_CTX>(
      sha256_update, "SHA256_Update", library::sha256State.arrayIn(digest), blocks, blockSize);
}

bool sha512(Object* digest, std::span<const uint8_t> blocks, size_t blockSize) {
  return compressWith<sha512_ctx, SHA512_CTX>(
      sha512_update, "SHA512_Update", library::sha512State.arrayIn(digest), blocks, blockSize);
}

Sponge* spongeIn(Array* lanes) {
  return reinterpret_cast<Sponge*>(runOf<uint64_t>(lanes, 0, std::tuple_size_v<Sponge>));
}

Sponge* spongeOf(Object* digest) {
  if (Array* lanes = library::sha3Lanes.arrayIn(digest)) return spongeIn(lanes);
  return reinterpret_cast<Sponge*>(
      runOf<uint64_t, uint8_t>(library::sha3Bytes.arrayIn(digest), 0, std::tuple_size_v<Sponge>));
}

bool absorb(Object* digest, std::span<const uint8_t> blocks, size_t blockSize) {
  Sponge* sponge = spongeOf(digest);
  if (sponge == nullptr || blockSize > sizeof(*sponge) || blockSize % sizeof(uint64_t) != 0)
    return false;
  for (; !blocks.empty(); blocks = blocks.subspan(blockSize)) {
    for (size_t i = 0; i < blockSize / sizeof(uint64_t); ++i)
      (*sponge)[i] ^= loadUnaligned<uint64_t>(&blocks[i * sizeof(uint64_t)]);
    permute(*sponge);
  }
  return true;
}

Reply permuteIfThere(Sponge* sponge) {
  if (sponge == nullptr) return kDeclined;
  permute(*sponge);
  return kDone;
}

Reply permuteDigest(Object* digest) { return permuteIfThere(spongeOf(digest)); }
Reply permuteLanes(Array* lanes) { return permuteIfThere(spongeIn(lanes)); }

Reply permuteTwo(Array* first, Array* second) {
  if (spongeIn(second) == nullptr || spongeIn(first) == nullptr) return kDeclined;
  permute(*spongeIn(first), *spongeIn(second));
  return reply(1);
}

// Does each block that starts at or before `last`, and gives the index after them.
[[gnu::always_inline]] inline Reply compressUpTo(Compress* compress, Object* digest, Array* bytes,
                                                 int32_t start, int32_t last) {
  const int32_t* blockSize = library::digestBlockSize.placeIn<int32_t>(digest);
  if (compress == nullptr || blockSize == nullptr || *blockSize <= 0 || start < 0 || last < start ||
      last > INT32_MAX - *blockSize)
    return kDeclined;
  const int32_t size = ((last - start) / *blockSize + 1) * *blockSize;
  const uint8_t* first = runOf<uint8_t>(bytes, start, size);
  return first != nullptr && compress(digest, {first, static_cast<size_t>(size)}, *blockSize)
             ? reply(start + size)
             : kDeclined;
}

template <Compress* kCompress>
Reply oneBlock(Object* digest, Array* bytes, int32_t start) {
  return compressUpTo(kCompress, digest, bytes, start, start) == kDeclined ? kDeclined : kDone;
}

// Null for MD2 and MD4. Only the library can extend DigestBase, so a name is proof enough.
Compress* compressorOf(const Class* type) {
  for (; type != nullptr; type = type->superclass) {
    if (type->name == library::md5.name()) return md5;
    if (type->name == library::sha1.name()) return sha1;
    if (type->name == library::sha256.name()) return sha256;
    if (type->name == library::sha512.name()) return sha512;
    if (type->name == library::sha3.name()) return absorb;
  }
  return nullptr;
}

Reply manyBlocks(Object* digest, Array* bytes, int32_t start, int32_t last) {
  return compressUpTo(compressorOf(digest->type), digest, bytes, start, last);
}

}  // namespace

std::span<const Routine> forDigests() {
  static const std::array kRoutines = {
      plain<oneBlock<md5>>(KnownMethod::kMd5, kWrites),
      plain<oneBlock<sha1>>(KnownMethod::kSha1, kWrites),
      plain<oneBlock<sha256>>(KnownMethod::kSha256, kWrites),
      plain<oneBlock<sha512>>(KnownMethod::kSha512, kWrites),
      plain<oneBlock<absorb>>(KnownMethod::kSha3, kWrites),
      plain<manyBlocks>(KnownMethod::kDigestBlocks, kWrites),
      plain<permuteDigest>(KnownMethod::kKeccakOfDigest, kWrites),
      plain<permuteLanes>(KnownMethod::kKeccak, kWrites),
      plain<permuteTwo>(KnownMethod::kDoubleKeccak, kWrites),
  };
  return kRoutines;
}

}  // namespace breve::jit::routines
