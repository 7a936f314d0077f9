// Roots that last until they are freed. A weak one is cleared when its object becomes unreachable.
// No function here is a safepoint.
#pragma once

#include <optional>

#include "vm/model/handle.h"

namespace breve {

enum class Strength : uint8_t { kStrong, kWeak };

Handle newGlobalRoot(Object* object, Strength strength = Strength::kStrong);
void freeGlobalRoot(Handle root);
// Gives a weak root a new object, unless it still has one.
void refillWeakRoot(Handle root, Object* object);
// Nothing if the handle is not a global root.
std::optional<Strength> globalRootStrength(Handle handle);

}  // namespace breve
