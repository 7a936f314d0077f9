#include "vm/heap/reference_processor.h"

#include "vm/heap/scanning.h"

namespace breve {

Reference& ReferenceProcessor::referentOf(Object* reference) const {
  return *placeIn(reference, fields_.referent);
}

// Null if the referent is held strongly.
std::vector<Object*>* ReferenceProcessor::listFor(Object* reference) {
  if (!discovering_) return nullptr;
  switch (reference->type->shape) {
    case Shape::kSoftReference:
      return reference->get<int64_t>(fields_.timestamp) < softDeadline_ ? &softAndWeak_ : nullptr;
    case Shape::kWeakReference: return &softAndWeak_;
    case Shape::kFinalReference:
      return reference->get<Object*>(fields_.next) == nullptr ? &final_ : nullptr;
    default: return &phantom_;
  }
}

void ReferenceProcessor::discover(Object* reference, Tracer& tracer) {
  Reference& referent = referentOf(reference);
  if (referent == Reference::kNull) return;
  std::vector<Object*>* list = tracer.isReached(referent) ? nullptr : listFor(reference);
  if (list == nullptr) {
    tracer.keep(referent);
  } else {
    list->push_back(reference);
  }
}

void ReferenceProcessor::addToPending(Object* reference) {
  reference->set<Object*>(fields_.discovered, pending_);
  pending_ = reference;
}

void ReferenceProcessor::clearUnreached(const std::vector<Object*>& references, Tracer& tracer) {
  for (Object* reference : references) {
    if (tracer.isReached(referentOf(reference))) {
      tracer.keep(referentOf(reference));
    } else {
      referentOf(reference) = Reference::kNull;
      addToPending(reference);
    }
  }
}

void ReferenceProcessor::process(Tracer& tracer) {
  discovering_ = false;
  clearUnreached(softAndWeak_, tracer);

  // All are judged before any is revived, as one may lead to another.
  for (Object* reference : final_) {
    if (tracer.isReached(referentOf(reference))) continue;
    reference->set<Object*>(fields_.next, reference);  // the library's sign for "inactive"
    addToPending(reference);
  }
  for (Object* reference : final_) tracer.keep(referentOf(reference));
  tracer.finishTracing();

  clearUnreached(phantom_, tracer);
}

}  // namespace breve
