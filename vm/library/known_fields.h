// What the VM knows about the class library's final fields, beyond what their annotations say.
#pragma once

#include "vm/model/class.h"

namespace breve {

// Adds that knowledge to the hints of a boot class's fields, which have just been made.
void markKnownFields(Class& type);

}  // namespace breve
