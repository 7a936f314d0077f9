#include "vm/heap/old_cycle.h"

namespace breve {

void OldCycle::begin(Collection& collection) {
  assert(phase_ == Phase::kIdle);
  phase_ = Phase::kMarking;
  marker_.emplace(spaces_, Marker::Scope::kTenured, ReferenceProcessor(collection.referenceRules));
  rootsMarked_ = 0;
  collection.mutators.forgetMarkedFrames();
  // The next young collection would show these too, but then the marker would have little to do.
  Marker::Worker worker(*marker_);
  collection.mutators.visitRecentRoots(
      [&](Object* root) {
        worker.mark(root);
        return spaces_.isYoung(root);
      },
      true);
}

bool OldCycle::mark(const Staffing& staffing, TimeIsUp timeIsUp) {
  {
    Marker::Worker worker(*marker_);
    while (strongRoots_.visitSome(rootsMarked_, [&](Object* root) { worker.mark(root); })) {
      if (timeIsUp()) return false;
    }
  }
  return marker_->trace(staffing, timeIsUp);
}

bool OldCycle::sweep(TimeIsUp timeIsUp) {
  while (!spaces_.old.isSwept()) {
    spaces_.old.sweepPage(spaces_.poisons);
    if (timeIsUp()) return false;
  }
  phase_ = Phase::kIdle;
  return true;
}

bool OldCycle::work(const Staffing& staffing, TimeIsUp timeIsUp) {
  if (!marker_) return phase_ == Phase::kIdle || sweep(timeIsUp);
  return mark(staffing, timeIsUp) &&
         marker_->references().dropReached(Marker::Worker(*marker_), timeIsUp);
}

bool OldCycle::tryToEndMarking(Collection& collection, TimeIsUp timeIsUp, bool verifies) {
  {
    Marker::Worker worker(*marker_);
    if (!collection.mutators.markIdleFrames([&](Object* root) { worker.mark(root); }, timeIsUp))
      return false;
  }
  if (!mark(collection.staffing, timeIsUp)) return false;
  if (phase_ == Phase::kMarking) {
    phase_ = Phase::kReviving;
    {
      Marker::Worker worker(*marker_);
      marker_->references().clearWeakAndRevive(worker, collection.pendingReferences);
    }
    if (!marker_->trace(collection.staffing, timeIsUp)) return false;
  }
  clearUnmarked(collection, *marker_);
  if (verifies) verifyHeap(collection, true);
  freeUnmarked(collection);
  spaces_.old.beginSweep(marker_->markedBytes(), spaces_.canPromoteAll(OldSpace::kPageSize));
  spaces_.tables.marks.clearBefore(wordOf(spaces_.old.memory().data()));
  spaces_.tables.marks.clearFrom(wordOf(spaces_.old.top()));
  marker_.reset();
  phase_ = Phase::kSweeping;
  return true;
}

void OldCycle::abandon() {
  if (std::exchange(phase_, Phase::kIdle) != Phase::kIdle) spaces_.tables.marks.clear();
  marker_.reset();
}

}  // namespace breve
