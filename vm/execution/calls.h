// Calling Java methods from C++.
#pragma once

#include <array>
#include <span>
#include <type_traits>

#include "vm/execution/slot.h"
#include "vm/heap/handle.h"

namespace breve {

class Thread;
struct Method;

// Runs exactly `method`, in whichever tier has it. The caller has selected it and initialized its
// class. `arguments` is laid out as locals are, and is copied before the first safepoint.
// Throws what the method throws.
Slot invoke(Thread& thread, Method& method, std::span<const Slot> arguments);

// The same with typed arguments: primitives, Handles, Object pointers or nullptr.
template <typename Result = void, typename... Arguments>
Result call(Thread& thread, Method& method, const Arguments&... arguments) {
  std::array<Slot, 2 * sizeof...(Arguments)> slots;
  size_t count = 0;
  [[maybe_unused]] const auto add = [&]<typename T>(const T& argument) {
    if constexpr (std::is_base_of_v<Handle, T>) {
      slots[count++] = Slot::of(argument.get());
    } else if constexpr (std::is_null_pointer_v<T>) {
      slots[count++] = Slot{};
    } else {
      slots[count] = Slot::of(argument);
      count += std::is_arithmetic_v<T> && sizeof(T) == 8 ? 2 : 1;
    }
  };
  (add(arguments), ...);
  [[maybe_unused]] const Slot result = invoke(thread, method, {slots.data(), count});
  if constexpr (!std::is_void_v<Result>) return result.as<Result>();
}

}  // namespace breve
