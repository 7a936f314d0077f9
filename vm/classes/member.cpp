// Making the members of a class, and finding them by name.
#include "vm/classes/member.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "vm/base/arena.h"
#include "vm/classes/creation.h"
#include "vm/library/elementary_functions.h"
#include "vm/library/injected_fields.h"

namespace breve {
namespace {

// Up to this many keys are compared faster than an index is built and probed.
constexpr size_t kMostScanned = 8;

size_t indexSize(size_t members) { return std::bit_ceil(members + (members / 2)); }

template <typename T>
uint16_t* buildIndex(Arena& arena, std::span<T> members) {
  if (members.size() <= kMostScanned) return nullptr;
  const std::span index = arena.makeArray<uint16_t>(indexSize(members.size()));
  const size_t mask = index.size() - 1;
  for (size_t position = 0; position < members.size(); ++position) {
    size_t probe = members[position].key;
    while (index[probe & mask] != 0) ++probe;
    index[probe & mask] = static_cast<uint16_t>(position + 1);
  }
  return index.data();
}

template <typename T>
T* findMember(std::span<T> members, const uint16_t* index, const Signature& wanted) {
  const auto matches = [&](const T& member) {
    return member.key == wanted.key && member.name() == wanted.name &&
           member.descriptor() == wanted.descriptor;
  };
  if (index == nullptr) {
    const auto found = std::ranges::find_if(members, matches);
    return found == members.end() ? nullptr : &*found;
  }
  const size_t mask = indexSize(members.size()) - 1;
  for (size_t probe = wanted.key; index[probe & mask] != 0; ++probe) {
    T& member = members[index[probe & mask] - 1];
    if (matches(member)) return &member;
  }
  return nullptr;
}

void describe(Member& member, Class& holder, const MemberInfo& info) {
  member.identify(holder, holder.file->utf8(info.name), holder.file->utf8(info.descriptor));
  member.info = &info;
  member.flags = info.flags;
  member.hints = info.hints;
}

void createFields(Class& type) {
  const auto isInjectedHere = [&](const InjectedField& field) {
    return field.holder == type.name && type.loader->isBoot() && field.isNeeded();
  };
  const std::span<const MemberInfo> declared = type.file->fields();
  type.fields = type.arena->makeArray<Field>(
      declared.size() + std::ranges::count_if(kInjectedFields, isInjectedHere));
  auto next = type.fields.begin();
  for (const MemberInfo& info : declared) describe(*next++, type, info);
  for (const InjectedField& injected : kInjectedFields) {
    if (!isInjectedHere(injected)) continue;
    next->flags = {AccessFlags::kPrivate | AccessFlags::kSynthetic};
    (next++)->identify(type, type.arena->copy(injected.name),
                       type.arena->copy(injected.descriptor));
  }
  for (Field& field : type.fields) field.type = basicTypeOf(field.descriptor()[0]);
  type.fieldIndex = buildIndex(*type.arena, type.fields);
}

void createMethod(Method& method, Class& type, const MemberInfo& info) {
  describe(method, type, info);
  // JVMS 4.6: the flags of an initializer are ignored.
  if (method.isClassInitializer()) method.flags = {AccessFlags::kStatic};
  method.readDescriptor();
  if (method.flags.isNative() ||
      (type.loader->isBoot() && java::isElementaryFunction(type.name, method.name())))
    method.kind = MethodKind::kNative;
  if (method.flags.isAbstract()) method.kind = MethodKind::kAbstract;
}

void createMethods(Class& type) {
  const std::span<const MemberInfo> declared = type.file->methods();
  type.methods = type.arena->makeArray<Method>(declared.size());
  for (size_t i = 0; i < declared.size(); ++i) {
    Method& method = type.methods[i];
    createMethod(method, type, declared[i]);
    type.declaresFinalMethods |= method.flags.isFinal() && method.isVirtual();
    type.declaresDefaults |=
        type.isInterface() && !method.flags.hasAny(AccessFlags::kAbstract | AccessFlags::kStatic);
  }
  type.methodIndex = buildIndex(*type.arena, type.methods);
}

}  // namespace

uint32_t memberKey(std::string_view name, std::string_view descriptor) {
  const std::hash<std::string_view> hash;
  return static_cast<uint32_t>((hash(name) * 31) + hash(descriptor));
}

void Member::identify(Class& declarer, std::string_view name, std::string_view descriptor) {
  holder = &declarer;
  nameText = name.data();
  nameLength = static_cast<uint16_t>(name.size());
  descriptorText = descriptor.data();
  descriptorLength = static_cast<uint16_t>(descriptor.size());
  key = memberKey(name, descriptor);
}

void Method::readDescriptor() {
  uint32_t slots = flags.isStatic() ? 0 : 1;
  const std::string_view returned = forEachParameter(
      descriptor(), [&](std::string_view parameter) { slots += slotCount(kindOf(parameter)); });
  argumentSlots = static_cast<uint16_t>(slots);
  result = basicTypeOf(returned[0]);
}

std::string Method::sourceName() const {
  return sourceMethodName(holder->name, name(), descriptor());
}

std::string Method::qualifiedName() const {
  return fmt::format("{}::{}", holder->externalName(), name());
}

void createMembers(Class& type) {
  createFields(type);
  createMethods(type);
}

Field* Class::findField(const Signature& signature) const {
  return findMember(fields, fieldIndex, signature);
}

Method* Class::findMethod(const Signature& signature) const {
  return findMember(methods, methodIndex, signature);
}

Field* Class::findField(std::string_view fieldName, std::string_view descriptor) const {
  return findField({fieldName, descriptor});
}

Method* Class::findMethod(std::string_view methodName, std::string_view descriptor) const {
  return findMethod({methodName, descriptor});
}

}  // namespace breve
