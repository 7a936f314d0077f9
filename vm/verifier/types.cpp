#include "vm/verifier/types.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "vm/classfile/class_errors.h"

namespace breve {

using Tag = SlotType::Tag;

TypeSystem::TypeSystem(const ClassFile& file, Hierarchy& hierarchy)
    : file_(file),
      hierarchy_(hierarchy),
      classes_(static_cast<size_t>(BasicType::kReference)),
      classNumbers_(file.poolSize() / 4),
      constants_(file.poolSize()),
      object_(named("java/lang/Object")),
      thisClass_(ofClass(file.thisClass())) {
  const SlotType superclass =
      file.superclass() == PoolIndex::kNone ? kTopType : ofClass(file.superclass());
  known(object_).superclass = kTopType;
  known(thisClass_).superclass = superclass;
  known(thisClass_).isInterface = file.flags().isInterface();
}

SlotType TypeSystem::named(std::string_view className) {
  const auto [entry, isNew] = classNumbers_.try_emplace(className, classes_.size());
  if (isNew) classes_.push_back({.name = className});
  if (entry->second >= SlotType::kPayloadLimit) {
    throw ClassFileError{kVerifyErrorName,
                         fmt::format("{} names too many classes to verify", file_.name())};
  }
  return SlotType(Tag::kReference, entry->second);
}

SlotType TypeSystem::ofDescriptor(std::string_view descriptor) {
  const auto dimensions = static_cast<uint32_t>(descriptor.find_first_not_of('['));
  const std::string_view element = descriptor.substr(dimensions);
  const BasicType type = basicTypeOf(element[0]);
  if (type == BasicType::kReference) {
    return named(element.substr(1, element.size() - 2)).withDimensions(dimensions);
  }
  return dimensions == 0 ? SlotType::of(kindOf(type))
                         : SlotType::arrayOf(type).withDimensions(dimensions);
}

SlotType TypeSystem::ofClass(PoolIndex classEntry) {
  SlotType& type = constants_[numberOf(classEntry)].type;
  if (type == kTopType) {
    const std::string_view name = file_.className(classEntry);
    type = name.starts_with('[') ? ofDescriptor(name) : named(name);
  }
  return type;
}

SlotType TypeSystem::ofField(PoolIndex descriptor) {
  SlotType& type = constants_[numberOf(descriptor)].type;
  if (type == kTopType) type = ofDescriptor(file_.utf8(descriptor));
  return type;
}

TypeSystem::Signature TypeSystem::signature(PoolIndex descriptor) {
  KnownConstant& constant = constants_[numberOf(descriptor)];
  if (constant.type == kTopType) {
    constant.firstParameter = static_cast<uint32_t>(parameters_.size());
    constant.type = ofDescriptor(forEachParameter(file_.utf8(descriptor), [&](auto parameter) {
      parameters_.push_back(ofDescriptor(parameter));
      constant.parameterSlots += slotCount(kindOf(parameter));
      ++constant.parameterCount;
    }));
  }
  return {std::span(parameters_).subspan(constant.firstParameter, constant.parameterCount),
          constant.parameterSlots, constant.type};
}

bool TypeSystem::isInterface(SlotType type) {
  std::optional<bool>& answer = known(type).isInterface;
  if (!answer) answer = hierarchy_.isInterface(known(type).name);
  return *answer;
}

SlotType TypeSystem::superclassOf(SlotType type) {
  if (const std::optional<SlotType> superclass = known(type).superclass) return *superclass;
  const std::string_view name = hierarchy_.superclassOf(known(type).name);
  const SlotType superclass = name.empty() ? kTopType : named(name);
  known(type).superclass = superclass;
  return superclass;
}

bool TypeSystem::isSubclass(SlotType from, SlotType to) {
  // A loader can give one name to two classes of a chain, so by names the chain may be a circle.
  for (size_t steps = 0; from != kTopType && steps <= classes_.size(); ++steps) {
    if (from == to) return true;
    from = superclassOf(from);
  }
  return false;
}

bool TypeSystem::isAssignableReference(SlotType from, SlotType to) {
  if (!to.is(Tag::kReference)) return false;
  if (!from.is(Tag::kReference)) return from == kNullType;
  const uint32_t depth = to.dimensions();
  if (to.referenceDimensions() != depth || from.referenceDimensions() < depth) return false;
  const SlotType target = to.withDimensions(0);
  if (target == object_) return true;
  const bool targetIsInterface = isInterface(target);
  if (from.dimensions() > depth) {
    const std::string_view name = known(target).name;
    return name == "java/lang/Cloneable" || name == "java/io/Serializable";
  }
  // Whether an object implements an interface is checked when it is called.
  return targetIsInterface || isSubclass(from.withDimensions(0), target);
}

SlotType TypeSystem::merge(SlotType a, SlotType b) {
  if (a == b) return a;
  if (!a.isInitialized() || !b.isInitialized()) return kTopType;
  if (a == kNullType) return b;
  if (b == kNullType) return a;
  const uint32_t depth = std::min(a.referenceDimensions(), b.referenceDimensions());
  if (a.dimensions() != depth || b.dimensions() != depth) return object_.withDimensions(depth);
  return commonSuperclass(a.withDimensions(0), b.withDimensions(0)).withDimensions(depth);
}

SlotType TypeSystem::commonSuperclass(SlotType a, SlotType b) {
  if (a == object_ || b == object_ || isInterface(a) || isInterface(b)) return object_;
  for (size_t steps = 0; a != kTopType && steps <= classes_.size(); ++steps) {
    if (isSubclass(b, a)) return a;
    a = superclassOf(a);
  }
  return object_;
}

bool TypeSystem::isDirectSupertype(SlotType type) {
  return type == superclassOf(thisClass_) ||
         std::ranges::any_of(file_.interfaces(),
                             [&](PoolIndex each) { return ofClass(each) == type; });
}

bool TypeSystem::isProtectedAccess(PoolIndex member) {
  std::optional<bool>& answer = constants_[numberOf(member)].isProtected;
  if (!answer) {
    const SlotType holder = ofClass(file_.memberClass(member));
    answer = isSubclass(superclassOf(thisClass_), holder) &&
             hierarchy_.isForeignProtected(known(holder).name, file_.nameAndType(member));
  }
  return *answer;
}

bool TypeSystem::declaresField(PoolIndex member) {
  if (ofClass(file_.memberClass(member)) != thisClass_) return false;
  if (fieldDescriptors_.empty()) {
    for (const MemberInfo& field : file_.fields()) {
      fieldDescriptors_.emplace(file_.utf8(field.name), field.descriptor);
    }
  }
  const NameAndType wanted = file_.nameAndType(member);
  const auto [first, last] = fieldDescriptors_.equal_range(wanted.name);
  return std::any_of(first, last, [&](const auto& field) {
    return file_.utf8(field.second) == wanted.descriptor;
  });
}

std::string TypeSystem::describe(SlotType type) const {
  static constexpr auto kNames = std::to_array<std::string_view>(
      {"top", "int", "float", "double", "long", "null", "uninitializedThis", "", "uninitialized",
       "returnAddress", "void"});
  if (!type.is(Tag::kReference)) return std::string(kNames[static_cast<size_t>(type.tag())]);
  const std::string_view name = classes_[type.payload()].name;
  if (!type.isArray()) return std::string(name);
  const std::string brackets(type.dimensions(), '[');
  if (name.empty()) return brackets + descriptorLetter(static_cast<BasicType>(type.payload()));
  return fmt::format("{}L{};", brackets, name);
}

}  // namespace breve
