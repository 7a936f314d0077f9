// What derives from an operation's declaration: its traits, effects, result and payload.
#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <tuple>
#include <utility>

#include "jit/optimizer/ir/operations.h"

namespace breve::jit {

// For std::get_if. Given a type, libstdc++ searches this many alternatives for it at run time.
template <typename Op>
inline constexpr size_t kIndexOf = []<typename... All>(const std::variant<All...>*) {
  constexpr std::array kMatches = {std::is_same_v<Op, All>...};
  static_assert(std::ranges::count(kMatches, true) == 1);
  return std::ranges::find(kMatches, true) - kMatches.begin();
}(static_cast<const Operation*>(nullptr));

// As std::visit, which for this many alternatives calls through a table and inlines nothing.
template <typename Visitor, typename Variant>
decltype(auto) visitOperation(Visitor&& visitor, Variant& operation) {
  constexpr size_t kCount = std::variant_size_v<Operation>;
  static_assert(kCount <= 96, "the switch needs more cases");
#define BREVE_CASE(index)                                                              \
  case (index):                                                                        \
    if constexpr ((index) < kCount) return visitor(*std::get_if<(index)>(&operation)); \
    __builtin_unreachable();
#define BREVE_CASES_4(n) BREVE_CASE(n) BREVE_CASE((n) + 1) BREVE_CASE((n) + 2) BREVE_CASE((n) + 3)
#define BREVE_CASES_16(n) \
  BREVE_CASES_4(n) BREVE_CASES_4((n) + 4) BREVE_CASES_4((n) + 8) BREVE_CASES_4((n) + 12)
  switch (operation.index()) {
    BREVE_CASES_16(0)
    BREVE_CASES_16(16)
    BREVE_CASES_16(32)
    BREVE_CASES_16(48)
    BREVE_CASES_16(64)
    BREVE_CASES_16(80)
    default: __builtin_unreachable();
  }
#undef BREVE_CASES_16
#undef BREVE_CASES_4
#undef BREVE_CASE
}

inline const Traits& traitsOf(const Operation& operation) {
  static constexpr std::array kByIndex = []<typename... All>(const std::variant<All...>*) {
    return std::array<const Traits*, sizeof...(All)>{&All::kTraits...};
  }(static_cast<const Operation*>(nullptr));
  return *kByIndex[operation.index()];
}

template <typename Op>
Effects effectsOf(const Op& operation) {
  if constexpr (requires { operation.moreEffects(); }) {
    return Op::kTraits.effects | operation.moreEffects();
  } else {
    return Op::kTraits.effects;
  }
}

// `firstInput` is the kind of the first input, if there is one.
template <typename Op>
Kind resultOf(const Op& operation, Kind firstInput) {
  constexpr char kLetter = Op::kTraits.result;
  if constexpr (kLetter == '=') {
    return firstInput;
  } else if constexpr (kLetter != '.') {
    return kLetter == 'V' ? Kind::kVoid : kLetter == 'I' ? Kind::kInt : Kind::kReference;
  } else if constexpr (requires { operation.result(); }) {
    return operation.result();
  } else {
    return operation.result;
  }
}

// Converts to any member's type, so that initializing with it counts a struct's members.
struct AnyMember {
  template <typename T>
  operator T() const;
};

// The members of an operation, as a tuple of references. One with more than four does not compile.
template <typename Op>
auto payloadOf(const Op& operation) {
  if constexpr (requires(AnyMember any) { Op{any, any, any, any}; }) {
    const auto& [first, second, third, fourth] = operation;
    return std::tie(first, second, third, fourth);
  } else if constexpr (requires(AnyMember any) { Op{any, any, any}; }) {
    const auto& [first, second, third] = operation;
    return std::tie(first, second, third);
  } else if constexpr (requires(AnyMember any) { Op{any, any}; }) {
    const auto& [first, second] = operation;
    return std::tie(first, second);
  } else if constexpr (!std::is_empty_v<Op>) {
    const auto& [only] = operation;
    return std::tie(only);
  } else {
    return std::tuple();
  }
}

bool areSame(const Operation& first, const Operation& second);

}  // namespace breve::jit
