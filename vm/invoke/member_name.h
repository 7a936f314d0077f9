// java.lang.invoke.MemberName: a symbolic reference that the VM resolves to a Method or a Field.
//
// Once resolved, its `vmtarget` holds the member's near address and its `clazz` is the member's
// holder or a subtype of that, which keeps the member loaded.
#pragma once

#include "vm/classes/class.h"

namespace breve {

// Sets the class, flags and target. The library asks for the name and type when it needs them.
// Not a safepoint.
void describeMethod(Thread& thread, Handle memberName, Method& method);

}  // namespace breve
