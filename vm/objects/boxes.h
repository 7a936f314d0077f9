// Primitive values in their wrapper classes.
#pragma once

#include <optional>

#include "vm/classfile/descriptor.h"
#include "vm/library/names.h"
#include "vm/model/object.h"
#include "vm/model/slot.h"

namespace breve {

class Thread;
struct Class;
struct Field;

// A box has one instance field.
inline constexpr size_t kBoxedValueOffset = sizeof(Object);

// A reference is returned as it is, and void gives null.
Object* box(Thread& thread, BasicType type, Slot value);

// The primitive type that a box holds. kReference for any other class or object, and for null.
// Neither function is a safepoint.
BasicType typeBoxedBy(const Class& type);
BasicType boxedType(Object* object);
Slot unbox(Object* box);

const LibraryClass& boxClassOf(BasicType primitive);

// The static array of the boxes that valueOf shares, for a char, short, int or long. Null until its
// class is loaded.
const Field* sharedBoxesField(BasicType type);
constexpr int32_t lowestSharedBox(BasicType type) { return type == BasicType::kChar ? 0 : -128; }
// The box that valueOf gives for this one's value: a shared one, or else this one. That array
// exists.
Object* sharedOrSame(Object* box);

// The identity or a widening primitive conversion (JLS 5.1.2), if there is one.
std::optional<Slot> widen(Slot value, BasicType from, BasicType to);

// A value of any type in a field or array element, with the write barrier.
Slot loadValue(const void* place, BasicType type, bool isVolatile = false);
void storeValue(void* place, BasicType type, Slot value, bool isVolatile = false);

}  // namespace breve
