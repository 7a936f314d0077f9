#include "runtime/cache/hot_methods.h"

#include <fmt/core.h>

#include "vm/base/no_safepoint.h"
#include "vm/methods/profile.h"

namespace breve::runtime {
namespace {

struct FailedGuess {
  uint32_t bci;
  uint32_t cause;

  bool operator==(const FailedGuess&) const = default;
};

// The methods that the VM makes up have no position in a class file, and those of a later version
// no digest.
bool hasKey(const Method& method) { return method.info != nullptr && method.version == nullptr; }

Digest keyOf(const Method& method) {
  const auto position = static_cast<uint64_t>(&method - method.holder->methods.data());
  return method.holder->content.then({{position}});
}

// Whether a failed guess is worth saving. Some causes describe only this run, not the method.
bool isLasting(DeoptCause cause) {
  return cause != DeoptCause::kUnresolved && cause != DeoptCause::kStress &&
         cause != DeoptCause::kAgent;
}

}  // namespace

std::optional<Bytes> HotMethods::find(const Method& method) {
  return hasKey(method) ? records_.find(keyOf(method)) : std::nullopt;
}

bool HotMethods::wasHot(const Method& method) {
  const NoSafepoint noSafepoint;
  const bool isKnown = find(method).has_value();
  if (isKnown) ++recalled_;
  return isKnown;
}

void HotMethods::recallFailures(Method& method) {
  const NoSafepoint noSafepoint;
  for (Decoder failures(find(method).value_or(Bytes())); !failures.atEnd();) {
    const auto [bci, cause] = failures.get<FailedGuess>();
    recordFailure(method, bci, static_cast<DeoptCause>(cause));
  }
}

void HotMethods::noteFailure(const Deoptimized& event) {
  if (!event.endsFrame || !isLasting(event.cause) || !hasKey(*event.method)) return;
  const FailedGuess failure{event.bci, static_cast<uint32_t>(event.cause)};
  const Bytes known = find(*event.method).value_or(Bytes());
  for (Decoder failures(known); !failures.atEnd();) {
    if (failures.get<FailedGuess>() == failure) return;
  }
  Encoder record;
  record.append(known);
  record.put(failure);
  records_.put(keyOf(*event.method), std::move(record));
}

void HotMethods::learnFrom(const Event& event) {
  if (const auto* failed = std::get_if<Deoptimized>(&event)) noteFailure(*failed);
  const auto* compiled = std::get_if<MethodCompiled>(&event);
  if (compiled != nullptr && hasKey(*compiled->method) && !find(*compiled->method)) {
    records_.put(keyOf(*compiled->method), {});
  }
}

void HotMethods::save() {
  publish(CacheConsulted{"profiles", CacheOutcome::kUsed,
                         fmt::format("{} methods were known to be hot", recalled_.load())});
  records_.save();
}

}  // namespace breve::runtime
