// The usual cases of the natives of Object, Class and reflect.Array.
#include "jit/routines/buffer.h"
#include "jit/routines/definition.h"
#include "vm/library/core_names.h"
#include "vm/objects/finalization.h"

namespace breve::jit::routines {
namespace {

Reply hash(Thread& thread, Object* object) {
  if (object == nullptr) return reply(0);
  const int32_t known = tryIdentityHash(thread, object);
  return known == 0 ? kDeclined : reply(known);
}

Reply clone(Thread& thread, Object* object) {
  const Class& type = *object->type;
  const bool isSimple = type.isArray() || (type.shape == Shape::kPlain && !type.hasFinalizer &&
                                           library::cloneable.isInstance(object));
  if (!isSimple || !fitsInBuffer(thread, objectSize(object, type))) return kDeclined;
  return reply(cloneObject(thread, Handle(&object)));
}

Reply newArrayOf(Thread& thread, Object* component, int32_t length) {
  Class* type = component == nullptr ? nullptr : classOfMirror(component).arrayClass.acquire();
  const Array* array = type == nullptr ? nullptr : newArrayInBuffer(thread, *type, length);
  return array == nullptr ? kDeclined : reply(array);
}

Reply arrayLength(Object* array) {
  return array != nullptr && array->type->isArray() ? reply(array->asArray()->length) : kDeclined;
}

Reply isInstance(Object* mirror, Object* object) {
  return reply(object != nullptr && object->type->isSubtypeOf(classOfMirror(mirror)));
}

Reply isAssignableFrom(Object* mirror, Object* other) {
  return other == nullptr ? kDeclined
                          : reply(classOfMirror(other).isSubtypeOf(classOfMirror(mirror)));
}

template <auto kProperty>
Reply hasProperty(Object* mirror) {
  return reply(std::invoke(kProperty, classOfMirror(mirror)));
}

Reply modifiers(Object* mirror) { return reply(library::mirrorModifiers.get(mirror)); }

Reply superclass(Object* mirror) {
  const Class& type = classOfMirror(mirror);
  return reply(type.isInterface() || type.superclass == nullptr ? nullptr
                                                                : type.superclass->mirror.get());
}

}  // namespace

std::span<const Routine> forObjects() {
  static const std::array kRoutines = {
      plain<hash>(KnownMethod::kObjectHashCode, kUsesThread),
      plain<hash>(KnownMethod::kIdentityHashCode, kUsesThread),
      plain<clone>(KnownMethod::kClone, kUsesThread),
      plain<newArrayOf>(KnownMethod::kNewArray, kUsesThread),
      plain<arrayLength>(KnownMethod::kArrayLength, kReads),
      plain<isInstance>(KnownMethod::kIsInstance, kTotal),
      plain<isAssignableFrom>(KnownMethod::kIsAssignableFrom, kReads),
      plain<hasProperty<&Class::isArray>>(KnownMethod::kIsArray, kTotal),
      plain<hasProperty<&Class::isInterface>>(KnownMethod::kIsInterface, kTotal),
      plain<hasProperty<&Class::isPrimitive>>(KnownMethod::kIsPrimitive, kTotal),
      plain<hasProperty<&Class::isHidden>>(KnownMethod::kIsHidden, kTotal),
      plain<modifiers>(KnownMethod::kGetModifiers, kTotal),
      plain<superclass>(KnownMethod::kGetSuperclass, kTotal),
  };
  return kRoutines;
}

}  // namespace breve::jit::routines
