// Lambdas and string concatenation, linked without method handles.
//
// The library's bootstrap methods cost a million bytecodes at their first use, and a chain of
// adapters ever after. For the call sites that javac emits, the VM writes a class itself and binds
// the site to one static method. Each function returns nothing for a site that is at all unusual or
// wrong: the library then links it, or words the error. What resolving a constant throws, passes.
#pragma once

#include <optional>
#include <span>

#include "vm/classes/resolution.h"

namespace breve {

struct DynamicSite {
  Class& caller;
  NameAndType wanted;
  std::span<const PoolIndex> arguments;  // of the bootstrap method
};

// More argument slots than this are the library's affair.
inline constexpr uint32_t kMostShortcutSlots = 100;

// `hasFlags` is for LambdaMetafactory.altMetafactory.
std::optional<CallTarget> linkLambda(Thread& thread, const DynamicSite& site, bool hasFlags);

std::optional<CallTarget> linkConcatenation(Thread& thread, const DynamicSite& site);

// The method that captures a lambda's values. The library's classes have none, so reflection must
// not show it.
inline constexpr std::string_view kLambdaFactory = "new lambda";
inline bool isLambdaFactory(const Method& method) {
  return method.holder->isHidden && method.name() == kLambdaFactory;
}

}  // namespace breve
