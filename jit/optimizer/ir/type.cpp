#include "jit/optimizer/ir/type.h"

namespace breve::jit {
namespace {

// The nearest that the tree of classes has for both.
const Class* commonSupertype(const Class& first, const Class& second) {
  if (!first.isArray()) {
    const Class* ancestor = &first;
    while (!second.isSubtypeOf(*ancestor)) ancestor = ancestor->superclass;
    return ancestor;
  }
  if (!first.element().isInterface() && second.isSubtypeOf(first)) return &first;
  // An array's superclass is Object, but its display has the arrays of its component's
  // superclasses.
  for (uint32_t depth = Class::kDisplaySize - 1;; --depth) {
    const Class* ancestor = first.display[depth];
    if (ancestor != nullptr && second.isSubtypeOf(*ancestor)) return ancestor;
  }
}

bool isObjectClass(const Class& type) { return type.superclass == nullptr && !type.isPrimitive(); }

}  // namespace

Type Type::within(const Class& bound) {
  const Class& element = bound.element();
  if (element.isInterface()) return {};
  return {&bound, element.isPrimitive() || element.flags.isFinal()};
}

Type Type::merge(Type other) const {
  const bool neitherIsNull = isNonNull && other.isNonNull;
  if (type == nullptr || other.type == nullptr) return {.isNonNull = neitherIsNull};
  if (type == other.type) return {type, isExact && other.isExact, neitherIsNull};
  return {commonSupertype(*type, *other.type), false, neitherIsNull};
}

std::optional<bool> Type::isInstanceOf(const Class& wanted) const {
  if (isObjectClass(wanted)) return true;
  if (type == nullptr) return std::nullopt;
  if (type->isSubtypeOf(wanted)) return true;
  const bool someSubtypeMayBe = wanted.isSubtypeOf(*type) || wanted.element().isInterface();
  return !isExact && someSubtypeMayBe ? std::nullopt : std::optional(false);
}

std::optional<bool> Type::isExactly(const Class& wanted) const {
  if (isExact) return type == &wanted;
  return type == nullptr || wanted.isSubtypeOf(*type) ? std::nullopt : std::optional(false);
}

std::vector<const Field*> instanceFieldsOf(const Class& type) {
  std::vector<const Field*> fields;
  for (const Class* holder = &type; holder != nullptr; holder = holder->superclass) {
    for (const Field& field : holder->fields) {
      if (!field.flags.isStatic()) fields.push_back(&field);
    }
  }
  return fields;
}

}  // namespace breve::jit
