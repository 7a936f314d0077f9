// JNI: field IDs, and reading and writing fields.
#include <fmt/core.h>

#include "runtime/jni/function_table.h"
#include "runtime/reflection/reflected.h"
#include "vm/classes/linking.h"
#include "vm/classes/resolution.h"
#include "vm/execution/fixed_fields.h"
#include "vm/objects/boxes.h"

namespace breve::runtime {
namespace {

// Unlike resolution (JVMS 5.4.3.2), the search passes over a field of the other kind.
Field* lookUpFieldOfKind(const Class& type, const char* name, const char* descriptor,
                         bool isStatic) {
  for (const Class* holder = &type; holder != nullptr; holder = holder->superclass) {
    Field* own = holder->findField(name, descriptor);
    if (own != nullptr && own->flags.isStatic() == isStatic && !own->isInjected()) return own;
    if (!isStatic) continue;
    for (const Class* interface : holder->interfaces) {
      if (Field* constant = lookUpField(*interface, name, descriptor)) return constant;
    }
  }
  return nullptr;
}

template <bool kStatic>
Field* findField(Thread& thread, Class& type, const char* name, const char* descriptor) {
  Field* field = nullptr;
  if (!type.isPrimitive() && !type.isArray()) {
    initialize(thread, type);
    field = lookUpFieldOfKind(type, name, descriptor, kStatic);
  }
  if (field == nullptr) {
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

Handle holderIn(Handle object, const Field& field) {
  return field.flags.isStatic() ? Handle() : object;
}

TypedValue getField(Thread& thread, Handle object, Field& field) {
  announce(thread, FieldTouched{.field = &field, .holder = holderIn(object, field)});
  return {field.type,
          loadValue(placeOf(thread, object, field), field.type, field.flags.isVolatile())};
}

template <typename T>
void setField(Thread& thread, Handle object, Field& field, T value) {
  // The collector would follow any number but zero, which is null.
  if (!std::is_pointer_v<T> && field.type == BasicType::kReference && slotOf(value).bits != 0) {
    raise(thread, library::illegalArgumentException,
          fmt::format("JNI cannot store a primitive value in the reference field {}.{}",
                      field.holder->externalName(), field.name()));
  }
  if (field.flags.isFinal()) expectWrites(thread, field);
  if (isWanted<FieldTouched>()) {
    const Rooted written(thread,
                         std::is_pointer_v<T> ? slotOf(value).template as<Object*>() : nullptr);
    announce(thread, FieldTouched{&field, holderIn(object, field), true, slotOf(value), written});
  }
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
