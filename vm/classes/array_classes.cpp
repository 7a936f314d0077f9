// The classes that have no class file: array classes (JVMS 5.3.3) and the primitive types.
#include "vm/classes/array_classes.h"

#include <algorithm>

#include "vm/classes/creation.h"
#include "vm/classes/kept_objects.h"
#include "vm/classes/loader.h"
#include "vm/classes/registry.h"
#include "vm/classfile/spelling.h"
#include "vm/library/core_names.h"
#include "vm/objects/exceptions.h"

namespace breve {
namespace {

constexpr uint16_t kUninstantiable = AccessFlags::kFinal | AccessFlags::kAbstract;

// An internal class that holds the superclass and the interfaces that all array classes share.
const Class& arrayPrototype() {
  static const Class& prototype = *[] {
    Arena& arena = Loader::boot().arena();
    auto* type = arena.make<Class>();
    type->arena = &arena;
    type->superclass = library::object.ifLoaded();
    type->interfaces = arena.makeArray<Near<Class>>(2);
    type->interfaces[0] = library::cloneable.ifLoaded();
    type->interfaces[1] = library::serializable.ifLoaded();
    indexSupertypes(*type);
    return type;
  }();
  return prototype;
}

void inheritFromPrototype(Class& array) {
  const Class& prototype = arrayPrototype();
  array.superclass = prototype.superclass;
  array.interfaces = prototype.interfaces;
  array.interfaceTable = prototype.interfaceTable;
  array.interfaceMask = prototype.interfaceMask;
  array.vtable = array.superclass->vtable;
  array.vtableLength = array.superclass->vtableLength;
}

Class& createArrayClass(Thread& thread, Class& component) {
  const std::string name = "[" + component.descriptor();
  if (component.basicType == BasicType::kVoid ||
      name.find_first_not_of('[') > kMostArrayDimensions) {
    raise(thread, library::illegalArgumentException);
  }
  const Rooted componentMirror(thread, component.mirror);
  Class& array = *component.arena->make<Class>();
  array.name = component.arena->copy(name);
  array.loader = component.loader;
  array.arena = component.arena;
  array.definingModule = component.definingModule;
  array.component = &component;
  array.identity = component.identity.then(Digest::of("["));
  array.flags = {
      static_cast<uint16_t>((component.flags.bits & AccessFlags::kPublic) | kUninstantiable)};
  array.shape = component.isPrimitive() ? Shape::kPrimitiveArray : Shape::kReferenceArray;
  array.elementShift = static_cast<uint8_t>(sizeShift(component.basicType));
  array.state = ClassState::kInitialized;
  inheritFromPrototype(array);
  for (Class* supertype : component.display) {
    if (supertype != nullptr && supertype != &component) arrayClassOf(thread, *supertype);
  }
  fillArrayDisplay(array);

  const Rooted mirror(thread, createMirror(thread, array));
  if (!isPermanent(component)) keepWithClass(thread, component, mirror);
  return *component.arrayClass.publishOnce(&array);
}

Class& createPrimitiveClass(Thread& thread, BasicType basicType) {
  Loader& boot = Loader::boot();
  Class& type = *boot.arena().make<Class>();
  type.name = boot.arena().copy(sourceTypeName(std::string{descriptorLetter(basicType)}));
  type.loader = &boot;
  type.arena = &boot.arena();
  type.definingModule = library::object.ifLoaded()->definingModule;
  type.basicType = basicType;
  type.identity = Digest::of(type.name);
  type.flags = {AccessFlags::kPublic | kUninstantiable};
  type.state = ClassState::kInitialized;
  indexSupertypes(type);
  createMirror(thread, type);
  const std::lock_guard lock(registry().mutex);
  boot.tables().defined.push_back(&type);
  return type;
}

}  // namespace

void fillArrayDisplay(Class& array) {
  const Class& component = *array.component.get();
  array.depth = std::min(component.depth + 1, Class::kDisplaySize);
  array.display[0] = array.superclass;
  for (uint32_t depth = 1; depth < Class::kDisplaySize; ++depth) {
    const Class* supertype = component.display[depth - 1];
    if (supertype == nullptr) break;
    array.display[depth] = supertype == &component ? &array : supertype->arrayClass.acquire();
  }
}

void createPrimitiveClasses(Thread& thread) {
  library::cloneable.load(thread);
  library::serializable.load(thread);
  for (const char letter : std::string_view("ZCFDBSIJV")) {
    const BasicType basicType = basicTypeOf(letter);
    Class& type = createPrimitiveClass(thread, basicType);
    primitiveClasses[static_cast<size_t>(basicType)] = &type;
    if (basicType != BasicType::kVoid) arrayClassOf(thread, type);
  }
}

Class& arrayClassOf(Thread& thread, Class& component) {
  Class* known = component.arrayClass.acquire();
  return known != nullptr ? *known : createArrayClass(thread, component);
}

}  // namespace breve
