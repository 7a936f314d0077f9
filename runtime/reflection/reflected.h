// Fields and methods as objects of java.lang.reflect, whose `slot` is the member's index in
// Class::fields or Class::methods.
#pragma once

#include "vm/model/class.h"

namespace breve::runtime {

// Neither is a safepoint. An executable is a Method or a Constructor.
Field& fieldOfReflected(Object* field);
Method& methodOfReflected(Object* executable);

Object* reflectField(Thread& thread, Field& field);
// A Method or a Constructor.
Object* reflectMethod(Thread& thread, Method& method);
// A RecordComponent.
Object* reflectComponent(Thread& thread, Class& record, const MemberInfo& component);

// A Parameter[], or null if the method has no MethodParameters attribute.
Object* reflectParameters(Thread& thread, Handle executable);

// The Class[] that the object holds. Not a safepoint.
Array* parameterTypesOf(Object* executable);

}  // namespace breve::runtime
