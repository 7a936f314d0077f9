// System.arraycopy. The checks come in HotSpot's order and fail with its messages.
#pragma once

#include "vm/model/class.h"

namespace breve {

// A safepoint only when it throws.
void copyArray(Thread& thread, Object* source, int32_t sourceIndex, Object* destination,
               int32_t destinationIndex, int32_t length);

}  // namespace breve
