// Calling Java methods from C++.
#pragma once

#include <array>
#include <span>
#include <type_traits>

#include "vm/library/upcalls.h"
#include "vm/model/handle.h"
#include "vm/model/slot.h"

namespace breve {

// `invoke` with typed arguments: primitives, Handles, Object pointers or nullptr.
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
