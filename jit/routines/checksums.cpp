// CRC-32, CRC-32C and Adler-32, of arrays and of direct buffers, from ISA-L and libdeflate. Without
// its library a routine declines.
#include <isa-l/crc.h>
#include <libdeflate.h>

#include <array>

#include "jit/routines/block_access.h"
#include "jit/routines/definition.h"
#include "jit/routines/shared_library.h"
#include "vm/threads/thread.h"

namespace breve::jit::routines {
namespace {

constexpr const char* kIsal = "libisal.so.2";
constexpr const char* kDeflate = "libdeflate.so.0";

using Update = Reply(uint32_t sum, uint8_t* bytes, int32_t count);

Reply crc32(uint32_t sum, uint8_t* bytes, int32_t count) {
  static const auto kUpdate = loadFunction<decltype(crc32_gzip_refl)>(kIsal, "crc32_gzip_refl");
  return kUpdate == nullptr ? kDeclined : reply(kUpdate(sum, bytes, count));
}

Reply crc32c(uint32_t state, uint8_t* bytes, int32_t count) {
  constexpr int32_t kLeastForLibrary = 160;
  if (count < kLeastForLibrary) {
    if (const auto updated = updateCrc32c(state, {bytes, static_cast<size_t>(count)}))
      return reply(*updated);
  }
  static const auto kUpdate = loadFunction<decltype(crc32_iscsi)>(kIsal, "crc32_iscsi");
  return kUpdate == nullptr ? kDeclined : reply(kUpdate(bytes, count, state));
}

Reply adler32(uint32_t sum, uint8_t* bytes, int32_t count) {
  static const auto kUpdate =
      loadFunction<decltype(libdeflate_adler32)>(kDeflate, "libdeflate_adler32");
  return kUpdate == nullptr ? kDeclined : reply(kUpdate(sum, bytes, count));
}

template <Update kUpdate>
Reply ofByte(uint32_t sum, int32_t value) {
  auto byte = static_cast<uint8_t>(value);
  return kUpdate(sum, &byte, 1);
}

template <Update kUpdate>
Reply ofArray(uint32_t sum, Array* bytes, int32_t start, int32_t count) {
  auto* first = runOf<uint8_t>(bytes, start, count);
  return first == nullptr ? kDeclined : kUpdate(sum, first, count);
}

// To decline after a fault would leave it to zlib, where it is fatal.
template <Update kUpdate>
Reply ofBuffer(uint32_t sum, uint8_t* address, int32_t start, int32_t count) {
  if ((start | count) < 0) return kDeclined;
  Reply answer = kDeclined;
  const auto update = [&answer](auto... arguments) { answer = kUpdate(arguments...); };
  if (tryBlockAccess(update, sum, address + start, count)) return answer;
  Thread::current()->noteMemoryFault();
  return reply(sum);
}

// CRC32C gives the end in place of the count.
template <auto kOfRun, typename Bytes>
Reply upTo(uint32_t state, Bytes* bytes, int32_t start, int32_t end) {
  return start < 0 || end < start ? kDeclined : kOfRun(state, bytes, start, end - start);
}

}  // namespace

std::span<const Routine> forChecksums() {
  static const std::array kRoutines = {
      plain<ofByte<crc32>>(KnownMethod::kCrc32OfByte, kReads),
      plain<ofArray<crc32>>(KnownMethod::kCrc32, kReads),
      plain<ofBuffer<crc32>>(KnownMethod::kCrc32OfBuffer, kReads),
      plain<ofByte<adler32>>(KnownMethod::kAdler32OfByte, kReads),
      plain<ofArray<adler32>>(KnownMethod::kAdler32, kReads),
      plain<ofBuffer<adler32>>(KnownMethod::kAdler32OfBuffer, kReads),
      plain<upTo<ofArray<crc32c>, Array>>(KnownMethod::kCrc32c, kReads),
      plain<upTo<ofBuffer<crc32c>, uint8_t>>(KnownMethod::kCrc32cOfBuffer, kReads),
  };
  return kRoutines;
}

}  // namespace breve::jit::routines
