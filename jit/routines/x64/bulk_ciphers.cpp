// From Intel's Multi-Buffer Crypto library, which takes round keys that were expanded elsewhere and
// chooses its code for the CPU, up to VAES and VPCLMULQDQ on 512 bits.
#include "jit/routines/bulk_ciphers.h"

#include <intel-ipsec-mb.h>
#include <sched.h>

#include <array>
#include <atomic>

#include "jit/assembler/macro_assembler.h"
#include "jit/routines/shared_library.h"

namespace breve::jit::routines {
namespace {

constexpr size_t kBlockSize = 16;
// The sizes from which this library is faster than Nettle.
constexpr size_t kLeastForAes = 128;
constexpr size_t kLeastForGhash = 384;
constexpr size_t kLeastForChaCha = 65;

// Null if the library is missing, or lays out its structures otherwise than the header does.
IMB_MGR* newManager() {
  constexpr const char* kLibrary = "libIPSec_MB.so.1";
  constexpr unsigned kPatchBits = 8;
  const auto version = loadFunction<decltype(imb_get_version)>(kLibrary, "imb_get_version");
  if (version == nullptr || version() >> kPatchBits != IMB_VERSION_NUM >> kPatchBits)
    return nullptr;
  const auto allocate = loadFunction<decltype(alloc_mb_mgr)>(kLibrary, "alloc_mb_mgr");
  const auto initialize = loadFunction<decltype(init_mb_mgr_auto)>(kLibrary, "init_mb_mgr_auto");
  IMB_MGR* manager = allocate(0);
  if (manager == nullptr) return nullptr;
  constexpr uint64_t kNeeded = IMB_CPUFLAGS_SSE;
  if ((manager->features & kNeeded) == kNeeded) initialize(manager, nullptr);
  if ((manager->features & IMB_FEATURE_SELF_TEST_PASS) != 0) return manager;
  loadFunction<decltype(free_mb_mgr)>(kLibrary, "free_mb_mgr")(manager);
  return nullptr;
}

// A manager serves one thread at a time and is large, so there is one for each CPU in use and not
// for each thread. Its jobs point to keys and hold none.
struct alignas(64) ManagerOfCpu {
  std::atomic<bool> isTaken = false;  // for ever, if no manager could be made
  IMB_MGR* manager = nullptr;
};

constinit std::array<ManagerOfCpu, 64> managers;

// False if this CPU's manager is taken or cannot be made, or if `use` says so.
template <typename Use>
bool withManager(Use use) {
  if (assemblerSwitches.baselineCpu) return false;
  ManagerOfCpu& own = managers[static_cast<unsigned>(sched_getcpu()) % managers.size()];
  if (own.isTaken.exchange(true, std::memory_order_acquire)) return false;
  if (own.manager == nullptr) own.manager = newManager();
  if (own.manager == nullptr) return false;
  const bool isDone = use(own.manager);
  own.isTaken.store(false, std::memory_order_release);
  return isDone;
}

IMB_CIPHER_MODE cipherOf(AesMode mode) {
  switch (mode) {
    case AesMode::kCbcDecrypt: return IMB_CIPHER_CBC;
    case AesMode::kCounter: return IMB_CIPHER_CNTR;
    default: return IMB_CIPHER_ECB;
  }
}

}  // namespace

bool tryBulkAes(AesMode mode, std::span<const uint32_t> roundKeys, const uint8_t* start,
                Transfer transfer) {
  return transfer.size >= kLeastForAes && withManager([&](IMB_MGR* manager) {
           const bool decrypts = mode == AesMode::kEcbDecrypt || mode == AesMode::kCbcDecrypt;
           IMB_JOB& job = *IMB_GET_NEXT_JOB(manager);
           job.cipher_mode = cipherOf(mode);
           job.cipher_direction = decrypts ? IMB_DIR_DECRYPT : IMB_DIR_ENCRYPT;
           job.hash_alg = IMB_AUTH_NULL;
           job.chain_order = IMB_ORDER_CIPHER_HASH;
           job.enc_keys = job.dec_keys = roundKeys.data();
           job.key_len_in_bytes = roundKeys.size() - 28;  // FIPS 197: 4 * (Nk + 7) words
           job.iv = start;
           job.iv_len_in_bytes = start == nullptr ? 0 : kBlockSize;
           job.src = transfer.from;
           job.dst = transfer.to;
           job.cipher_start_src_offset_in_bytes = 0;
           job.msg_len_to_cipher_in_bytes = transfer.size;
           if (IMB_SUBMIT_JOB(manager) == nullptr) IMB_FLUSH_JOB(manager);
           return job.status == IMB_STATUS_COMPLETED;
         });
}

bool tryBulkGhash(const uint8_t* subkey, uint8_t* state, std::span<const uint8_t> blocks) {
  return blocks.size() >= kLeastForGhash && withManager([&](IMB_MGR* manager) {
           Wiped<gcm_key_data> powers;
           IMB_GHASH_PRE(manager, subkey, &powers);
           IMB_GHASH(manager, &powers, blocks.data(), blocks.size(), state, kBlockSize);
           return true;
         });
}

// Only the library's authenticated form can begin at any counter. Its tag is thrown away.
bool tryBulkChaCha(const uint32_t* state, Transfer transfer, uint8_t* lastBlock) {
  constexpr size_t kKeyWord = 4;
  constexpr size_t kCounterWord = 12;
  constexpr size_t kNonceWord = 13;
  return transfer.size >= kLeastForChaCha && state[kCounterWord] != 0 &&
         withManager([&](IMB_MGR* manager) {
           Wiped<chacha20_poly1305_context_data> context;
           static_cast<chacha20_poly1305_context_data&>(context) = {};
           context.last_block_count = state[kCounterWord] - 1;
           std::memcpy(context.IV, state + kNonceWord, sizeof(context.IV));
           IMB_CHACHA20_POLY1305_ENC_UPDATE(manager, state + kKeyWord, &context, transfer.to,
                                            transfer.from, transfer.size);
           if (context.remain_ks_bytes != 0)
             std::memcpy(lastBlock, context.last_ks, sizeof(context.last_ks));
           return true;
         });
}

}  // namespace breve::jit::routines
