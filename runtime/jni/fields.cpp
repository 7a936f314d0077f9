// JNI: field IDs, and reading and writing fields.
#include <fmt/core.h>

#include "runtime/jni/function_table.h"
#include "runtime/reflection/reflected.h"
#include "vm/classes/linking.h"
#include "vm/classes/resolution.h"
#include "vm/library/boxes.h"

namespace breve::runtime {
namespace {

template <bool kStatic>
Field* findField(Thread& thread, Class& type, const char* name, const char* descriptor) {
  Field* field = nullptr;
  if (!type.isPrimitive() && !type.isArray()) {
    initialize(thread, type);
    field = lookUpField(type, name, descriptor);
  }
  if (field == nullptr || field->flags.isStatic() != kStatic) {
    raise(thread, library::noSuchFieldError,
          fmt::format("{}.{} {}", type.externalName(), name, descriptor));
  }
  initialize(thread, *field->holder);  // which may be an interface
  return field;
}

Field* fromReflected(Thread& thread, Handle reflected) {
  Field& field = fieldOfReflected(nonNull(thread, reflected));
  initialize(thread, *field.holder);
  return &field;
}

Object* toReflected(Thread& thread, jclass /*type*/, Field& field, jboolean /*isStatic*/) {
  return reflectField(thread, field);
}

void* placeOf(Thread& thread, Handle object, const Field& field) {
  Object* base = field.flags.isStatic() ? field.holder->mirror.get() : nonNull(thread, object);
  return base->addressOf(field.offset);
}

Slot getField(Thread& thread, Handle object, Field& field) {
  return loadValue(placeOf(thread, object, field), field.type, field.flags.isVolatile());
}

template <typename T>
void setField(Thread& thread, Handle object, Field& field, T value) {
  storeValue(placeOf(thread, object, field), field.type, slotOf(value), field.flags.isVolatile());
}

template <typename T, typename Holder>
void exposeAccess(T (*&getter)(JNIEnv*, Holder, jfieldID),
                  void (*&setter)(JNIEnv*, Holder, jfieldID, T)) {
  expose<getField>(getter);
  expose<setField<T>>(setter);
}

}  // namespace

void addFieldFunctions(FunctionTable& table) {
#define BREVE_ACCESS(Type)                                      \
  exposeAccess(table.Get##Type##Field, table.Set##Type##Field); \
  exposeAccess(table.GetStatic##Type##Field, table.SetStatic##Type##Field);
  BREVE_JNI_PRIMITIVES(BREVE_ACCESS)
  BREVE_ACCESS(Object)
#undef BREVE_ACCESS
  expose<findField<false>>(table.GetFieldID);
  expose<findField<true>>(table.GetStaticFieldID);
  expose<fromReflected>(table.FromReflectedField);
  expose<toReflected>(table.ToReflectedField);
}

}  // namespace breve::runtime
