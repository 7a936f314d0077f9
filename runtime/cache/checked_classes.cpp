#include "runtime/cache/checked_classes.h"

#include <fmt/core.h>

#include "runtime/cache/questions.h"
#include "vm/base/events.h"
#include "vm/classes/class.h"

namespace breve::runtime {

bool CheckedClasses::isWellFormed(Digest content) { return records_.find(content).has_value(); }

void CheckedClasses::noteWellFormed(Digest content) { records_.put(content, {}); }

void CheckedClasses::verify(const Class& type, Hierarchy& hierarchy) {
  const std::optional<Bytes> record = records_.find(type.content);
  if (record && !record->empty()) {
    if (answersStand(Decoder(*record).getBytes(), hierarchy)) {
      ++recalled_;
      return;
    }
    publish(CacheConsulted{type.externalName(), CacheOutcome::kNotUsed,
                           "a class that its verification relied on has changed"});
  }
  Encoder fresh;
  fresh.putBytes(verifyAndRecord(*type.file, hierarchy).bytes());
  ++verified_;
  if (record) records_.put(type.content, std::move(fresh));
}

void CheckedClasses::save() {
  publish(CacheConsulted{
      "verification", CacheOutcome::kUsed,
      fmt::format("{} recalled, {} verified anew", recalled_.load(), verified_.load())});
  records_.save();
}

}  // namespace breve::runtime
