// How large the heap may be, and when it is collected. It starts small, and each generation gets
// more room only while collecting it takes too large a share of the time.
#pragma once

#include <chrono>

#include "vm/base/settings.h"
#include "vm/heap/collection.h"

namespace breve {

// What the command line and the machine allow.
struct HeapLimits {
  // Refuses to start if the settings cannot be met.
  static HeapLimits from(const Settings& options, uint64_t machineMemory,
                         size_t mappable = SIZE_MAX);

  size_t initial;
  size_t max;  // of all spaces together
  size_t minEden;
  size_t maxEden;
  Reservation reservation;
};

// A collection, in time since the VM started.
struct Pause {
  std::chrono::nanoseconds begin;
  std::chrono::nanoseconds end;
};

// The share of recent time that one kind of collection took.
class TimeShare {
 public:
  double add(Pause pause);

 private:
  std::chrono::nanoseconds lastEnd_{};
  double paused_ = 0;
  double elapsed_ = 0;
};

class Sizing {
 public:
  Sizing(const HeapLimits& limits, size_t maxMetadata);

  // A young collection is due when eden holds this much.
  size_t edenSize() const { return edenSize_; }
  Tenuring tenuring() const;
  // The bytes that the next young collection will probably copy.
  size_t expectedSurvival() const { return expectedSurvival_; }
  // A full collection is due beyond either of these.
  size_t tenuredThreshold() const { return tenuredThreshold_; }
  size_t metadataThreshold() const { return metadataThreshold_; }

  void afterYoung(Pause pause, const Survival& survival, size_t tenuredBytes);
  void afterFull(Pause pause, size_t tenuredBefore, size_t liveBytes, size_t metadataBytes);

 private:
  void setThresholds(size_t liveBytes, double growth, size_t metadataBytes);

  HeapLimits limits_;
  size_t maxMetadata_;
  size_t edenSize_;
  size_t tenuredThreshold_ = 0;
  size_t metadataThreshold_ = 0;
  size_t formerLiveBytes_ = 0;
  bool isBuildingUp_ = true;  // what is promoted mostly stays alive
  uint32_t tenuringAge_ = 1;
  size_t expectedSurvival_ = 0;
  TimeShare youngShare_;
  TimeShare fullShare_;
};

}  // namespace breve
