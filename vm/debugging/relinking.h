// Bringing tables and call sites up to date with a class that has gained or lost methods.
#pragma once

#include <span>

#include "vm/model/class.h"

namespace breve {

// `changed` holds the canonical methods that were added or removed. The world is stopped, and no
// compiled code will run again.
void relink(Class& type, std::span<Method* const> changed);

}  // namespace breve
