// Where objects become finalizable (JLS 12.6): in the constructor of Object, and when cloned.
#pragma once

#include "vm/model/class.h"

namespace breve {

// Registers the object for finalization if its class has a finalizer. Returns the object.
Object* registerIfFinalizable(Thread& thread, Object* object);

// Object.clone, without the check for Cloneable.
Object* cloneObject(Thread& thread, Handle original);

}  // namespace breve
