// The part of making an array class that needs no heap. arrayClassOf, in loader.h, does all of it.
#pragma once

#include "vm/model/class.h"

namespace breve {

// Fills the supertype display with Object, and then the array class of each of the component's
// supertypes. Those array classes must exist.
void fillArrayDisplay(Class& array);

}  // namespace breve
