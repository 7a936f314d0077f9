// ChaCha20 (RFC 8439). Nettle does the work, unless bulk_ciphers.h is faster.
#include <nettle/chacha.h>

#include <array>

#include "jit/routines/bulk_ciphers.h"
#include "vm/library/routine_names.h"

namespace breve::jit::routines {
namespace {

constexpr int32_t kBlockSize = CHACHA_BLOCK_SIZE;
constexpr int32_t kStateWords = 16;
constexpr size_t kCounterWord = 12;

// If the input ends within a block, leaves the rest of that block's key stream in `stream`.
void cipherFrom(chacha_ctx& context, Transfer transfer, uint8_t* stream) {
  if (tryBulkChaCha(context.state, transfer, stream)) return;
  const Transfer blocks = transfer.take(transfer.size / kBlockSize * kBlockSize);
  chacha_crypt32(&context, blocks.size, blocks.to, blocks.from);
  if (transfer.size == 0) return;
  chacha_crypt32(&context, kBlockSize, stream, std::array<uint8_t, kBlockSize>{}.data());
  transfer.applyKeyStream(stream, kBlockSize);
}

Reply transform(Object* cipher, Array* in, int32_t inStart, int32_t size, Array* out,
                int32_t outStart) {
  auto transfer = Transfer::of(in, inStart, size, out, outStart);
  const uint32_t* state = runOf<uint32_t>(library::chaChaState.arrayIn(cipher), 0, kStateWords);
  auto* counter = library::chaChaCounter.placeIn<int64_t>(cipher);
  const auto* lastCounter = library::chaChaLastCounter.placeIn<int64_t>(cipher);
  Array* streamArray = library::chaChaKeyStream.arrayIn(cipher);
  auto* stream = runOf<uint8_t>(streamArray, 0, kBlockSize);
  auto* usedPlace = library::chaChaKeyStreamUsed.placeIn<int32_t>(cipher);
  auto* endPlace = library::chaChaKeyStreamEnd.placeIn<int32_t>(cipher);
  if (!transfer || state == nullptr || counter == nullptr || lastCounter == nullptr ||
      stream == nullptr || usedPlace == nullptr ||
      (endPlace == nullptr && streamArray->length != kBlockSize))
    return kDeclined;
  int32_t used = *usedPlace;
  const int32_t end = endPlace == nullptr ? kBlockSize : *endPlace;
  // The library sees to a counter that wraps or runs out.
  const int64_t first = *counter;
  if (first < 0 || first + size / kBlockSize + 1 >= std::min<int64_t>(*lastCounter, UINT32_MAX) ||
      used > end || runOf<uint8_t>(streamArray, used, end - used) == nullptr)
    return kDeclined;

  transfer->resolveOverlap();
  used += transfer->applyKeyStream(stream + used, end - used);
  Wiped<chacha_ctx> context;
  std::copy_n(state, kStateWords, context.state);
  context.state[kCounterWord] = static_cast<uint32_t>(first);
  cipherFrom(context, *transfer, stream);
  const auto rest = static_cast<int32_t>(transfer->size % kBlockSize);
  if (rest != 0 && endPlace != nullptr) *endPlace = kBlockSize;
  *usedPlace = rest != 0 ? rest : used;
  *counter = first + static_cast<int64_t>((transfer->size + kBlockSize - 1) / kBlockSize);
  return kDone;
}

}  // namespace

std::span<const Routine> forChaCha20() {
  static const std::array kRoutines = {vectorized<transform>(KnownMethod::kChaCha20, kWrites)};
  return kRoutines;
}

}  // namespace breve::jit::routines
