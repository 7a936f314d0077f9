// What the execution tiers must forget when classes are unloaded.
#pragma once

#include "vm/base/function_ref.h"

namespace breve {

struct Class;

// Called with the world stopped, before any dying class's arena is freed. Drops their compiled
// code, and every inline-cache entry that names one of them.
void forgetClasses(FunctionRef<bool(const Class&)> isDying);

}  // namespace breve
