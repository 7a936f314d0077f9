// Verification depends only on a class's bytes and on the answers that it gets about other classes.
// So a class that passed once passes again if the same questions get the same answers. Asking them
// again in order also loads the same classes, and fails as the verifier would if one is missing.
#pragma once

#include "runtime/cache/encoding.h"
#include "vm/verifier/verifier.h"

namespace breve::runtime {

// Runs the verifier, and returns its questions with their answers. Throws what it throws.
Encoder verifyAndRecord(const ClassFile& file, Hierarchy& hierarchy);

// Stops at the first answer that differs.
bool answersStand(Bytes questions, Hierarchy& hierarchy);

}  // namespace breve::runtime
