// The parts of instructions that need the VM's help, shared by the slow paths of every tier.
#pragma once

#include <algorithm>
#include <cstdint>

#include "vm/classfile/instruction.h"
#include "vm/model/class.h"

namespace breve {

// Whether `new` has only to take memory and write the class word.
inline bool isReadyToInstantiate(const Class& type) {
  return type.isInitialized() &&
         !type.flags.hasAny(AccessFlags::kAbstract | AccessFlags::kInterface);
}

// Then what its constructors wrote must be visible before the object is (JLS 17.5).
inline bool hasFinalInstanceField(const Class& type) {
  return std::ranges::any_of(type.fields, [](const Field& field) {
    return field.flags.isFinal() && !field.flags.isStatic();
  });
}

// Resolves a field instruction's field, and initializes the class of a static one.
Field& prepareField(Thread& thread, const Method& method, const Instruction& instruction);

// new, newarray, anewarray or multianewarray, whose lengths start at `lengths`.
Object* allocateFor(Thread& thread, const Method& method, const Instruction& instruction,
                    const Slot* lengths);

// What ireturn gives the caller of a method with this result type.
inline int32_t narrowResult(BasicType type, int32_t value) {
  switch (type) {
    case BasicType::kBoolean: return value & 1;
    case BasicType::kByte: return static_cast<int8_t>(value);
    case BasicType::kChar: return static_cast<uint16_t>(value);
    case BasicType::kShort: return static_cast<int16_t>(value);
    default: return value;
  }
}

}  // namespace breve
