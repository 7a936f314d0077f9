// Making a later version of a class, before anything uses it.
#pragma once

#include "vm/debugging/redefinition.h"

namespace breve {

// Parses, checks and verifies the file, which may load classes. Throws RefusedVersion. The caller
// must root the version's mirror before its next safepoint.
Class& makeVersion(Thread& thread, const NewVersion& wanted);

}  // namespace breve
