// What all kinds of pause do before and after their work.
#pragma once

#include "vm/heap/sizing.h"
#include "vm/heap/stopped_mutators.h"

namespace breve {

// How many threads work in a pause, and how many mark while the program runs.
size_t pauseWorkers();
size_t concurrentWorkers();

class Pause {
 public:
  // Retires the threads' allocation buffers. `former` is the last pause.
  Pause(const StoppedWorld& world, Spaces& spaces, Crew& crew, ReferenceRules rules, Period former,
        bool isVerified);
  Pause(const Pause&) = delete;
  Pause& operator=(const Pause&) = delete;

  const StoppedWorld& world() const { return world_; }
  Collection& collection() { return collection_; }
  Period soFar() const { return {begin_, uptime()}; }

  // The event's duration includes the time that the threads took to stop.
  GarbageCollected end(CollectionKind kind, std::string_view cause, size_t committed);

 private:
  const StoppedWorld& world_;
  StoppedMutators mutators_;
  TimeLimit timeAlone_{{}};
  Collection collection_;
  bool isVerified_;
  size_t usedBefore_;
  size_t tenuredBefore_;
  std::chrono::nanoseconds begin_{};
};

}  // namespace breve
