#include "runtime/reflection/invocation.h"

#include <array>

#include "runtime/reflection/reflected.h"
#include "vm/classes/dispatch.h"
#include "vm/classes/linking.h"
#include "vm/heap/heap.h"
#include "vm/library/core_names.h"
#include "vm/library/reflection_names.h"
#include "vm/model/thread_events.h"
#include "vm/objects/boxes.h"
#include "vm/objects/exceptions.h"

namespace breve::runtime {
namespace {

[[noreturn]] void throwMismatch(Thread& thread) {
  raise(thread, library::illegalArgumentException, "argument type mismatch");
}

// A safepoint only when it throws, so the references in `slots` stay good.
void convertArguments(Thread& thread, Array* types, Array* arguments, std::span<Slot> slots) {
  if (types->length != (arguments == nullptr ? 0 : arguments->length)) {
    raise(thread, library::illegalArgumentException, "wrong number of arguments");
  }
  size_t next = 0;
  for (int32_t i = 0; i < types->length; ++i) {
    const Class& type = classOfMirror(types->at(i));
    Object* argument = arguments->at(i);
    if (type.isPrimitive()) {
      slots[next] = unboxArgument(thread, argument, type.basicType);
    } else {
      if (argument != nullptr && !argument->type->isSubtypeOf(type)) throwMismatch(thread);
      slots[next] = Slot::of(argument);
    }
    next += slotCount(kindOf(type.basicType));
  }
}

// The receiver has been checked, and is null for a static method.
Slot callReflected(Thread& thread, Handle executable, Method& method, Handle receiver,
                   Handle arguments) {
  std::array<Slot, kMostArgumentSlots> slots;
  slots[0] = Slot::of(receiver.get());
  convertArguments(thread, parameterTypesOf(executable.get()), arguments.array(),
                   std::span(slots).subspan(receiver ? 1 : 0));
  try {
    Method& selected = receiver ? selectOrThrow(thread, *receiver->type, method) : method;
    return invoke(thread, selected, std::span(slots).first(method.argumentSlots));
  } catch (const PendingException&) {
    const Rooted cause(thread, takeException(thread));
    raise(thread, library::newInvocationTargetException.construct(thread, cause));
  }
}

}  // namespace

Slot widenArgument(Thread& thread, Slot value, BasicType from, BasicType to) {
  const std::optional<Slot> widened = widen(value, from, to);
  if (!widened) throwMismatch(thread);
  return *widened;
}

Slot unboxArgument(Thread& thread, Object* value, BasicType to) {
  if (value == nullptr) raise(thread, library::illegalArgumentException);
  const BasicType from = boxedType(value);
  if (from == BasicType::kReference) throwMismatch(thread);
  return widenArgument(thread, unbox(value), from, to);
}

Object* invokeReflected(Thread& thread, Handle method, Handle receiver, Handle arguments) {
  Method& target = methodOfReflected(method.get());
  initialize(thread, *target.holder);
  if (target.flags.isStatic()) {
    receiver = {};
  } else if (!receiver) {
    throwNullPointer(thread);
  } else if (!receiver->type->isSubtypeOf(*target.holder)) {
    raise(thread, library::illegalArgumentException,
          "object is not an instance of declaring class");
  }
  return box(thread, target.result, callReflected(thread, method, target, receiver, arguments));
}

Object* allocateInstance(Thread& thread, Class& type) {
  if (type.file == nullptr || type.isInterface() || type.flags.isAbstract()) {
    raise(thread, library::instantiationException, type.externalName());
  }
  if (&type == library::mirror.ifLoaded()) {
    raise(thread, library::illegalAccessException, type.externalName());
  }
  initialize(thread, type);
  return announceAllocation(thread, newInstance(thread, type));
}

Object* constructReflected(Thread& thread, Handle constructor, Handle arguments) {
  Method& target = methodOfReflected(constructor.get());
  Class& type = *target.holder;
  initialize(thread, type);
  if (type.flags.isAbstract()) raise(thread, library::instantiationException, type.externalName());
  const Rooted instance(thread, announceAllocation(thread, newInstance(thread, type)));
  callReflected(thread, constructor, target, instance, arguments);
  return instance.get();
}

}  // namespace breve::runtime
