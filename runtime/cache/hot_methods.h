// The methods that were compiled, and the optimizer's failed guesses in them, by the digest of
// their class file. It learns from the event stream. Any thread may call.
#pragma once

#include <atomic>

#include "runtime/cache/record_table.h"
#include "vm/base/events.h"
#include "vm/classfile/class_file.h"
#include "vm/methods/foresight.h"

namespace breve::runtime {

class HotMethods final : public Foresight {
 public:
  bool wasHot(const Method& method) override;
  void recallFailures(Method& method) override;

  void learnFrom(const Event& event);
  void save();

 private:
  std::optional<Bytes> find(const Method& method);
  void noteFailure(const Deoptimized& event);

  // A method's record lists its failed guesses.
  RecordTable records_{"profiles"};
  std::atomic<size_t> recalled_ = 0;
};

}  // namespace breve::runtime
