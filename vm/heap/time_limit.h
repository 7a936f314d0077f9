// How the collector bounds a piece of its work.
#pragma once

#include <chrono>

#include "vm/base/events.h"
#include "vm/base/function_ref.h"

namespace breve {

// Asked every few microseconds, by any worker. Once it has said yes, it says so until the work
// has stopped.
using TimeIsUp = FunctionRef<bool()>;

inline constexpr auto kNoTimeLimit = [] { return false; };

// A TimeIsUp by the clock.
class TimeLimit {
 public:
  explicit TimeLimit(std::chrono::nanoseconds length) : end_(uptime() + length) {}
  bool operator()() const { return uptime() >= end_; }

 private:
  std::chrono::nanoseconds end_;
};

}  // namespace breve
