// What is known of the classes that a program has used, by the digest of their bytes: whatever
// their loader, name or place. All of a program's records lie in one entry, since opening a file
// costs as much as verifying a small class. Any thread may call.
#pragma once

#include <deque>
#include <mutex>
#include <optional>
#include <unordered_map>

#include "runtime/cache/encoding.h"
#include "vm/classes/recollection.h"
#include "vm/classfile/class_file.h"

namespace breve::runtime {

class ClassRecords final : public Recollection {
 public:
  // There is a cache.
  ClassRecords();

  bool isWellFormed(Digest content) override;
  void noteWellFormed(Digest content) override;
  void verify(const Class& type, Hierarchy& hierarchy) override;

  // Writes the entry if this run has learned anything.
  void save();

 private:
  struct Record {
    // How often the entry was written since a run last met the class.
    uint8_t age = 0;
    bool isWellFormed = false;
    // See questions.h. It lies in the entry or in `newQuestions_`.
    std::optional<Bytes> questions;
  };

  // Null if there is none. The caller holds the mutex.
  Record* use(Digest content);
  // Makes one if need be. Null if there are too many. The caller holds the mutex.
  Record* change(Digest content);

  std::mutex mutex_;  // no safepoint is reached under it
  std::unordered_map<Digest, Record, Digest::Hash> records_;
  std::deque<Encoder> newQuestions_;
  size_t changes_ = 0;
  size_t recalled_ = 0;
  size_t verified_ = 0;
};

}  // namespace breve::runtime
