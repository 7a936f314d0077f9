// When the heap is collected. It starts small, and each generation gets more room only while
// collecting it takes too large a share of the time.
#pragma once

#include <chrono>

#include "vm/heap/collection.h"
#include "vm/heap/heap_limits.h"

namespace breve {

// In time since the VM started.
struct Period {
  std::chrono::nanoseconds length() const { return end - begin; }

  std::chrono::nanoseconds begin;
  std::chrono::nanoseconds end;
};

// The share of recent time that one kind of work took.
class TimeShare {
 public:
  // The past keeps `weight` of its weight.
  double add(Period work, double weight);
  void scale(double factor) { working_ *= factor; }

 private:
  std::chrono::nanoseconds lastEnd_{};
  double working_ = 0;
  double elapsed_ = 0;
};

// What a young collection has found.
struct YoungCensus {
  Period pause;
  size_t filled;  // what eden held
  Survival survival;
  size_t tenured;
  bool isLittleLive;  // see OldSizing
  FunctionRef<size_t()> workers;
};

class YoungSizing {
 public:
  explicit YoungSizing(const HeapLimits& limits);

  // A young collection is due when eden holds this much.
  size_t edenSize() const { return edenSize_; }
  Tenuring tenuring() const;
  // The bytes that the next young collection will probably copy.
  size_t expectedSurvival() const { return expectedSurvival_; }
  // How long a pause should go on with work that can be split.
  std::chrono::nanoseconds slice() const;

  void after(const YoungCensus& census);
  void afterIdling() { edenSize_ = limits_.firstEden; }

 private:
  double growthForShare(double share, double longShare) const;
  double growthForPause(const YoungCensus& census) const;
  void chooseAge(const YoungCensus& census, double share);

  HeapLimits limits_;
  size_t edenSize_;
  size_t expectedSurvival_ = 0;
  uint32_t tenuringAge_ = 1;
  size_t formerlyKept_ = 0;
  double lastingShare_ = 0;   // of the survivors, those that survive again
  bool onlySamples_ = false;  // few survivors stay young, so that the share is still known
  std::chrono::nanoseconds paused_{};
  TimeShare share_;
  TimeShare longShare_;
};

// When the dirty cards take more than one pause, the program gets some more eden between two. It
// gets less each time, or what it leaves for the last of them would grow with the heap.
class EdenExtension {
 public:
  // Eden may hold this much before the next pause, though its size is less.
  size_t limit() const { return limit_; }
  void extendFrom(size_t filled);

 private:
  size_t limit_ = 0;
  size_t step_ = 64 * kKiB;
};

// What a cycle or a full collection has found. The sizes are of what is tenured.
struct Census {
  Period period;
  size_t before;  // when it began
  size_t live;
  size_t growth;  // while it ran
  size_t metadata;
};

class OldSizing {
 public:
  OldSizing(const HeapLimits& limits, size_t maxMetadata);

  // A cycle is due beyond either of these.
  size_t trigger() const { return trigger_; }
  size_t metadataTrigger() const { return metadataTrigger_; }
  // The tenured data should not grow beyond this.
  size_t goal() const { return goal_; }
  // While a cycle marks, the program is held back so as to stay within these.
  size_t ceiling() const { return ceiling_; }
  size_t metadataCeiling() const { return metadataCeiling_; }

  // How much a cycle that began with `before` should have scanned when there are `now` tenured.
  size_t scanningDue(size_t before, size_t now) const;

  // Whether what is promoted dies again, and so little lives that one pause could copy it all.
  bool isLittleLive() const;

  void after(const Census& census);
  // The next goals are to follow from what is live then, and from nothing earlier.
  void forgetPeak() { peak_ = 0; }

 private:
  void setGoals(const Census& census, double growth);

  HeapLimits limits_;
  size_t maxMetadata_;
  size_t trigger_ = 0;
  size_t goal_ = 0;
  size_t ceiling_ = 0;
  size_t metadataTrigger_ = 0;
  size_t metadataCeiling_ = 0;
  size_t live_ = 0;
  size_t formerlyLeft_ = 0;
  size_t peak_ = 0;  // the most that has lately been live
  std::chrono::nanoseconds lastEnd_{};
  bool isBuildingUp_ = true;  // what is promoted mostly stays alive
  TimeShare share_;
};

}  // namespace breve
