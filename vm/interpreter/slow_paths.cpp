#include "vm/interpreter/slow_paths.h"

#include "vm/base/fatal.h"
#include "vm/classes/access.h"
#include "vm/classes/resolution.h"
#include "vm/concurrency/monitor.h"
#include "vm/execution/instructions.h"
#include "vm/interpreter/unstructured_locking.h"
#include "vm/methods/control_flow.h"
#include "vm/methods/quick_opcodes.h"
#include "vm/objects/boxes.h"
#include "vm/objects/exceptions.h"

namespace breve::interpreter {
namespace {

using enum Opcode;

Object* nonNull(Thread& thread, Slot slot) {
  auto* object = slot.as<Object*>();
  if (object == nullptr) throwNullPointer(thread);
  return object;
}

void complete(InterpreterFrame& frame, const Instruction& instruction, uint32_t popped,
              Kind kind = Kind::kVoid, Slot result = {}) {
  frame.top -= popped;
  if (kind != Kind::kVoid) *frame.top = result;
  frame.top += slotCount(kind);
  frame.pc += instruction.info().length;
}

quick::Storage storageOf(BasicType type) {
  using enum quick::Storage;
  switch (type) {
    case BasicType::kBoolean: return kBoolean;
    case BasicType::kByte: return kByte;
    case BasicType::kChar: return kChar;
    case BasicType::kShort: return kShort;
    case BasicType::kReference: return kReference;
    default: return slotCount(kindOf(type)) == 1 ? kWord : kDoubleWord;
  }
}

void quickenFieldAccess(uint8_t* instruction, Opcode opcode, const Field& field) {
  using namespace quick;
  if (field.flags.isVolatile() || Opcode{*instruction} != opcode) return;
  const Storage storage = storageOf(field.type);
  if (field.flags.isStatic()) {
    if (storage < Storage::kWord || !field.holder->isInitialized()) return;
    writeOpcode(instruction, (opcode == kGetstatic ? kGetStatic : kPutStatic) + storage);
  } else if (field.offset <= UINT16_MAX) {
    writeOperand(instruction, static_cast<uint16_t>(field.offset));
    writeOpcode(instruction, (opcode == kGetfield ? kGetField : kPutField) + storage);
  }
}

void accessField(Thread& thread, InterpreterFrame& frame, const Instruction& instruction) {
  const Opcode opcode = instruction.opcode();
  const Field& field = prepareField(thread, *frame.method, instruction);
  quickenFieldAccess(frame.body->quickened.get() + instruction.bci(), opcode, field);

  const Kind kind = kindOf(field.type);
  const bool stores = opcode == kPutfield || opcode == kPutstatic;
  const uint32_t popped = (stores ? slotCount(kind) : 0) + (field.flags.isStatic() ? 0 : 1);
  Object* object =
      field.flags.isStatic() ? field.holder->mirror.get() : nonNull(thread, *(frame.top - popped));
  void* place = object->addressOf(field.offset);
  if (stores) {
    storeValue(place, field.type, *(frame.top - slotCount(kind)), field.flags.isVolatile());
    complete(frame, instruction, popped);
  } else {
    complete(frame, instruction, popped, kind,
             loadValue(place, field.type, field.flags.isVolatile()));
  }
}

[[noreturn]] void throwForElement(Thread& thread, const InterpreterFrame& frame,
                                  const Instruction& instruction) {
  const Slot* operands = frame.top;
  for (const char kind : instruction.info().pops) operands -= slotCount(kindOf(basicTypeOf(kind)));
  const int32_t length = nonNull(thread, operands[0])->asArray()->length;
  const auto index = operands[1].as<int32_t>();
  if (index < 0 || index >= length) raise(thread, newIndexOutOfBounds(thread, index, length));
  raise(thread, newArrayStore(thread, *operands[2].as<Object*>()->type));
}

void allocate(Thread& thread, InterpreterFrame& frame, const Instruction& instruction) {
  uint32_t lengths = instruction.opcode() == kNew ? 0 : 1;
  if (instruction.opcode() == kMultianewarray) lengths = instruction.u8(3);
  Object* object = allocateFor(thread, *frame.method, instruction, frame.top - lengths);
  complete(frame, instruction, lengths, Kind::kReference, Slot::of(object));
}

void checkType(Thread& thread, InterpreterFrame& frame, const Instruction& instruction) {
  const Class& wanted = resolveClass(thread, frame.method->source(), instruction.poolIndex());
  const Class& actual = *frame.top[-1].as<Object*>()->type;
  if (instruction.opcode() == kCheckcast && !actual.isSubtypeOf(wanted)) {
    raise(thread, newClassCast(thread, actual, wanted));
  }
}

void loadConstant(Thread& thread, InterpreterFrame& frame, const Instruction& instruction) {
  Class& source = frame.method->source();
  const PoolIndex index = instruction.poolIndex();
  const Kind kind = kindOfConstant(*source.file, index);
  complete(frame, instruction, 0, kind, resolveConstant(thread, source, index));
}

void useMonitor(Thread& thread, InterpreterFrame& frame, const Instruction& instruction) {
  Object* object = nonNull(thread, frame.top[-1]);
  const bool enters = instruction.opcode() == kMonitorenter;
  if (!frame.body->hasStructuredLocking) {
    (enters ? enterListedMonitor : exitListedMonitor)(thread, frame);
  } else if (enters) {
    enterMonitor(thread, Handle(&frame.top[-1].reference()));
  } else {
    exitMonitor(thread, object);
  }
  complete(frame, instruction, 1);
}

}  // namespace

void runSlowPath(Thread& thread, InterpreterFrame& frame) {
  const Instruction instruction = frame.body->instructionAt(frame.bci());
  switch (instruction.opcode()) {
    case kLdc:
    case kLdcW:
    case kLdc2W: loadConstant(thread, frame, instruction); break;
    case kGetstatic:
    case kPutstatic:
    case kGetfield:
    case kPutfield: accessField(thread, frame, instruction); break;
    case kNew:
    case kNewarray:
    case kAnewarray:
    case kMultianewarray: allocate(thread, frame, instruction); break;
    case kCheckcast:
    case kInstanceof: checkType(thread, frame, instruction); break;
    case kAthrow: thread.pendingException = nonNull(thread, frame.top[-1]); break;
    case kMonitorenter:
    case kMonitorexit: useMonitor(thread, frame, instruction); break;
    case kIdiv:
    case kLdiv:
    case kIrem:
    case kLrem: raise(thread, newDivisionByZero(thread));
    case kArraylength: throwNullPointer(thread);
    default:
      if (!instruction.info().pops.starts_with("AI")) fatal("an instruction has no slow path");
      throwForElement(thread, frame, instruction);
  }
}

}  // namespace breve::interpreter
