// Roots that last until they are freed. A weak one is cleared when its object becomes unreachable.
// No function here is a safepoint.
#pragma once

#include <optional>

#include "vm/model/handle.h"

namespace breve {

enum class Strength : uint8_t { kStrong, kWeak };

Handle newGlobalRoot(Object* object, Strength strength = Strength::kStrong);
void freeGlobalRoot(Handle root);
// Nothing if the handle is not a global root.
std::optional<Strength> globalRootStrength(Handle handle);

}  // namespace breve
