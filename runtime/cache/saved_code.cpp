#include "runtime/cache/saved_code.h"

#include <fmt/core.h>

#include <utility>

#include "runtime/cache/cache.h"
#include "runtime/cache/encoding.h"
#include "vm/base/address_space.h"
#include "vm/base/events.h"

namespace breve::runtime {
namespace {

constexpr std::string_view kKind = "code";

// Code is dropped once the entry has been written this many times without the code being used.
constexpr uint8_t kOldestAge = 3;
// Bounds the memory that one run spends on saving, and the entry.
constexpr size_t kMostFreshBytes = 16 * kMiB;
constexpr size_t kLargestEntry = 2 * kMostFreshBytes;
// Every run compiles a little anew, which is not worth writing the whole entry again. So new code
// must come to 1/kSmallestShareWorthWriting of the entry, and to a size that a later run would gain
// from.
constexpr size_t kSmallestShareWorthWriting = 4;
constexpr size_t kFewestBytesWorthWriting = 4 * kKiB;

}  // namespace

void SavedCode::read() {
  mutex_.assertHeld();
  if (std::exchange(isRead_, true)) return;
  const auto entry = cache()->store.read(kKind, cache()->program);
  if (!entry) return;
  savedBytes_ = entry->size();
  for (Decoder decoder(*entry); !decoder.atEnd();) {
    Record& record = records_[decoder.get<Digest>()];
    record.age = decoder.get<uint8_t>() + 1;
    record.saved = decoder.getBytes();
  }
}

std::optional<std::span<const uint8_t>> SavedCode::find(Digest key) {
  const std::scoped_lock lock(mutex_);
  read();
  const auto found = records_.find(key);
  if (found == records_.end() || found->second.wasUsed || found->second.saved.empty())
    return std::nullopt;
  return found->second.saved;
}

void SavedCode::noteUsed(Digest key) {
  const std::scoped_lock lock(mutex_);
  Record& record = records_[key];
  record.wasUsed = true;
  record.age = 0;
  ++used_;
}

void SavedCode::keep(Digest key, std::vector<uint8_t> code) {
  const std::scoped_lock lock(mutex_);
  ++compiled_;
  if (freshBytes_ > kMostFreshBytes) return;
  Record& record = records_[key];
  freshBytes_ += code.size() - record.fresh.size();
  record.fresh = std::move(code);
  record.fresh.shrink_to_fit();
  record.age = 0;
}

void SavedCode::save() {
  const std::scoped_lock lock(mutex_);
  if (!isRead_) return;
  publish(CacheConsulted{"optimized code", CacheOutcome::kUsed,
                         fmt::format("{} restored, {} compiled anew", used_, compiled_)});
  if (freshBytes_ < std::max(kFewestBytesWorthWriting, savedBytes_ / kSmallestShareWorthWriting))
    return;
  Encoder encoder;
  for (const auto& [key, record] : records_) {
    if (record.age > kOldestAge || encoder.bytes().size() > kLargestEntry) continue;
    encoder.put(key);
    encoder.put(record.age);
    encoder.putBytes(record.fresh.empty() ? record.saved : record.fresh);
  }
  cache()->store.write(kKind, cache()->program, encoder.bytes());
}

}  // namespace breve::runtime
