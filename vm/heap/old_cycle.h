// A concurrent cycle: marks what is tenured and sweeps it, while the program runs.
//
// It needs no barrier of its own, because marking is by incremental update. Whatever the program
// does to hide an object from the marker leaves a reference to it in a root, in a young object, or
// in a marked object whose card is then dirty. Each young collection looks at just those three, and
// shows the marker what it finds. So marking is complete when the marker has nothing left to scan
// right after a young collection. Objects that are promoted meanwhile are marked at once, so the
// unmarked ones only get fewer, and that moment must come.
//
// One thread at a time uses a cycle: the one that has stopped the world, or else the cycle's own,
// which stops at safepoints like any other. So the marker never runs beside a young collection, and
// reads no object that is being moved.
#pragma once

#include <optional>

#include "vm/heap/collection.h"

namespace breve {

class OldCycle {
 public:
  enum class Phase : uint8_t {
    kIdle,
    kMarking,
    kReviving,  // marking still, after the objects that are to be finalized were found
    kSweeping,
  };

  OldCycle(Spaces& spaces, RootTable& strongRoots) : spaces_(spaces), strongRoots_(strongRoots) {}

  Phase phase() const { return phase_; }
  // Null unless the cycle is marking.
  Marker* marker() { return marker_ ? &*marker_ : nullptr; }

  // With the world stopped or not. Returns whether all is done that can be done without a pause.
  bool work(const Staffing& staffing, TimeIsUp timeIsUp);

  // The others need the world stopped.
  //
  // While the cycle is idle. What is young when it begins counts as live.
  void begin(Collection& collection);
  // Right after a young collection that was given the marker. Marks until the time is up, and
  // returns whether marking has ended. The dead classes and large arrays are then gone.
  bool tryToEndMarking(Collection& collection, TimeIsUp timeIsUp, bool verifies);
  // Before a full collection.
  void abandon();

 private:
  bool mark(const Staffing& staffing, TimeIsUp timeIsUp);
  bool sweep(TimeIsUp timeIsUp);

  Spaces& spaces_;
  RootTable& strongRoots_;
  Phase phase_ = Phase::kIdle;
  std::optional<Marker> marker_;
  size_t rootsMarked_ = 0;  // of `strongRoots_`
};

}  // namespace breve
