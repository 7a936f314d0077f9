#include "runtime/cache/record_table.h"

#include <algorithm>

#include "runtime/cache/cache.h"
#include "vm/base/address_space.h"
#include "vm/base/no_safepoint.h"

namespace breve::runtime {
namespace {

// A record outlasts this many runs that learn something but do not need it. So a tool keeps what
// its several commands need, and classes that were edited or generated are soon forgotten.
constexpr uint8_t kOldestAge = 8;
// Bounds the memory of a program that generates classes without end. Any other program adds its
// remaining records in the next run.
constexpr size_t kMostAddedBytes = 8 * kMiB;
// What a record costs in memory beside its bytes.
constexpr size_t kRowOverhead = 128;

}  // namespace

RecordTable::RecordTable(std::string_view kind) : kind_(kind) {
  const std::optional<Record> entry = cache()->store.read(kind, cache()->program);
  if (!entry) return;
  Decoder decoder(*entry);
  rows_.reserve(decoder.getCount());
  while (!decoder.atEnd()) {
    const auto key = decoder.get<Digest>();
    rows_.emplace(key, Row{decoder.getBytes(), static_cast<uint8_t>(decoder.get<uint8_t>() + 1)});
  }
}

std::optional<RecordTable::Record> RecordTable::find(Digest key) {
  const std::scoped_lock lock(mutex_);
  const auto found = rows_.find(key);
  if (found == rows_.end()) return std::nullopt;
  found->second.age = 0;
  return found->second.record;
}

void RecordTable::put(Digest key, Encoder record) {
  const std::scoped_lock lock(mutex_);
  const auto known = rows_.find(key);
  if (known != rows_.end() && std::ranges::equal(known->second.record, record.bytes())) return;
  if (addedBytes_ > kMostAddedBytes) return;
  addedBytes_ += record.bytes().size() + kRowOverhead;
  rows_[key] = {added_.emplace_back(std::move(record)).bytes(), 0};
}

void RecordTable::save() {
  const NoSafepoint noSafepoint;
  Encoder encoder;
  {
    const std::scoped_lock lock(mutex_);
    if (added_.empty()) return;
    encoder.putCount(rows_.size());
    for (const auto& [key, row] : rows_) {
      if (row.age > kOldestAge) continue;
      encoder.put(key);
      encoder.putBytes(row.record);
      encoder.put(row.age);
    }
  }
  cache()->store.write(kind_, cache()->program, encoder.bytes());
}

}  // namespace breve::runtime
