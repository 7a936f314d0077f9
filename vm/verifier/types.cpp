#include "vm/verifier/types.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "vm/classfile/class_errors.h"

namespace breve {
namespace {

using Tag = SlotType::Tag;

bool contains(std::span<const SlotType> types, SlotType type) {
  return std::ranges::find(types, type) != types.end();
}

}  // namespace

TypeSystem::TypeSystem(const ClassFile& file, Hierarchy& hierarchy, Rules rules)
    : file_(file),
      hierarchy_(hierarchy),
      rules_(rules),
      classes_(static_cast<size_t>(BasicType::kReference)),
      classNumbers_(file.poolSize() / 4),
      constants_(file.poolSize()),
      object_(named("java/lang/Object")),
      thisClass_(ofClass(file.thisClass())) {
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

std::span<const SlotType> TypeSystem::lineageOf(SlotType type) {
  if (known(type).lineage.empty()) {
    std::vector<SlotType> lineage = {type};
    for (const std::string_view name : hierarchy_.superclassesOf(known(type).name)) {
      lineage.push_back(named(name));
    }
    known(type).lineage = std::move(lineage);
  }
  return known(type).lineage;
}

bool TypeSystem::isSubclass(SlotType from, SlotType to) {
  if (contains(known(from).provenSuperclasses, to)) return true;
  if (!hierarchy_.isSubclass(known(from).name, known(to).name)) return false;
  known(from).provenSuperclasses.push_back(to);
  return true;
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
    const bool isOfPrimitives = from.referenceDimensions() == depth;
    if (targetIsInterface && isOfPrimitives && rules_ != Rules::kChecking) return true;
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
  const std::span<const SlotType> candidates = lineageOf(a);
  const auto common = std::ranges::find_first_of(candidates, lineageOf(b));
  return common == candidates.end() ? object_ : *common;
}

bool TypeSystem::isThisOrSuperclass(SlotType type) { return contains(lineageOf(thisClass_), type); }

bool TypeSystem::isDirectSuperclass(SlotType type) {
  return file_.superclass() != PoolIndex::kNone && type == ofClass(file_.superclass());
}

bool TypeSystem::isDirectSuperinterface(SlotType type) {
  return std::ranges::any_of(file_.interfaces(),
                             [&](PoolIndex each) { return ofClass(each) == type; });
}

bool TypeSystem::isProtectedAccess(PoolIndex member) {
  std::optional<bool>& answer = constants_[numberOf(member)].isProtected;
  if (!answer) {
    const SlotType holder = ofClass(file_.memberClass(member));
    answer = holder != thisClass_ && isThisOrSuperclass(holder) &&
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
