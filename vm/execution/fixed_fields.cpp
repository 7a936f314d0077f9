#include "vm/execution/fixed_fields.h"

#include <algorithm>

#include "vm/classfile/instruction.h"
#include "vm/execution/engine.h"
#include "vm/model/trusted_finals.h"

namespace breve {
namespace {

// Before this version, any method of a class could write its final fields.
constexpr uint16_t kFirstVersionWithFixedFinals = 53;

// The bits of Field::rewriting.
constexpr uint8_t kIsRewritten = 1;
constexpr uint8_t kIsReliedOn = 2;

bool writesStaticFinal(const Method& method) {
  if (method.kind != MethodKind::kBytecode || method.isClassInitializer()) return false;
  const Class& holder = *method.holder;
  const Bytes code = holder.file->code(*method.info).bytes;
  for (uint32_t bci = 0; bci < code.size(); bci = Instruction(code, bci).nextBci()) {
    const Instruction instruction(code, bci);
    if (instruction.opcode() != Opcode::kPutstatic) continue;
    const auto [name, descriptor] = holder.file->nameAndType(instruction.poolIndex());
    const Field* field = holder.findField(name, descriptor);
    if (field != nullptr && field->flags.isFinal()) return true;
  }
  return false;
}

bool keepsStaticFinals(Class& type) {
  if (type.file->majorVersion() >= kFirstVersionWithFixedFinals) return true;
  if (type.staticFinals.load(std::memory_order_relaxed) == StaticFinals::kUnknown) {
    const bool isRewritten = std::ranges::any_of(type.methods, writesStaticFinal);
    type.staticFinals.store(isRewritten ? StaticFinals::kRewritten : StaticFinals::kKept,
                            std::memory_order_relaxed);
  }
  return type.staticFinals.load(std::memory_order_relaxed) == StaticFinals::kKept;
}

}  // namespace

bool isFixedStatic(const Field& field) {
  return field.flags.isStatic() && field.flags.isFinal() &&
         !field.hints.has(Hint::kWriteProtected) && keepsStaticFinals(*field.holder);
}

bool isUsuallyFixed(const Field& field) {
  if (field.flags.isStatic() || isRewritten(field) || isImmutableField(field)) return false;
  return field.hints.has(Hint::kUsuallyFixed) || isTrustedFinal(field);
}

bool isRewritten(const Field& field) { return (field.rewriting.load() & kIsRewritten) != 0; }

bool relyOnNotRewritten(Field& field) {
  return (field.rewriting.fetch_or(kIsReliedOn) & kIsRewritten) == 0;
}

void expectWrites(Thread& thread, Field& field) {
  if (!isRewritten(field) && !isUsuallyFixed(field)) return;
  // The second bit stays until the code is gone, so that no other writer runs ahead of that.
  if ((field.rewriting.fetch_or(kIsRewritten) & kIsReliedOn) == 0) return;
  engine->fieldIsRewritten(thread, field);
  field.rewriting.store(kIsRewritten);
}

}  // namespace breve
