#include "vm/heap/reference_processor.h"

#include <vector>

#include "vm/heap/prefetch_queue.h"
#include "vm/heap/scanning.h"

namespace breve {
namespace {

bool is(Shape shape, const Object* reference) { return reference->type->shape == shape; }

template <typename Visitor>
void forEachPrefetched(const auto& references, Visitor visit) {
  PrefetchQueue<Object*> delayed;
  for (Object* reference : references) {
    if (delayed.isFull()) visit(delayed.pop());
    delayed.push(reference, reference);
  }
  while (!delayed.isEmpty()) visit(delayed.pop());
}

}  // namespace

Reference& ReferenceProcessor::referentOf(Object* reference) const {
  return *placeIn(reference, rules_.fields.referent);
}

bool ReferenceProcessor::mayClear(Object* reference) const {
  if (is(Shape::kSoftReference, reference))
    return reference->get<int64_t>(rules_.fields.timestamp) < rules_.softDeadline;
  return !is(Shape::kFinalReference, reference) ||
         reference->get<Object*>(rules_.fields.next) == nullptr;
}

bool ReferenceProcessor::discover(Object* reference, Tracer& tracer) const {
  const auto referent = loadAt<Reference>(&referentOf(reference));
  if (referent == Reference::kNull) return false;
  if (isDiscovering_ && !tracer.isReached(referent) && mayClear(reference)) return true;
  tracer.keep(referentOf(reference));
  return false;
}

void ReferenceProcessor::add(std::span<Object* const> references) {
  discovered_.insert(discovered_.end(), references.begin(), references.end());
}

bool ReferenceProcessor::dropReached(const Tracer& tracer, TimeIsUp timeIsUp) {
  constexpr size_t kBetweenLooksAtTheTime = 256;
  for (size_t count = 1; checked_ < discovered_.size(); ++count) {
    if (count % kBetweenLooksAtTheTime == 0 && timeIsUp()) return false;
    if (tracer.isReached(loadAt<Reference>(&referentOf(discovered_[checked_])))) {
      discovered_[checked_] = discovered_.back();
      discovered_.pop_back();
    } else {
      ++checked_;
    }
  }
  return true;
}

void ReferenceProcessor::addToPending(Object* reference, Object*& pending) const {
  reference->set<Object*>(rules_.fields.discovered, pending);
  pending = reference;
}

void ReferenceProcessor::clearUnlessReached(Object* reference, Tracer& tracer,
                                            Object*& pending) const {
  Reference& referent = referentOf(reference);
  if (referent == Reference::kNull) return;
  if (tracer.isReached(referent)) {
    tracer.keep(referent);
  } else {
    referent = Reference::kNull;
    addToPending(reference, pending);
  }
}

void ReferenceProcessor::clearWeakAndRevive(Tracer& tracer, Object*& pending) {
  isDiscovering_ = false;
  std::vector<Object*> finals;
  std::deque<Object*> phantoms;
  forEachPrefetched(discovered_, [&](Object* reference) {
    if (is(Shape::kPhantomReference, reference)) return phantoms.push_back(reference);
    if (is(Shape::kFinalReference, reference)) return finals.push_back(reference);
    clearUnlessReached(reference, tracer, pending);
  });
  discovered_ = std::move(phantoms);
  checked_ = discovered_.size();

  // All are judged before any is revived, as one may lead to another.
  forEachPrefetched(finals, [&](Object* reference) {
    if (!mayClear(reference) || tracer.isReached(referentOf(reference))) return;
    reference->set<Object*>(rules_.fields.next, reference);  // the library's sign for "inactive"
    addToPending(reference, pending);
  });
  forEachPrefetched(finals, [&](Object* reference) { tracer.keep(referentOf(reference)); });
}

void ReferenceProcessor::clearPhantom(Tracer& tracer, Object*& pending) {
  forEachPrefetched(discovered_,
                    [&](Object* reference) { clearUnlessReached(reference, tracer, pending); });
}

}  // namespace breve
