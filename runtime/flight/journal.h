// What has been recorded and not yet written: events, and the constants to which they refer.
//
// A chunk must hold every constant that its events use. So time is divided into *epochs*, none of
// which spans two chunks, and a constant is written out in each epoch that uses it, at the moment
// of its first use. Nothing refers to a class afterwards, and no key is ever given out twice.
#pragma once

#include <chrono>
#include <concepts>
#include <map>
#include <span>
#include <unordered_map>
#include <unordered_set>
#include <variant>

#include "runtime/flight/encoder.h"
#include "runtime/flight/schema.h"
#include "runtime/flight/stack_traces.h"
#include "vm/base/digest.h"
#include "vm/base/mutex.h"
#include "vm/model/class.h"

namespace breve {
class Loader;
}

namespace breve::runtime::flight {

// Of a constant. Zero stands for null.
using Key = uint64_t;

// What a field is given. A time is in nanoseconds, which are the recording's ticks. An Object is a
// java.lang.Thread. A text can also stand for a constant that has only that text.
struct Value : std::variant<uint64_t, float, std::string_view, const Class*, const Method*,
                            const Loader*, Object*, const StackTrace*> {
  using variant::variant;
  // NOLINTBEGIN(google-explicit-constructor)
  Value(std::integral auto number) : variant(static_cast<uint64_t>(number)) {}
  Value(std::chrono::nanoseconds time) : Value(time.count()) {}
  // NOLINTEND(google-explicit-constructor)
};

struct NamedValue {
  std::string_view name;
  Value value;
};

// A field that is not named is zero or null, and a name that the type lacks is passed over. The
// fields of a nested structure are named as if they were the type's own.
using Fields = std::initializer_list<NamedValue>;

struct ConstantPool {
  uint64_t count = 0;
  Encoder entries;
};

struct Batch {
  Encoder events;
  std::map<int64_t, ConstantPool> pools;  // by type

  size_t size() const;
};

// Only a thread that may read the heap passes it a java.lang.Thread.
class Journal {
 public:
  void addEvent(const Type& type, Fields first, Fields more = {});
  // That Java code has encoded.
  void addEvents(std::span<const uint8_t> events) { batch_.events.append(events); }
  void addString(Key key, std::u16string_view text);

  Key keyOf(const Class* type);
  Key keyOf(const Method* method);
  Key keyOf(const Loader* loader);
  Key keyOf(const StackTrace* trace);
  Key keyOf(Object* javaThread);  // its id in Java
  // For where the heap cannot be read.
  Key keyOfSystemThread();

  size_t size() const { return batch_.size(); }
  Batch take() { return std::exchange(batch_, {}); }

  uint64_t epoch() const { return epoch_; }
  void beginEpoch();
  // Before the memory of a class is used again.
  void forgetAddresses();

 private:
  void encode(Encoder& out, const Type& type, Fields first, Fields more);
  void encode(Encoder& out, const TypeField& field, const Value& value);
  void addConstant(const Type& type, Key key, std::span<const uint8_t> content);
  Key intern(const Type& type, Fields fields, const void* identity = nullptr);
  Key keyOfPackage(const Class& type);
  Key keyOfGroup(Object* group);

  Batch batch_;
  uint64_t epoch_ = 0;
  Key lastKey_ = 0;
  // These say what the epoch has already.
  std::unordered_map<Digest, Key, Digest::Hash> byContent_;
  std::unordered_map<const void*, Key> byAddress_;
  std::unordered_map<Digest, Key, Digest::Hash> byFrames_;
  std::unordered_set<Key> threads_;
};

// Holds the lock of the one journal.
class LockedJournal {
 public:
  Journal* operator->() const { return &journal_; }

 private:
  static inline constinit Mutex<LockRank::kFlightJournal> mutex;
  static Journal& instance();

  std::scoped_lock<decltype(mutex)> lock_{mutex};
  Journal& journal_ = instance();
};

}  // namespace breve::runtime::flight
