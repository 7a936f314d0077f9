// The part of making an array class that needs no heap. arrayClassOf, in loader.h, does the whole.
#pragma once

#include "vm/model/class.h"

namespace breve {

// Object, and then the array class of each of the component's supertypes, all of which exist.
void fillArrayDisplay(Class& array);

}  // namespace breve
