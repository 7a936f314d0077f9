// Small records, found by a digest, that a program keeps from run to run. They lie in one entry,
// since opening a file costs as much as verifying a small class.
// Any thread may call, and it is no safepoint.
#pragma once

#include <deque>
#include <optional>
#include <string_view>
#include <unordered_map>

#include "runtime/cache/encoding.h"
#include "vm/base/digest.h"
#include "vm/base/mutex.h"

namespace breve::runtime {

class RecordTable {
 public:
  using Record = std::span<const uint8_t>;

  // Reads the program's entry of this kind. cache() must not be null.
  explicit RecordTable(std::string_view kind);

  // The record stays valid even after `put` replaces it.
  std::optional<Record> find(Digest key);
  void put(Digest key, Encoder record);

  // Writes the entry if this run has changed it.
  void save();

 private:
  struct Row {
    Record record;  // in the entry or in `added_`
    uint8_t age;    // how often the entry was written since a run last asked for it
  };

  std::string_view kind_;
  Mutex<LockRank::kRecordTable> mutex_;
  std::unordered_map<Digest, Row, Digest::Hash> rows_;
  std::deque<Encoder> added_;
  size_t addedBytes_ = 0;
};

}  // namespace breve::runtime
