// The class files that have passed their checks, by the digest of their bytes: whatever their
// loader, name or place. Any thread may call.
#pragma once

#include <atomic>

#include "runtime/cache/record_table.h"
#include "vm/classes/recollection.h"

namespace breve::runtime {

class CheckedClasses final : public Recollection {
 public:
  const ClassFile& parse(Bytes bytes, Digest content, Arena& arena,
                         const ParseOptions& options) override;
  void verify(const Class& type, Hierarchy& hierarchy) override;

  void save();

 private:
  // A class has one record with its parsed tables, and one with the verifier's questions (see
  // questions.h).
  RecordTable records_{"classes"};
  std::atomic<size_t> restored_ = 0;
  std::atomic<size_t> recalled_ = 0;
  std::atomic<size_t> verified_ = 0;
};

}  // namespace breve::runtime
