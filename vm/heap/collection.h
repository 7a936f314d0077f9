// The kinds of collection, and the check of the heap. They run with the world stopped and no
// allocation buffer in use, and know the rest of the VM only through `Collection`.
#pragma once

#include <optional>

#include "vm/heap/marker.h"
#include "vm/heap/root_table.h"

namespace breve {

// The parts of the VM that refer to the heap.
class Mutators {
 public:
  virtual ~Mutators() = default;

  // Visits each place once, and the mirror of each running method.
  virtual void visitRoots(RootVisitor visit) = 0;
  // Like that, but may leave out the frames of a thread that has not run since they were last
  // visited here, if `visit` then said of each root that it is not young. With `marks`, the frames
  // that are visited count as marked.
  virtual void visitRecentRoots(FunctionRef<bool(Object*&)> visit, bool marks) = 0;
  // Visits the frames that were left out, and do not count as marked yet. False if some remain.
  virtual bool markIdleFrames(RootVisitor visit, TimeIsUp timeIsUp) = 0;
  virtual void forgetMarkedFrames() = 0;

  // The arrays of primitives that must not move. One may be visited more than once.
  virtual void forEachPinnedArray(FunctionRef<void(Object*)> visit) = 0;
  virtual void unloadClasses(FunctionRef<bool(Object* mirror)> isLive) = 0;
};

struct Collection {
  Spaces& spaces;
  Mutators& mutators;
  RootTable& strongRoots;
  RootTable& weakRoots;
  Object*& pendingReferences;  // the head of the list of cleared references, which is a root
  ReferenceRules referenceRules;
  Staffing staffing;
};

struct Tenuring {
  uint32_t age;  // an object that has already survived this many collections is promoted
  size_t survivorCapacity;
};

// The bytes that a young collection copied, and the dirty cards that it scanned.
struct Survival {
  size_t kept;  // in the young generation
  size_t promoted;
  size_t again;     // of both, those that had survived before
  bool overflowed;  // some were promoted only because the survivors were full
  size_t cards = 0;
};

// Copies the reachable objects out of eden and the occupied survivor space. If a cycle is marking,
// shows its `marker` each reference that is found on the way.
//
// If the time is up before the dirty cards are scanned, it moves nothing and returns nothing. The
// cards that it has scanned stay clean, unless they refer to young objects.
std::optional<Survival> collectYoung(Collection& collection, Tenuring tenuring, Marker* marker,
                                     TimeIsUp timeIsUpForCards);

// Slides all that is reachable and can move to the start of the old generation. No array may be
// pinned, and no cycle under way.
void collectFull(Collection& collection);

// What ends any marking, once the revived objects are marked too: clears the phantom references and
// weak roots whose objects are not marked, and frees such objects where they never move.
void clearUnmarked(Collection& collection, Marker& marker);
void freeUnmarked(Collection& collection);

// Ends the process if a reachable object or a card is wrong. With `isMarked`, also if a reachable
// object is tenured and not marked.
void verifyHeap(Collection& collection, bool isMarked = false);

}  // namespace breve
