// The natives of jdk.jfr.internal.JVM. Some JDKs declare the same one static and others not, so the
// C++ function takes no receiver.
#pragma once

#include "runtime/binding/builtin.h"

namespace breve::runtime::flight {

template <auto kFunction>
Builtin native(std::string_view name, std::string_view descriptor = {}) {
  return {name, descriptor, [](Thread& thread, Method& method, Slot* arguments) {
            return callBuiltin(kFunction, thread, arguments + (method.flags.isStatic() ? 0 : 1));
          }};
}

template <auto kResult>
auto constant(Thread& /*thread*/) {
  return kResult;
}

}  // namespace breve::runtime::flight
