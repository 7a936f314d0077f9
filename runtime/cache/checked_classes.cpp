#include "runtime/cache/checked_classes.h"

#include <fmt/core.h>

#include "runtime/cache/questions.h"
#include "vm/base/events.h"
#include "vm/base/no_safepoint.h"
#include "vm/model/class.h"

namespace breve::runtime {

const ClassFile& CheckedClasses::parse(Bytes bytes, Digest content, Arena& arena,
                                       const ParseOptions& options) {
  const NoSafepoint noSafepoint;
  const Digest key =
      content.then({{options.honourHints ? 1U : 0U, options.previewFeatures ? 1U : 0U}});
  if (const std::optional<Bytes> tables = records_.find(key)) {
    ++restored_;
    return ClassFile::join(*tables, bytes, arena);
  }
  const ClassFile& file = ClassFile::parse(bytes, arena, options);
  Encoder record;
  record.append(file.tables());
  records_.put(key, std::move(record));
  return file;
}

void CheckedClasses::verify(const Class& type, Hierarchy& hierarchy) {
  const std::optional<Bytes> record = records_.find(type.content);
  if (record) {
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
  records_.put(type.content, std::move(fresh));
}

void CheckedClasses::save() {
  publish(CacheConsulted{"parsed classes", CacheOutcome::kUsed,
                         fmt::format("{} restored", restored_.load())});
  publish(CacheConsulted{
      "verification", CacheOutcome::kUsed,
      fmt::format("{} recalled, {} verified anew", recalled_.load(), verified_.load())});
  records_.save();
}

}  // namespace breve::runtime
