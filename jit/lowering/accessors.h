// Methods so small that even template code does their work in place of a call.
#pragma once

#include <optional>

#include "vm/methods/method_body.h"

namespace breve::jit {

// A method that only returns: nothing, a constant, or a field of its receiver; or that only stores
// its argument in such a field. It cannot throw, so it needs no frame.
struct Accessor {
  enum class Action : uint8_t { kNothing, kConstant, kGet, kSet };

  Action action;
  const Field* field = nullptr;
  int32_t constant = 0;
};

// Nothing, too, for an accessor that has not run yet.
std::optional<Accessor> asAccessor(const Method& called);

}  // namespace breve::jit
