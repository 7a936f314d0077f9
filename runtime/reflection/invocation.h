// Method.invoke and Constructor.newInstance, after the library has checked access.
#pragma once

#include "vm/classfile/spelling.h"
#include "vm/model/class.h"

namespace breve::runtime {

// `arguments` is an Object[], or null for none. What the callee throws comes wrapped in an
// InvocationTargetException.
Object* invokeReflected(Thread& thread, Handle method, Handle receiver, Handle arguments);
Object* constructReflected(Thread& thread, Handle constructor, Handle arguments);

// For JNI and Unsafe: initializes the class, and makes an instance without running a constructor.
Object* allocateInstance(Thread& thread, Class& type);

// Reflection's conversions to a primitive type. They throw IllegalArgumentException, and are
// safepoints only then.
Slot widenArgument(Thread& thread, Slot value, BasicType from, BasicType to);
Slot unboxArgument(Thread& thread, Object* value, BasicType to);

}  // namespace breve::runtime
