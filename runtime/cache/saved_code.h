// The optimized methods of a program, in one entry. It is read at the first need, by the
// optimizer's thread, so a short run never opens it.
#pragma once

#include <unordered_map>

#include "jit/saved/code_archive.h"
#include "vm/base/mutex.h"

namespace breve::runtime {

class SavedCode final : public jit::CodeArchive {
 public:
  std::optional<std::span<const uint8_t>> find(Digest key) override;
  void noteUsed(Digest key) override;
  void keep(Digest key, std::vector<uint8_t> code) override;

  // Writes the entry if this run has added enough to it. cache() must not be null.
  void save();

 private:
  struct Record {
    std::span<const uint8_t> saved;
    std::vector<uint8_t> fresh;
    uint8_t age = 0;  // how often the entry was written since a run used the code
    bool wasUsed = false;
  };

  void read();

  Mutex<LockRank::kSavedCode> mutex_;
  std::unordered_map<Digest, Record, Digest::Hash> records_;
  bool isRead_ = false;
  size_t savedBytes_ = 0;
  size_t freshBytes_ = 0;
  size_t used_ = 0;
  size_t compiled_ = 0;
};

}  // namespace breve::runtime
