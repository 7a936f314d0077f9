// AES and its modes, with the round keys that the class library has expanded. GCM is the counter
// mode and GHASH. Nettle does the work, unless bulk_ciphers.h is faster.
#include <nettle/aes.h>
#include <nettle/cbc.h>
#include <nettle/ctr.h>
#include <nettle/gcm.h>

#include <array>

#include "jit/routines/bulk_ciphers.h"
#include "jit/routines/scanning.h"
#include "vm/library/routine_names.h"

namespace breve::jit::routines {
namespace {

constexpr int32_t kBlockSize = AES_BLOCK_SIZE;
constexpr size_t kBlockWords = 4;
using Block = std::array<uint8_t, kBlockSize>;

enum class Direction : uint8_t { kEncrypt, kDecrypt };
using enum Direction;

// From release 3.10, Nettle keeps the keys for decrypting in the order of those for encrypting.
bool nettleDecryptsFromLastKey() {
  static const bool kDoes = [] {
    aes128_ctx context;
    aes128_set_decrypt_key(&context, Block{}.data());
    return context.keys[0] == 0;
  }();
  return kDoes;
}

// A copy of an AESCrypt's round keys, in the order of their use. Each of Nettle's three contexts is
// just such an array.
class RoundKeys {
 public:
  // False unless `cipher` is AES and has a key.
  [[gnu::always_inline]] bool read(Object* cipher, Direction direction) {
    if (cipher == nullptr || cipher->type != library::aes.ifLoaded()) return false;
    Array* array = library::aesRoundKeys.arrayIn(cipher);
    if (array == nullptr) return false;
    const std::span<const uint32_t> keys = array->elements<uint32_t>();
    size_ = keys.size();
    if (size_ != kWordsOf<aes128_ctx> && size_ != kWordsOf<aes192_ctx> &&
        size_ != kWordsOf<aes256_ctx>)
      return false;
    const auto copyRound = [&](size_t from, size_t to) {
      const auto bytes = lanesAt<kBlockSize>(reinterpret_cast<const uint8_t*>(&keys[from])).all;
      lanesAt<kBlockSize>(reinterpret_cast<uint8_t*>(&words_[to])).all = __builtin_shufflevector(
          bytes, bytes, 3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12);
    };
    const size_t first = direction == kDecrypt ? kBlockWords : 0;
#pragma unroll
    for (size_t i = first; i < words_.size(); i += kBlockWords) {
      if (i < kWordsOf<aes128_ctx> || i < size_) copyRound(i, i - first);
    }
    if (direction == kDecrypt) copyRound(0, size_ - kBlockWords);
    return true;
  }

  std::span<const uint32_t> words() const { return {words_.data(), size_}; }

  nettle_cipher_func* encryption() const {
    return reinterpret_cast<nettle_cipher_func*>(
        bySize(aes128_encrypt, aes192_encrypt, aes256_encrypt));
  }
  // Afterwards the keys are of use only to that function.
  nettle_cipher_func* prepareDecryption() {
    if (nettleDecryptsFromLastKey()) {
      for (size_t low = 0, high = size_ - kBlockWords; low < high;
           low += kBlockWords, high -= kBlockWords)
        std::swap_ranges(&words_[low], &words_[low + kBlockWords], &words_[high]);
    }
    return reinterpret_cast<nettle_cipher_func*>(
        bySize(aes128_decrypt, aes192_decrypt, aes256_decrypt));
  }
  void encryptChained(uint8_t* lastBlock, Transfer transfer) const {
    using Function = void(const void*, uint8_t*, size_t, uint8_t*, const uint8_t*);
    reinterpret_cast<Function*>(bySize(cbc_aes128_encrypt, cbc_aes192_encrypt, cbc_aes256_encrypt))(
        words_.data(), lastBlock, transfer.size, transfer.to, transfer.from);
  }

 private:
  template <typename Context>
  static constexpr size_t kWordsOf = sizeof(Context) / sizeof(uint32_t);

  void* bySize(auto* for128, auto* for192, auto* for256) const {
    if (size_ == kWordsOf<aes128_ctx>) return reinterpret_cast<void*>(for128);
    return size_ == kWordsOf<aes192_ctx> ? reinterpret_cast<void*>(for192)
                                         : reinterpret_cast<void*>(for256);
  }

