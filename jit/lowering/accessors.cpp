#include "jit/lowering/accessors.h"

#include "vm/classes/resolution.h"
#include "vm/execution/instructions.h"
#include "vm/methods/directives.h"

namespace breve::jit {
namespace {

using enum Opcode;
using Action = Accessor::Action;

bool returnsValue(Opcode opcode) { return isBetween(opcode, kIreturn, kAreturn); }

std::optional<Accessor> fieldAccessor(const Method& method, Action action, uint32_t bci) {
  const Instruction access = method.body->instructionAt(bci);
  const Field* field = resolvedEntry<Field>(method.source(), access.poolIndex());
  if (field == nullptr || !suitsInstruction(*field, method, access.opcode())) return std::nullopt;
  // Neither a result nor an argument is narrowed, and a constructor ends with a fence.
  const bool isExact = action == Action::kGet
                           ? field->type == method.result
                           : field->type != BasicType::kBoolean && !method.isConstructor();
  if (!isExact || field->flags.isVolatile()) return std::nullopt;
  return Accessor{action, field};
}

}  // namespace

std::optional<Accessor> asAccessor(const Method& called) {
  const Method& method = called.current();
  const MethodBody* body = method.body.acquire();
  if (body == nullptr || method.kind != MethodKind::kBytecode || method.flags.isSynchronized()) {
    return std::nullopt;
  }
  if (body->isWatched || directivesFor(method).forbidsInlining) return std::nullopt;
  const Bytes code = body->bytecode.get();
  const auto at = [&](size_t bci) { return Opcode{code[bci]}; };
  if (code.size() == 1 && at(0) == kReturn) return Accessor{Action::kNothing};
  if (code.size() == 2 && isBetween(at(0), kIconstM1, kIconst5) && at(1) == kIreturn) {
    return Accessor{.action = Action::kConstant,
                    .constant = narrowResult(method.result, at(0) - kIconst0)};
  }
  if (method.flags.isStatic() || at(0) != kAload0) return std::nullopt;
  if (code.size() == 5 && at(1) == kGetfield && returnsValue(at(4)) && body->parameters.size == 1) {
    return fieldAccessor(method, Action::kGet, 1);
  }
  const bool loadsArgument = isBetween(at(1), kIload0, kAload3) && (at(1) - kIload0) % 4 == 1;
  if (code.size() == 6 && loadsArgument && at(2) == kPutfield && at(5) == kReturn &&
      body->parameters.size == 2) {
    return fieldAccessor(method, Action::kSet, 2);
  }
  return std::nullopt;
}

}  // namespace breve::jit
