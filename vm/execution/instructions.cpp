#include "vm/execution/instructions.h"

#include <array>

#include "vm/classes/linking.h"
#include "vm/classes/loader.h"
#include "vm/classes/resolution.h"
#include "vm/heap/heap.h"

namespace breve {

Field& prepareField(Thread& thread, const Method& method, const Instruction& instruction) {
  Field& field = resolveField(thread, method, instruction.poolIndex(), instruction.opcode());
  if (field.flags.isStatic()) initialize(thread, *field.holder);
  return field;
}

Object* allocateFor(Thread& thread, const Method& method, const Instruction& instruction,
                    const Slot* lengths) {
  if (instruction.opcode() == Opcode::kNewarray) {
    return newArray(thread, BasicType{instruction.u8(1)}, lengths->as<int32_t>());
  }
  Class& type = resolveClass(thread, method.source(), instruction.poolIndex());
  if (instruction.opcode() == Opcode::kNew) {
    prepareToInstantiate(thread, type);
    return newInstance(thread, type);
  }
  if (instruction.opcode() == Opcode::kAnewarray) {
    return newArray(thread, arrayClassOf(thread, type), lengths->as<int32_t>());
  }
  std::array<int32_t, UINT8_MAX> dimensions;
  const size_t count = instruction.u8(3);
  for (size_t i = 0; i < count; ++i) dimensions[i] = lengths[i].as<int32_t>();
  return newMultiArray(thread, type, {dimensions.data(), count});
}

}  // namespace breve
