#include "vm/methods/profile.h"

#include <algorithm>
#include <array>
#include <new>

#include "vm/base/arena.h"
#include "vm/base/mutex.h"
#include "vm/methods/tuning.h"

namespace breve {
namespace {

void raiseLimits(Profile& profile) {
  const uint32_t factor = 1U << std::min(profile.attempts / 2U, tuning::kMostDoublings);
  profile.callLimit = profile.calls().get() + tuning::callsBetweenRequests() * factor;
  profile.loopChecks = 0;
  profile.loopLimit = factor;
}

}  // namespace

std::string_view nameOf(DeoptCause cause) {
  constexpr std::array kNames = {
      "cold-branch",      "unresolved",    "null-check",     "range-check",  "type-check",
      "division-by-zero", "receiver",      "receiver-again", "array-class",  "sharper-check",
      "loop-predicate",   "long-loop",     "handler",        "override",     "call-site-target",
      "final-rewritten",  "stress",        "long-counter",   "scaled-range", "arena-closed",
      "present-receiver", "context-guess", "superseded",     "agent"};
  return kNames[static_cast<size_t>(cause)];
}

Profile& profileOf(Method& method) {
  if (Profile* known = method.body->profile.acquire()) return *known;
  auto* profile = method.source().arena->make<Profile>();
  profile->callLimit = tuning::callsBeforeOptimizing();
  profile->loopLimit = tuning::loopChecksBeforeOptimizing();
  return *method.body->profile.publishOnce(profile);
}

void recordFailure(Method& method, uint32_t bci, DeoptCause cause) noexcept {
  static constinit Mutex<LockRank::kFailedGuesses> adding;
  if (hasFailed(*method.body, bci, cause)) return;
  try {
    Near<GuessFailure>& first = profileOf(method).failures;
    auto* failure = method.source().arena->make<GuessFailure>(GuessFailure{bci, cause, {}});
    const std::scoped_lock lock(adding);
    failure->next = first.acquire();
    first.release(failure);
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch)
    // Profile::attempts still bounds how often the guess is made.
  }
}

bool hasFailed(const MethodBody& body, uint32_t bci, DeoptCause cause) {
  const Profile* profile = body.profile.acquire();
  if (profile == nullptr) return false;
  for (const GuessFailure* known = profile->failures.acquire(); known != nullptr;
       known = known->next) {
    if (known->bci == bci && known->cause == cause) return true;
  }
  return false;
}

void postponeOptimizing(Method& method) {
  Profile& profile = *method.body->profile;
  if (++profile.attempts >= tuning::kMostOptimizations) profile.isRefused = true;
  raiseLimits(profile);
}

void postponeAfterStudy(Method& method) {
  Profile& profile = *method.body->profile;
  if (profile.studyFailures >= tuning::kMostStudyFailures) return postponeOptimizing(method);
  ++profile.studyFailures;
  raiseLimits(profile);
}

}  // namespace breve
