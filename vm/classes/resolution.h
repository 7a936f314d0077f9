// Resolving symbolic references (JVMS 5.4.3), with access checks and loader constraints.
// An `owner` or a `caller` is the version of a class whose constant pool is meant (Method::source).
// Nothing here initializes a class. A failure that JVMS 5.4.3 makes permanent is thrown again.
//
// Class::resolved remembers, by the entry's tag: a Class, a Field, a Method, or for the constants
// that are objects a `const Reference` from keepWithClass.
#pragma once

#include <string_view>

#include "vm/classfile/opcodes.h"
#include "vm/model/class.h"

namespace breve {

// Makes Class::resolved, unless it exists.
void prepareConstantPool(Class& owner);

// Null until the entry is resolved. The class is linked.
template <typename T>
T* resolvedEntry(const Class& owner, PoolIndex index) {
  return static_cast<T*>(owner.resolved.get()[static_cast<uint16_t>(index)].acquire());
}

Class& resolveClass(Thread& thread, Class& owner, PoolIndex index);

// Includes the checks that depend on the instruction: static or not, and stores to a final field.
Field& resolveField(Thread& thread, const Method& user, PoolIndex index, Opcode opcode);
// Whether resolveField would return this resolved field and not throw. Not a safepoint.
bool suitsInstruction(const Field& field, const Method& user, Opcode opcode);

// What an invoke instruction is linked to.
struct CallTarget {
  Method* method = nullptr;
  // The receiver's class selects the method. Otherwise `method` itself runs: it is static, private,
  // final, in a final class, or the choice of invokespecial.
  bool isDispatched = false;
  // What the receiver must implement: for invokeinterface, and invokespecial within an interface.
  Class* requiredInterface = nullptr;
  // Passed as a further, last argument. Set for invokedynamic, and for every signature-polymorphic
  // method but invokeBasic and the linkTo methods; `method` is then the library's static adapter.
  const Reference* appendix = nullptr;
};

// For every invoke instruction but invokedynamic.
CallTarget resolveCall(Thread& thread, Class& caller, PoolIndex index, Opcode opcode);

// Any loadable constant. A Dynamic constant of a primitive type is remembered as its box.
Slot resolveConstant(Thread& thread, Class& owner, PoolIndex index);

// The searches of JVMS 5.4.3.2 to 5.4.3.4 alone, with no check. Null if there is no such member.
Field* lookUpField(const Class& type, std::string_view name, std::string_view descriptor);
Method* lookUpMethod(const Class& type, std::string_view name, std::string_view descriptor);

[[noreturn]] void throwNoSuchMethod(Thread& thread, const Class& type, const NameAndType& method);

// lookUpField with all the checks of resolution, for method handles. A null `accessor` skips the
// checks of access.
Field& linkField(Thread& thread, Class* accessor, Class& type, const NameAndType& field);
// Imposes the loader constraints of a use of the field (JVMS 5.4.3.2), or throws LinkageError.
void constrainField(Thread& thread, const Class& accessor, const Field& field);
CallTarget linkCall(Thread& thread, Class* accessor, Class& type, const NameAndType& method,
                    Opcode opcode);

// JVMS 5.4.4. A class whose NestHost attribute fails validation is its own host.
Class& nestHostOf(Thread& thread, Class& type);

}  // namespace breve
