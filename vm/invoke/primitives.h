// invokeBasic and the linkTo methods, of which all method handles are built. They have no code: the
// tiers execute them by their MethodKind.
#pragma once

#include "vm/model/class.h"

namespace breve {

// The permanent Method for a name that primitiveKindOf knows and the erasure of a descriptor, in
// which references are Objects and the small integral types are ints. Any other name of a
// signature-polymorphic method is not a primitive, and gives null.
Method* findPrimitive(Thread& thread, const NameAndType& method);

}  // namespace breve
