#include "runtime/cache/class_records.h"

#include <fmt/core.h>

#include "runtime/cache/cache.h"
#include "runtime/cache/questions.h"
#include "vm/base/events.h"
#include "vm/classes/class.h"

namespace breve::runtime {
namespace {

constexpr std::string_view kKind = "classes";

// A record outlasts this many runs that learn something but do not need it. So a tool keeps what
// its several commands need, and classes that were edited or generated are soon forgotten.
constexpr uint8_t kOldestAge = 8;
// Bounds the memory of a program that generates classes without end. Most classes take two.
constexpr size_t kMostChanges = 60'000;

}  // namespace

ClassRecords::ClassRecords() {
  const std::optional<Bytes> entry = cache()->store.read(kKind, cache()->program);
  if (!entry) return;
  for (Decoder decoder(*entry); !decoder.atEnd();) {
    Record& record = records_[decoder.get<Digest>()];
    record.age = decoder.get<uint8_t>() + 1;
    record.isWellFormed = decoder.get<bool>();
    if (decoder.get<bool>()) record.questions = decoder.getBytes();
  }
}

void ClassRecords::save() {
  Encoder encoder;
  std::unique_lock lock(mutex_);
  const std::string tally = fmt::format("{} recalled, {} verified anew", recalled_, verified_);
  if (changes_ > 0) {
    for (const auto& [content, record] : records_) {
      if (record.age > kOldestAge) continue;
      encoder.put(content);
      encoder.put(record.age);
      encoder.put(record.isWellFormed);
      encoder.put(record.questions.has_value());
      if (record.questions) encoder.putBytes(*record.questions);
    }
  }
  lock.unlock();
  publish(CacheConsulted{"verification", CacheOutcome::kUsed, tally});
  if (!encoder.bytes().empty()) cache()->store.write(kKind, cache()->program, encoder.bytes());
}

ClassRecords::Record* ClassRecords::use(Digest content) {
  const auto found = records_.find(content);
  if (found == records_.end()) return nullptr;
  found->second.age = 0;
  return &found->second;
}

ClassRecords::Record* ClassRecords::change(Digest content) {
  if (changes_ == kMostChanges) return nullptr;
  ++changes_;
  return &records_[content];
}

bool ClassRecords::isWellFormed(Digest content) {
  const std::scoped_lock lock(mutex_);
  const Record* record = use(content);
  return record != nullptr && record->isWellFormed;
}

void ClassRecords::noteWellFormed(Digest content) {
  const std::scoped_lock lock(mutex_);
  if (Record* record = change(content)) record->isWellFormed = true;
}

void ClassRecords::verify(const Class& type, Hierarchy& hierarchy) {
  std::unique_lock lock(mutex_);
  const Record* known = use(type.content);
  const std::optional<Bytes> questions = known != nullptr ? known->questions : std::nullopt;
  lock.unlock();
  if (questions) {
    if (answersStand(*questions, hierarchy)) {
      lock.lock();
      ++recalled_;
      return;
    }
    publish(CacheConsulted{type.externalName(), CacheOutcome::kNotUsed,
                           "a class that its verification relied on has changed"});
  }
  Encoder asked = verifyAndRecord(*type.file, hierarchy);
  lock.lock();
  ++verified_;
  if (Record* record = change(type.content)) {
    record->questions = newQuestions_.emplace_back(std::move(asked)).bytes();
  }
}

}  // namespace breve::runtime
