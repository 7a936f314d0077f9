// What the collector needs to know of java.lang.ref.
#include "vm/heap/upcalls.h"
#include "vm/library/reference_names.h"

namespace breve {
namespace {

// Null until there can be instances.
Class* softReferenceClass() {
  Class* type = library::softReference.ifLoaded();
  return type != nullptr && type->mirror != nullptr ? type : nullptr;
}

}  // namespace

ReferenceFields referenceFields() {
  if (library::reference.ifLoaded() == nullptr) return {};
  return {.referent = library::referenceReferent.offset(),
          .next = library::referenceNext.offset(),
          .discovered = library::referenceDiscovered.offset(),
          .timestamp = softReferenceClass() ? library::softReferenceTimestamp.offset() : 0};
}

std::optional<int64_t> softReferenceClock() {
  if (softReferenceClass() == nullptr) return std::nullopt;
  return library::softReferenceClock.getStatic();
}

void setSoftReferenceClock(int64_t milliseconds) {
  if (softReferenceClass() != nullptr) library::softReferenceClock.setStatic(milliseconds);
}

}  // namespace breve
