// The two kinds of collection, and the check of the heap. They run with the world stopped and no
// allocation buffer in use, and know the rest of the VM only through `Collection`.
#pragma once

#include "vm/heap/reference_processor.h"
#include "vm/heap/root_table.h"
#include "vm/heap/spaces.h"

namespace breve {

// The parts of the VM that refer to the heap.
class Mutators {
 public:
  virtual ~Mutators() = default;

  // Visits each place once, and the mirror of each running method.
  virtual void visitRoots(RootVisitor visit) = 0;
  virtual void forEachPermanentMirror(FunctionRef<void(Object*)> visit) = 0;
  virtual void unloadClasses(FunctionRef<bool(Object* mirror)> isLive) = 0;
};

struct Collection {
  Spaces& spaces;
  Mutators& mutators;
  RootTable& strongRoots;
  RootTable& weakRoots;
  ReferenceProcessor references;
};

struct Tenuring {
  uint32_t age;  // an object that has already survived this many collections is promoted
  size_t survivorCapacity;
};

// The bytes that a young collection copied.
struct Survival {
  size_t kept;  // in the young generation
  size_t promoted;
  bool overflowed;  // some were promoted only because the survivors were full
};

// Copies the reachable objects out of eden and the occupied survivor region.
Survival collectYoung(Collection& collection, Tenuring tenuring);

// Slides all that is reachable and can move to the start of the old generation.
void collectFull(Collection& collection);

// Ends the process if a reachable object or a card is wrong.
void verifyHeap(Collection& collection);

}  // namespace breve
