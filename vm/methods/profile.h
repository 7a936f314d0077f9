// What template code counts, and what optimized code has learned from its failed guesses.
#pragma once

#include <atomic>
#include <cstdint>
#include <string_view>

#include "vm/methods/method_body.h"

namespace breve {

// Why optimized code gave a frame back to the interpreter.
enum class DeoptCause : uint8_t {
  kColdBranch,
  kUnresolved,
  kNullCheck,
  kRangeCheck,
  kTypeCheck,
  kDivisionByZero,
  kReceiver,
  kReceiverAgain,
  kArrayClass,
  kSharperCheck,
  kLoopPredicate,
  kLongLoop,
  kHandler,
  kOverride,
  kCallSiteTarget,
  kFinalRewritten,
  kStress,
  kLongCounter,
  kScaledRange,
  kArenaClosed,
  kPresentReceiver,
  kContextGuess,
  kSuperseded,
  kAgent,
};

std::string_view nameOf(DeoptCause cause);

// A guess that rests on one calling context is recorded with the method that was compiled, under a
// hash of the instruction's bci and then those of the calls around it.
struct GuessPlace {
  uint32_t hash = 0;

  GuessPlace within(uint32_t bci) const { return {(hash + bci + 1) * 0x9e3779b1}; }
};

struct GuessFailure {
  uint32_t bci;
  DeoptCause cause;
  Near<GuessFailure> next;
};

// Made with the method's template code, in its class's arena.
struct Profile {
  // A count of calls, then one for each block of the method's ControlFlow. Threads may lose counts.
  NearSpan<Counter> counts;
  // A short list, as each failure costs a compilation.
  Near<GuessFailure> failures;

  // The optimizer is wanted from this many calls on, or this many checks by the method's loops.
  std::atomic<uint32_t> callLimit = 0;
  std::atomic<uint32_t> loopLimit = 0;
  std::atomic<uint32_t> loopChecks = 0;
  std::atomic<uint32_t> optimizationsUnderWay = 0;
  std::atomic<uint16_t> attempts = 0;  // to optimize the method, each of which raises the limits
  std::atomic<bool> isRefused = false;
  std::atomic<uint8_t> studyFailures = 0;

  Counter& calls() const { return *counts.first.get(); }
  Counter& block(size_t index) const { return counts.first.get()[index + 1]; }
};

// A guess that failed is not made again, in this method or wherever it is inlined.
void recordFailure(Method& method, uint32_t bci, DeoptCause cause) noexcept;
bool hasFailed(const MethodBody& body, uint32_t bci, DeoptCause cause);

Profile& profileOf(Method& method);

// Lets the profile grow before the next attempt, for longer each time.
void postponeOptimizing(Method& method);
// The same after counting or deep code, whose first failures do not count as attempts.
void postponeAfterStudy(Method& method);

}  // namespace breve
