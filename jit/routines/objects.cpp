// The usual cases of the natives of Object, Class and reflect.Array.
#include "jit/routines/buffer.h"
#include "jit/routines/definition.h"
#include "vm/library/core_names.h"
#include "vm/objects/finalization.h"

namespace breve::jit::routines {
namespace {

Reply hash(Thread& thread, Object* object) {
  return reply(object == nullptr ? 0 : identityHash(thread, object));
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
  constexpr std::string_view kClass = "java/lang/Class";
  constexpr std::string_view kArray = "java/lang/reflect/Array";
  static const std::array kRoutines = {
      plain<hash>("java/lang/Object", "hashCode", "()I", kUsesThread),
      plain<hash>("java/lang/System", "identityHashCode", "(Ljava/lang/Object;)I", kUsesThread),
      plain<clone>("java/lang/Object", "clone", "()Ljava/lang/Object;", kUsesThread),
      plain<newArrayOf>(kArray, "newArray", "(Ljava/lang/Class;I)Ljava/lang/Object;", kUsesThread),
      plain<arrayLength>(kArray, "getLength", "(Ljava/lang/Object;)I", kReads),
      plain<isInstance>(kClass, "isInstance", "(Ljava/lang/Object;)Z", kTotal),
      plain<isAssignableFrom>(kClass, "isAssignableFrom", "(Ljava/lang/Class;)Z", kReads),
      plain<hasProperty<&Class::isArray>>(kClass, "isArray", "()Z", kTotal),
      plain<hasProperty<&Class::isInterface>>(kClass, "isInterface", "()Z", kTotal),
      plain<hasProperty<&Class::isPrimitive>>(kClass, "isPrimitive", "()Z", kTotal),
      plain<hasProperty<&Class::isHidden>>(kClass, "isHidden", "()Z", kTotal),
      plain<modifiers>(kClass, "getModifiers", "()I", kTotal),
      plain<superclass>(kClass, "getSuperclass", "()Ljava/lang/Class;", kTotal),
  };
  return kRoutines;
}

}  // namespace breve::jit::routines
