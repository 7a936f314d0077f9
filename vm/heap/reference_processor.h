// java.lang.ref.References in either kind of collection. Tracing passes over their referents. Once
// it is done, those that it did not reach are cleared, or revived for finalization, in the order
// that the package's documentation gives.
#pragma once

#include <cstdint>
#include <vector>

#include "vm/model/class.h"

namespace breve {

// The offsets of Reference's fields. Each is known once an object that has the field exists.
struct ReferenceFields {
  uint32_t referent = 0;
  uint32_t next = 0;
  uint32_t discovered = 0;
  uint32_t timestamp = 0;  // of a SoftReference
};

// What the processor needs of a collection.
class Tracer {
 public:
  virtual ~Tracer() = default;

  virtual bool isReached(Reference reference) const = 0;
  // Treats the place as a strong reference.
  virtual void keep(Reference& place) = 0;
  // Reaches all that the kept objects lead to.
  virtual void finishTracing() = 0;
};

class ReferenceProcessor {
 public:
  // A soft reference is cleared only if its timestamp is below `softDeadline`.
  ReferenceProcessor(ReferenceFields fields, int64_t softDeadline, Object*& pending)
      : fields_(fields), softDeadline_(softDeadline), pending_(pending) {}

  uint32_t referentOffset() const { return fields_.referent; }
  // The head of the list of cleared references. It is a root.
  Object*& pending() { return pending_; }

  // Called once with each reference object that tracing reaches, after any move.
  void discover(Object* reference, Tracer& tracer);
  // Called when the strongly reachable objects have been traced.
  void process(Tracer& tracer);

 private:
  Reference& referentOf(Object* reference) const;
  std::vector<Object*>* listFor(Object* reference);
  void clearUnreached(const std::vector<Object*>& references, Tracer& tracer);
  void addToPending(Object* reference);

  ReferenceFields fields_;
  int64_t softDeadline_;
  Object*& pending_;
  bool discovering_ = true;
  std::vector<Object*> softAndWeak_;
  std::vector<Object*> final_;
  std::vector<Object*> phantom_;
};

}  // namespace breve