  alignas(kBlockSize) Wiped<std::array<uint32_t, kWordsOf<aes256_ctx>>> words_;
  size_t size_ = 0;
};

uint8_t* blockIn(const library::PrivateField& field, Object* mode) {
  return runOf<uint8_t>(field.arrayIn(mode), 0, kBlockSize);
}

template <Direction kDirection>
[[gnu::always_inline]] inline bool cipherEachBlock(Object* cipher,
                                                   std::optional<Transfer> transfer) {
  RoundKeys keys;
  if (!transfer || transfer->size % kBlockSize != 0 || !keys.read(cipher, kDirection)) return false;
  transfer->resolveOverlap();
  constexpr AesMode kMode = kDirection == kEncrypt ? AesMode::kEcbEncrypt : AesMode::kEcbDecrypt;
  if (transfer->size > kBlockSize && tryBulkAes(kMode, keys.words(), nullptr, *transfer))
    return true;
  const auto function = kDirection == kEncrypt ? keys.encryption() : keys.prepareDecryption();
  function(keys.words().data(), transfer->size, transfer->to, transfer->from);
  return true;
}

// The library reads the whole block before it writes, so the two may overlap in any way.
template <Direction kDirection>
Reply oneBlock(Object* cipher, Array* in, int32_t inStart, Array* out, int32_t outStart) {
  const uint8_t* from = runOf<uint8_t>(in, inStart, kBlockSize);
  auto* to = runOf<uint8_t>(out, outStart, kBlockSize);
  if (from == nullptr || to == nullptr) return kDeclined;
  const auto input = loadUnaligned<Block>(from);
  return cipherEachBlock<kDirection>(cipher, Transfer{input.data(), to, kBlockSize}) ? kDone
                                                                                     : kDeclined;
}

template <Direction kDirection>
Reply codeBook(Object* mode, Array* in, int32_t inStart, int32_t size, Array* out,
               int32_t outStart) {
  return cipherEachBlock<kDirection>(library::modeCipher.objectIn(mode),
                                     Transfer::of(in, inStart, size, out, outStart))
             ? reply(size)
             : kDeclined;
}

void decryptChained(RoundKeys& keys, uint8_t* lastBlock, Transfer transfer) {
  const auto nextLast = loadUnaligned<Block>(transfer.from + transfer.size - kBlockSize);
  if (tryBulkAes(AesMode::kCbcDecrypt, keys.words(), lastBlock, transfer)) {
    std::ranges::copy(nextLast, lastBlock);
  } else {
    cbc_decrypt(keys.words().data(), keys.prepareDecryption(), kBlockSize, lastBlock, transfer.size,
                transfer.to, transfer.from);
  }
}

template <Direction kDirection>
Reply chainBlocks(Object* mode, Array* in, int32_t inStart, int32_t size, Array* out,
                  int32_t outStart) {
  auto transfer = Transfer::of(in, inStart, size, out, outStart);
  RoundKeys keys;
  uint8_t* lastBlock = blockIn(library::cbcLastBlock, mode);
  if (!transfer || size == 0 || size % kBlockSize != 0 || lastBlock == nullptr ||
      !keys.read(library::modeCipher.objectIn(mode), kDirection))
    return kDeclined;
  transfer->resolveOverlap();
  if constexpr (kDirection == kEncrypt) {
    keys.encryptChained(lastBlock, *transfer);
  } else {
    decryptChained(keys, lastBlock, *transfer);
  }
  return reply(size);
}

// Of whole blocks. The counter is one big-endian number of 128 bits.
void countBlocks(const RoundKeys& keys, uint8_t* counter, Transfer transfer) {
  uint8_t* lastWord = counter + kBlockSize - sizeof(uint32_t);
  const uint64_t end =
      __builtin_bswap32(loadUnaligned<uint32_t>(lastWord)) + transfer.size / kBlockSize;
  if (end <= UINT32_MAX && tryBulkAes(AesMode::kCounter, keys.words(), counter, transfer)) {
    const uint32_t word = __builtin_bswap32(static_cast<uint32_t>(end));
    std::memcpy(lastWord, &word, sizeof(word));
  } else if (transfer.size != 0) {
    ctr_crypt(keys.words().data(), keys.encryption(), kBlockSize, counter, transfer.size,
              transfer.to, transfer.from);
  }
}

Reply countAndCipher(Object* mode, Array* in, int32_t inStart, int32_t size, Array* out,
                     int32_t outStart) {
  auto transfer = Transfer::of(in, inStart, size, out, outStart);
  RoundKeys keys;
  uint8_t* counter = blockIn(library::counterBlock, mode);
  uint8_t* stream = blockIn(library::counterKeyStream, mode);
  auto* usedPlace = library::counterKeyStreamUsed.placeIn<int32_t>(mode);
  if (!transfer || counter == nullptr || stream == nullptr || usedPlace == nullptr)
    return kDeclined;
  int32_t used = *usedPlace;
  if (used < 0 || used > kBlockSize || !keys.read(library::modeCipher.objectIn(mode), kEncrypt))
    return kDeclined;
  transfer->resolveOverlap();
  used += transfer->applyKeyStream(stream + used, kBlockSize - used);
  countBlocks(keys, counter, transfer->take(transfer->size / kBlockSize * kBlockSize));
  if (transfer->size != 0) {
    countBlocks(keys, counter, {Block{}.data(), stream, kBlockSize});
    used = transfer->applyKeyStream(stream, kBlockSize);
  }
  *usedPlace = used;
  return reply(size);
}

// The library has a block as two big-endian longs.
void swapLongs(const void* from, void* to) {
  const auto longs = loadUnaligned<std::array<uint64_t, 2>>(from);
  const std::array swapped = {__builtin_bswap64(longs[0]), __builtin_bswap64(longs[1])};
  std::memcpy(to, swapped.data(), sizeof(swapped));
}

// Without the CPU's carry-less multiplication, Nettle would index tables by secrets. The library's
// own code does not.
Reply ghash(Array* data, int32_t start, int32_t count, Array* stateArray, Array* subkeyArray) {
  if (count < 0 || count > INT32_MAX / kBlockSize || !hasCarrylessMultiply()) return kDeclined;
  const uint8_t* first = runOf<uint8_t>(data, start, count * kBlockSize);
  auto* state = runOf<uint64_t>(stateArray, 0, 2);
  const uint64_t* subkeyLongs = runOf<uint64_t>(subkeyArray, 0, 2);
  if (first == nullptr || state == nullptr || subkeyLongs == nullptr) return kDeclined;
  const std::span blocks(first, static_cast<size_t>(count) * kBlockSize);
  Wiped<Block> subkey;
  swapLongs(subkeyLongs, subkey.data());
  Wiped<gcm_ctx> context;
  swapLongs(state, context.x.b);
  if (!tryBulkGhash(subkey.data(), context.x.b, blocks)) {
    // Nettle gets the subkey by encrypting a block, so this cipher just hands it over.
    const auto giveSubkey = [](const void* given, size_t size, uint8_t* to, const uint8_t*) {
      std::memcpy(to, given, size);
    };
    Wiped<gcm_key> powers;
    gcm_set_key(&powers, subkey.data(), giveSubkey);
    context.auth_size = context.data_size = 0;
    gcm_update(&context, &powers, blocks.size(), blocks.data());
  }
  swapLongs(context.x.b, state);
  return kDone;
}

}  // namespace

std::span<const Routine> forAes() {
  static const std::array kRoutines = {
      vectorized<oneBlock<kEncrypt>>(KnownMethod::kAesEncrypt, kWrites),
      vectorized<oneBlock<kDecrypt>>(KnownMethod::kAesDecrypt, kWrites),
      vectorized<codeBook<kEncrypt>>(KnownMethod::kEcbEncrypt, kWrites),
      vectorized<codeBook<kDecrypt>>(KnownMethod::kEcbDecrypt, kWrites),
      vectorized<chainBlocks<kEncrypt>>(KnownMethod::kCbcEncrypt, kWrites),
      vectorized<chainBlocks<kDecrypt>>(KnownMethod::kCbcDecrypt, kWrites),
      vectorized<countAndCipher>(KnownMethod::kCounterMode, kWrites),
      vectorized<ghash>(KnownMethod::kGhash, kWrites),
  };
  return kRoutines;
}

}  // namespace breve::jit::routines
