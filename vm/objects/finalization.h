// Where objects become finalizable (JLS 12.6): in the constructor of Object, and when cloned.
#pragma once

#include "vm/model/class.h"

namespace breve {

// Has the object finalized once it is unreachable, if its class asks for that. Returns it.
Object* registerIfFinalizable(Thread& thread, Object* object);

// Object.clone, without its check.
Object* cloneObject(Thread& thread, Handle original);

}  // namespace breve
