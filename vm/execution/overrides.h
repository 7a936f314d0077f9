// Which methods of classes no linked class overrides, so that a call of one needs no dispatch.
#pragma once

#include "vm/model/class.h"

namespace breve {

inline constexpr uint8_t kIsOverridden = 1;
inline constexpr uint8_t kIsReliedOn = 2;

inline bool isOverridden(const Method& method) {
  return (method.overriding.load() & kIsOverridden) != 0;
}

// False if it is overridden. Otherwise the Engine is told when it first is.
inline bool relyOnNotOverridden(Method& method) {
  return (method.overriding.fetch_or(kIsReliedOn) & kIsOverridden) == 0;
}

}  // namespace breve
