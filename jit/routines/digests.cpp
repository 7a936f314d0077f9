// Digests from Nettle, and checksums from libdeflate. The latter is loaded at its first use, so
// that a program that needs none starts no later for it.
#include <dlfcn.h>
#include <libdeflate.h>
#include <nettle/md5.h>
#include <nettle/sha1.h>
#include <nettle/sha2.h>

#include <algorithm>
#include <array>

#include "jit/routines/definition.h"
#include "vm/library/routine_names.h"

namespace breve::jit::routines {
namespace {

constexpr const char* kDeflate = "libdeflate.so.0";

constexpr int32_t kBlockSize = 64;

// Null without the library, and then the routine declines.
template <typename Function>
Function* load(const char* library, const char* name) {
  void* handle = dlopen(library, RTLD_NOW | RTLD_LOCAL);
  return handle == nullptr ? nullptr : reinterpret_cast<Function*>(dlsym(handle, name));
}

Reply checksum(decltype(&libdeflate_crc32) update, uint32_t sum, Array* bytes, int32_t start,
               int32_t count) {
  const uint8_t* first = runOf<uint8_t>(bytes, start, count);
  return first == nullptr || update == nullptr ? kDeclined : reply(update(sum, first, count));
}

Reply crc32(uint32_t sum, Array* bytes, int32_t start, int32_t count) {
  static const auto kUpdate = load<decltype(libdeflate_crc32)>(kDeflate, "libdeflate_crc32");
  return checksum(kUpdate, sum, bytes, start, count);
}

Reply adler32(uint32_t sum, Array* bytes, int32_t start, int32_t count) {
  static const auto kUpdate = load<decltype(libdeflate_adler32)>(kDeflate, "libdeflate_adler32");
  return checksum(kUpdate, sum, bytes, start, count);
}

Reply crc32c(uint32_t state, Array* bytes, int32_t start, int32_t end) {
  const uint8_t* first =
      start < 0 || end < start ? nullptr : runOf<uint8_t>(bytes, start, end - start);
  const auto updated = first == nullptr
                           ? std::nullopt
                           : updateCrc32c(state, {first, static_cast<size_t>(end - start)});
  return updated ? reply(*updated) : kDeclined;
}

uint32_t* stateIn(Object* array, int32_t words) {
  return runOf<uint32_t>(static_cast<Array*>(array), 0, words);
}

Reply compressBlock(decltype(&nettle_sha1_compress) compress, uint32_t* state, Array* bytes,
                    int32_t start) {
  const uint8_t* block = runOf<uint8_t>(bytes, start, kBlockSize);
  if (state == nullptr || block == nullptr) return kDeclined;
  compress(state, block);
  return kDone;
}

Reply md5(Object* digest, Array* bytes, int32_t start) {
  return compressBlock(nettle_md5_compress,
                       stateIn(library::md5State.get(digest), MD5_DIGEST_SIZE / 4), bytes, start);
}

Reply sha1(Object* digest, Array* bytes, int32_t start) {
  return compressBlock(nettle_sha1_compress,
                       stateIn(library::sha1State.get(digest), SHA1_DIGEST_SIZE / 4), bytes, start);
}

// Nettle has no public function for one block of SHA-256.
Reply sha256(Object* digest, Array* bytes, int32_t start) {
  const auto compress = [](uint32_t* state, const uint8_t* block) {
    sha256_ctx context{};
    std::memcpy(context.state, state, sizeof(context.state));
    sha256_update(&context, kBlockSize, block);
    std::memcpy(state, context.state, sizeof(context.state));
  };
  return compressBlock(compress, stateIn(library::sha256State.get(digest), SHA256_DIGEST_SIZE / 4),
                       bytes, start);
}

}  // namespace

std::span<const Routine> forDigests() {
  static const std::array kRoutines = {
      plain<crc32>(KnownMethod::kCrc32, kReads),   plain<adler32>(KnownMethod::kAdler32, kReads),
      plain<crc32c>(KnownMethod::kCrc32c, kReads), plain<md5>(KnownMethod::kMd5, kWrites),
      plain<sha1>(KnownMethod::kSha1, kWrites),    plain<sha256>(KnownMethod::kSha256, kWrites),
  };
  return kRoutines;
}

}  // namespace breve::jit::routines
