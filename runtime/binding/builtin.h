// Native methods that the VM itself implements, as ordinary typed C++ functions:
//
//   int32_t hashCode(Thread& thread, Handle self) { ... }
//   const Builtins objectBuiltins{"java/lang/Object", {builtin<hashCode>("hashCode")}};
//
// After the Thread come the receiver, if there is one, and the Java parameters. A reference arrives
// as a Handle, or as a Class& if it is a java.lang.Class (null then throws). The result is a
// primitive, an Object* or an Array*. A builtin runs as the VM does, with no JNI transition, and
// takes precedence over the JDK's own libraries.
#pragma once

#include <array>
#include <initializer_list>
#include <string_view>
#include <type_traits>
#include <utility>

#include "vm/model/class.h"
#include "vm/objects/exceptions.h"

namespace breve::runtime {

struct Builtin {
  std::string_view name;
  std::string_view descriptor;  // needed only to tell overloads apart
  NativeFunction function;
};

// Defining one at namespace scope registers its methods.
class Builtins {
 public:
  Builtins(std::string_view className, std::initializer_list<Builtin> methods);
};

// Null if the VM does not implement the method.
NativeFunction findBuiltin(const Method& method);

template <typename T>
T argumentFrom(Thread& thread, Slot& slot) {
  if constexpr (std::is_same_v<T, Handle>) {
    return Handle(&slot.reference());
  } else if constexpr (std::is_same_v<T, Class&>) {
    if (slot.reference() == nullptr) throwNullPointer(thread);
    return classOfMirror(slot.reference());
  } else {
    static_assert(std::is_arithmetic_v<T>);
    return slot.as<T>();
  }
}

template <typename... Parameters>
constexpr auto firstSlots() {
  std::array<size_t, sizeof...(Parameters) + 1> first{};
  [[maybe_unused]] size_t i = 0;
  ((first[i + 1] = first[i] + (std::is_arithmetic_v<Parameters> && sizeof(Parameters) == 8 ? 2 : 1),
    ++i),
   ...);
  return first;
}

template <typename Result, typename... Parameters>
[[gnu::always_inline]] inline Slot callBuiltin(Result (*function)(Thread&, Parameters...),
                                               Thread& thread, Slot* arguments) {
  static constexpr auto kFirst = firstSlots<Parameters...>();
  return [&]<size_t... kIndex>(std::index_sequence<kIndex...>) {
    if constexpr (std::is_void_v<Result>) {
      function(thread, argumentFrom<Parameters>(thread, arguments[kFirst[kIndex]])...);
      return Slot{};
    } else {
      return Slot::of(
          function(thread, argumentFrom<Parameters>(thread, arguments[kFirst[kIndex]])...));
    }
  }(std::index_sequence_for<Parameters...>{});
}

template <auto kFunction>
Builtin builtin(std::string_view name, std::string_view descriptor = {}) {
  return {name, descriptor, [](Thread& thread, Method& /*method*/, Slot* arguments) {
            return callBuiltin(kFunction, thread, arguments);
          }};
}

// For registerNatives and the like, whose work the VM has no need of.
inline Builtin noOperation(std::string_view name) {
  return {name, {}, [](Thread&, Method&, Slot*) { return Slot{}; }};
}

}  // namespace breve::runtime
