// Verification by type checking (JVMS 4.10.1): one pass over the code, which must agree with its
// StackMapTable wherever control flow joins.
#pragma once

#include "vm/verifier/checked_method.h"

namespace breve {

// Throws ClassFileError.
void checkTypes(CheckedMethod& method);

}  // namespace breve
