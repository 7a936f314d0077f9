// java.lang.ref.References in every kind of collection. Tracing passes over their referents. Once
// it is done, those that it did not reach are cleared, or revived for finalization, in the order
// that the package's documentation gives.
#pragma once

#include <cstdint>
#include <deque>
#include <span>

#include "vm/heap/time_limit.h"
#include "vm/model/class.h"

namespace breve {

// The offsets of Reference's fields. Each is known once an object that has the field exists.
struct ReferenceFields {
  uint32_t referent = 0;
  uint32_t next = 0;
  uint32_t discovered = 0;
  uint32_t timestamp = 0;  // of a SoftReference
};

struct ReferenceRules {
  ReferenceFields fields;
  int64_t softDeadline;  // a soft reference is cleared only if its timestamp is below this
};

// What the processor needs of a collection.
class Tracer {
 public:
  virtual ~Tracer() = default;

  virtual bool isReached(Reference reference) const = 0;
  // Treats the place as a strong reference.
  virtual void keep(Reference& place) = 0;
};

class ReferenceProcessor {
 public:
  explicit ReferenceProcessor(ReferenceRules rules) : rules_(rules) {}

  void follow(ReferenceRules rules) { rules_ = rules; }

  // For each reference object that tracing reaches, after any move, and on any thread. Either keeps
  // the referent, or returns true: the object must then be added. It may be added more than once.
  [[nodiscard]] bool discover(Object* reference, Tracer& tracer) const;
  void add(std::span<Object* const> references);
  // Forgets the references whose referents have been reached since, which shortens the steps below.
  // Looks at each only once, and returns whether it has seen all. No referent may have moved.
  bool dropReached(const Tracer& tracer, TimeIsUp timeIsUp);

  // The two steps add to the list that `pending` heads.
  //
  // When the strongly reachable objects have been traced. Keeps the objects to be finalized.
  void clearWeakAndRevive(Tracer& tracer, Object*& pending);
  // When those have been traced too.
  void clearPhantom(Tracer& tracer, Object*& pending);

 private:
  Reference& referentOf(Object* reference) const;
  bool mayClear(Object* reference) const;
  void clearUnlessReached(Object* reference, Tracer& tracer, Object*& pending) const;
  void addToPending(Object* reference, Object*& pending) const;

  ReferenceRules rules_;
  bool isDiscovering_ = true;
  std::deque<Object*> discovered_;
  size_t checked_ = 0;  // by dropReached
};

}  // namespace breve
