// The final fields whose values compilers may rely on.
#pragma once

#include "vm/classes/class.h"

namespace breve {

// A static field that is final and that nothing writes once its class is initialized.
bool isFixedStatic(const Field& field);

// An instance field that nothing writes once its object is constructed.
bool isFixedInstanceField(const Field& field);

}  // namespace breve
