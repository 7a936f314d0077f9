// The objects that a class keeps alive: its constants, and what its call sites and code refer to.
#pragma once

#include "vm/model/class.h"

namespace breve {

// A near place that refers to `object` for as long as `type` lives. A safepoint.
const Reference* keepWithClass(Thread& thread, Class& type, Handle object);

}  // namespace breve
