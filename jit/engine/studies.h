// A second look at the optimized code that stays hot. Samples taken at polls find it. For a spell
// it is replaced by code that counts in each calling context, and then by deep code, which those
// counts guide. Deep code that stays hot is studied again, at growing intervals.
#pragma once

#include <chrono>

#include "jit/optimizer/optimizer.h"

namespace breve::jit {

// For the optimizer's thread: takes the next step of each study that is due, and has the running
// threads sampled. `lastRequest` is the uptime at which a method last asked for its first optimized
// code. Returns how soon to call it again. A safepoint.
std::chrono::nanoseconds advanceStudies(Thread& thread, std::chrono::nanoseconds lastRequest);

// For a thread that a poll of compiled code has sent to the runtime. A safepoint.
void takeSample(Thread& thread);

// The profile of a study that has just ended, or null. It lets deep code whose guess has failed be
// made again at once.
std::shared_ptr<const ContextProfile> recentProfile(const Method& method,
                                                    std::optional<uint32_t> loopEntry);

// The world is stopped.
void forgetStudies(FunctionRef<bool(const Class&)> isDying);

}  // namespace breve::jit
