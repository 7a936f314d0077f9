// Calls that select a method which cannot simply run.
#pragma once

#include "vm/model/class.h"

namespace breve {

// For a call from the newest frame that selected a method of kind kAbstract, kConflictingDefaults
// or kNotPublic. It throws, except that invokevirtual may run a method that is not public.
Method& standInOrThrow(Thread& thread, const Class& receiver, const Method& selected);

}  // namespace breve
