// Optimized machine code as it is kept between runs. All that differs from run to run is written as
// a relocation, which names a class, method or object by its number in the compilation's
// Transcript.
#pragma once

#include "jit/code/generated_code.h"
#include "jit/deopt/dependencies.h"
#include "jit/saved/transcript.h"

namespace breve::jit {

// Appends to `record`, and changes neither the code nor the assumptions. False if they name
// something that the transcript does not.
bool writeCode(GeneratedCode& code, Assumptions& assumptions, const Transcript& transcript,
               std::vector<uint8_t>& record);

// `transcript` must have been checked against this run. Adds to `assumptions`, and links the code
// to this run's addresses. A safepoint.
GeneratedCode readCode(Thread& thread, const uint8_t* record, const Transcript& transcript,
                       Assumptions& assumptions, ObjectPlaces& places);

}  // namespace breve::jit
