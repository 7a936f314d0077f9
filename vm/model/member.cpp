#include "vm/model/member.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "vm/base/arena.h"
#include "vm/model/class.h"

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

void Method::setEntry(const void* code) {
  if (version != nullptr) entry.store(code, std::memory_order_release);
  if (!isSuperseded()) canonical().entry.store(code, std::memory_order_release);
}

std::string Method::sourceName() const {
  return sourceMethodName(holder->name, name(), descriptor());
}

std::string Method::qualifiedName() const {
  return fmt::format("{}::{}", holder->externalName(), name());
}

void Class::indexMembers() {
  fieldIndex = buildIndex(*arena, fields);
  methodIndex = buildIndex(*arena, methods);
}

Field* Class::findField(const Signature& signature) const {
  return findMember(fields, fieldIndex, signature);
}

Method* Class::findMethod(const Signature& signature) const {
  Method* found = findMember(methods, methodIndex, signature);
  if (history == nullptr || (found != nullptr && !found->isRemoved)) return found;
  for (AddedMethod* added = history->addedMethods; added != nullptr; added = added->next) {
    Method& method = added->method;
    if (!method.isRemoved && findMember(std::span(&method, 1), nullptr, signature) != nullptr)
      return &method;
  }
  return nullptr;
}

Field* Class::findField(std::string_view fieldName, std::string_view descriptor) const {
  return findField({fieldName, descriptor});
}

Method* Class::findMethod(std::string_view methodName, std::string_view descriptor) const {
  return findMethod({methodName, descriptor});
}

}  // namespace breve
