// The final classes of jdk.incubator.vector, whose objects optimized code keeps in registers. Each
// has one field, the payload, which holds an array of its lanes.
#pragma once

#include <optional>

#include "jit/assembler/vector_instruction.h"
#include "jit/optimizer/ir/type.h"

namespace breve::jit {

struct VectorClass {
  enum class Role : uint8_t { kVector, kMask, kShuffle };

  const Class* type;
  Role role;
  VectorShape shape;  // in a register

  // Nothing for any other class, or if the CPU's registers are too small.
  static std::optional<VectorClass> of(const Class* type);
  // The same for a value that is sure to be an object of one class.
  static std::optional<VectorClass> of(Type known) {
    return of(known.isExact && known.isNonNull ? known.type : nullptr);
  }
  // For a class that is known to be one.
  static VectorClass ofBox(const Class& type);

  bool isMask() const { return role == Role::kMask; }
  Type exactly() const { return {type, true, true}; }
  const Field& payloadField() const;
  // A mask's lanes are booleans there.
  VectorShape payloadShape() const { return isMask() ? shape.with(BasicType::kBoolean) : shape; }
};

// Whether the class is in the Vector API's package.
bool isOfVectorApi(const Class& type);

}  // namespace breve::jit
