#include "vm/execution/profile.h"

#include <array>
#include <new>

#include "vm/base/arena.h"
#include "vm/execution/tuning.h"

namespace breve {

std::string_view nameOf(DeoptCause cause) {
  constexpr std::array kNames = {
      "cold-branch", "unresolved",       "null-check",       "range-check",
      "type-check",  "division-by-zero", "receiver",         "receiver-again",
      "array-class", "sharper-check",    "loop-predicate",   "long-loop",
      "handler",     "override",         "call-site-target", "stress"};
  return kNames[static_cast<size_t>(cause)];
}

Profile& profileOf(Method& method) {
  if (Profile* known = method.body->profile.acquire()) return *known;
  auto* profile = method.holder->arena->make<Profile>();
  profile->callLimit = tuning::callsBeforeOptimizing();
  profile->loopLimit = tuning::loopChecksBeforeOptimizing();
  return *method.body->profile.publishOnce(profile);
}

void recordFailure(Method& method, uint32_t bci, DeoptCause cause) noexcept {
  try {
    Profile& profile = profileOf(method);
    std::atomic<uint16_t>* failures = profile.failures.acquire();
    if (failures == nullptr) {
      const auto made =
          method.holder->arena->makeArray<std::atomic<uint16_t>>(method.body->bytecode.size);
      failures = profile.failures.publishOnce(made.data());
    }
    failures[bci].fetch_or(1U << static_cast<int>(cause), std::memory_order_relaxed);
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch)
    // Profile::attempts still bounds how often the guess is made.
  }
}

bool hasFailed(const MethodBody& body, uint32_t bci, DeoptCause cause) {
  const Profile* profile = body.profile.acquire();
  const std::atomic<uint16_t>* failures =
      profile == nullptr ? nullptr : profile->failures.acquire();
  return failures != nullptr &&
         (failures[bci].load(std::memory_order_relaxed) >> static_cast<int>(cause) & 1) != 0;
}

}  // namespace breve
