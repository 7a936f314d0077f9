#include "vm/execution/fixed_fields.h"

#include <algorithm>
#include <array>

#include "vm/classes/loader.h"
#include "vm/classfile/instruction.h"
#include "vm/invoke/trusted_finals.h"
#include "vm/library/core_names.h"
#include "vm/library/invoke_names.h"

namespace breve {
namespace {

// Before this version, any method of a class could write its final fields.
constexpr uint16_t kFirstVersionWithFixedFinals = 53;

// Library classes that reflection cannot open, and whose constants matter, by the start of their
// names.
constexpr std::array<std::string_view, 11> kTrustedClasses = {
    "java/lang/invoke/",
    "sun/invoke/",
    "jdk/internal/foreign/",
    "java/lang/Integer",
    "java/lang/Long",
    "java/lang/Boolean",
    "java/lang/Character",
    "java/lang/Double",
    "java/util/concurrent/atomic/AtomicIntegerFieldUpdater",
    "java/util/concurrent/atomic/AtomicLongFieldUpdater",
    "java/util/concurrent/atomic/AtomicReferenceFieldUpdater"};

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
  // System.setOut and its kin write final fields from native code.
  return field.flags.isStatic() && field.flags.isFinal() &&
         field.holder != library::system.ifLoaded() && keepsStaticFinals(*field.holder);
}

bool isFixedInstanceField(const Field& field) {
  if (!field.flags.isFinal() || field.flags.isStatic()) return false;
  const Class& holder = *field.holder;
  if (!holder.loader->isBoot()) return isTrustedFinal(field);
  if (&holder == library::callSite.ifLoaded()) return false;  // the VM sets its target
  const auto startsName = [&](std::string_view prefix) { return holder.name.starts_with(prefix); };
  return &holder == library::string.ifLoaded() ||
         std::ranges::any_of(kTrustedClasses, startsName) || isTrustedFinal(field);
}

}  // namespace breve
