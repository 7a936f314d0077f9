// Constants and fields, whose pool entries may or may not be resolved yet.
#include <fmt/core.h>

#include "jit/code/code_memory.h"
#include "jit/template/templates.h"
#include "vm/classes/resolution.h"
#include "vm/execution/fixed_fields.h"
#include "vm/objects/boxes.h"

namespace breve::jit {
namespace {

Ordering orderingOf(const Field& field) {
  return field.flags.isVolatile() ? Ordering::kVolatile : Ordering::kPlain;
}

}  // namespace

Cell& Templates::newCell() {
  Cell& cell = *CodeMemory::arenaFor(method_).make<Cell>();
  code_.named(&cell, [&] { return fmt::format("operand of {}", current_.bci()); });
  return cell;
}

// While the cell is empty, `fill` runs in place of the code from here to `resume`.
void Templates::loadCell(Cell& cell, Register destination, const RuntimeCall& fill, Label resume) {
  code_.load(BasicType::kInt, destination, Address::near(&cell.value), Ordering::kVolatile);
  code_.branch(Condition::kEqual, Kind::kInt, destination, 0, slowPath("resolve", fill, resume));
}

// A safepoint, so the instruction's references are still on the stack.
Register Templates::resolveAtRunTime(Cell& cell, Register destination) {
  const Label resolved = code_.newLabel();
  const RuntimeCall fill{
      .stub = runtimeCalls().resolve, .first = Operand::pointer(&cell), .result = destination};
  loadCell(cell, destination, fill, resolved);
  code_.bind(resolved);
  return destination;
}

void Templates::loadConstant() {
  const Class& source = method_.source();
  const PoolIndex index = current_.poolIndex();
  const ConstantTag tag = source.file->tag(index);
  const Kind kind = kindOfConstant(*source.file, index);
  if (tag == ConstantTag::kDynamic) {
    const Register value = frame_.temporary(kind);
    callRuntime({.stub = runtimeCalls().loadConstant, .first = 0, .result = value}, frame_.roots(),
                siteKind_);
    frame_.push(kind, value);
    return;
  }
  if (kind != Kind::kReference) {
    frame_.pushConstant(kind, slotCount(kind) == 2
                                  ? static_cast<int64_t>(source.file->bits64(index))
                                  : static_cast<int32_t>(source.file->bits32(index)));
    return;
  }
  const void* resolved = resolvedEntry<void>(source, index);
  if (resolved != nullptr && tag == ConstantTag::kClass) {
    const auto& type = *static_cast<const Class*>(resolved);
    const void* mirror = code_.named(type.mirror, [&] { return type.externalName() + ".class"; });
    frame_.pushConstant(kind, Operand::pointer(mirror).value());
    return;
  }
  const Register value = frame_.temporary();
  if (resolved != nullptr) {
    const auto name = [&] { return fmt::format("constant #{}", static_cast<int>(index)); };
    code_.load(BasicType::kReference, value, Address::near(code_.named(resolved, name)));
  } else {
    Cell& cell = newCell();
    const Label loaded = code_.newLabel();
    loadCell(
        cell, value,
        {.stub = runtimeCalls().loadConstant, .first = Operand::pointer(&cell), .result = value},
        loaded);
    if (tag != ConstantTag::kClass) code_.load(BasicType::kReference, value, {value});
    code_.bind(loaded);
  }
  frame_.push(kind, value, true);
}

void Templates::accessField() {
  const Opcode opcode = current_.opcode();
  const bool isStatic = opcode <= Opcode::kPutstatic;
  const bool stores = opcode == Opcode::kPutstatic || opcode == Opcode::kPutfield;
  const Field* field = resolvedEntry<Field>(method_.source(), current_.poolIndex());
  if (field != nullptr && suitsInstruction(*field, method_, opcode) &&
      (!isStatic || field->holder->isInitialized())) {
    accessKnownField(*field, stores);
  } else {
    accessUnknownField(isStatic, stores);
  }
}

Operand Templates::popForStore(BasicType type) {
  if (type == BasicType::kBoolean) narrow(type);
  return frame_.popOperand();
}

void Templates::accessKnownField(const Field& field, bool stores) {
  const Kind kind = kindOf(field.type);
  if (!stores && field.type != BasicType::kReference && isFixedStatic(field)) {
    const Slot value = loadValue(field.holder->mirror->addressOf(field.offset), field.type);
    frame_.pushConstant(kind, slotCount(kind) == 2 ? value.as<int64_t>() : value.as<int32_t>());
    return;
  }
  const Operand value = stores ? popForStore(field.type) : 0;
  bool checksNull = false;
  Address place;
  if (field.flags.isStatic()) {
    const auto name = [&] {
      return fmt::format("{}.{}", field.holder->externalName(), field.name());
    };
    place = Address::near(code_.named(field.holder->mirror->addressOf(field.offset), name));
  } else {
    if (field.offset >= kNullRegion) checkNull(1);
    checksNull = !frame_.top().isNonNull;
    place = Address::at(frame_.popRegister(), field.offset);
    code_.commentOn(field);
  }
  if (stores) {
    emitHeapStore(code_, field.type, place, value, orderingOf(field), checksNull);
    return;
  }
  const Register destination = result(kind, place.base);
  code_.load(field.type, destination, place, orderingOf(field));
  if (checksNull) code_.recordNullCheck();
  frame_.push(kind, destination);
}

// The field may turn out to be volatile, or to lie beyond kNullRegion.
void Templates::accessUnknownField(bool isStatic, bool stores) {
  const BasicType type =
      basicTypeOf(method_.source().file->nameAndType(current_.poolIndex()).descriptor[0]);
  Cell& cell = newCell();
  const Register offset = resolveAtRunTime(cell, frame_.temporary());
  const Operand value = stores ? popForStore(type) : 0;
  if (!isStatic) checkNull(1);
  const Address place = isStatic ? Address{offset} : Address{frame_.popRegister(), 0, offset};
  if (stores) {
    const Label ordered = code_.newLabel();
    emitHeapStore(code_, type, place, value, Ordering::kRelease, false);
    code_.branch(Condition::kEqual, Kind::kInt, Address::near(&cell.isVolatile), 0, ordered,
                 Reach::kShort);
    code_.fence(Fence::kFull);
    code_.bind(ordered);
    return;
  }
  const Register destination = result(kindOf(type), offset);
  code_.load(type, destination, place, Ordering::kVolatile);
  frame_.push(kindOf(type), destination);
}

}  // namespace breve::jit
