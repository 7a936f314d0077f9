#include "vm/classfile/comparison.h"

#include <algorithm>

#include "vm/classfile/instruction.h"

namespace breve {
namespace {

bool hasPoolOperand(Opcode opcode) {
  using enum Opcode;
  return isBetween(opcode, kLdc, kLdc2W) || isBetween(opcode, kGetstatic, kNew) ||
         opcode == kAnewarray || isBetween(opcode, kCheckcast, kInstanceof) ||
         opcode == kMultianewarray;
}

std::vector<std::string_view> sortedNames(const ClassFile& file, std::string_view attribute) {
  std::vector<std::string_view> names;
  for (const PoolIndex index :
       file.listAttribute(file.attributes(), attribute).value_or(std::vector<PoolIndex>()))
    names.push_back(file.className(index));
  std::ranges::sort(names);
  return names;
}

}  // namespace

bool FileComparison::isSame(PoolIndex former, PoolIndex later, int depth) const {
  using enum ConstantTag;
  // Dynamic constants can refer to each other in a cycle, or double their work at each level.
  constexpr int kDeepest = 3;
  const ConstantTag tag = former_.tag(former);
  if (tag != later_.tag(later) || depth > kDeepest) return false;
  const auto hasSameNameAndType = [&] {
    return isSame(former_.nameIndex(former), later_.nameIndex(later)) &&
           isSame(former_.descriptorIndex(former), later_.descriptorIndex(later));
  };
  switch (tag) {
    case kUtf8: return former_.utf8(former) == later_.utf8(later);
    case kInteger:
    case kFloat: return former_.bits32(former) == later_.bits32(later);
    case kLong:
    case kDouble: return former_.bits64(former) == later_.bits64(later);
    case kClass:
    case kString:
    case kMethodType: return former_.text(former) == later_.text(later);
    case kField:
    case kMethod:
    case kInterfaceMethod:
      return isSame(former_.memberClass(former), later_.memberClass(later)) && hasSameNameAndType();
    case kMethodHandle:
      return former_.methodHandle(former).kind == later_.methodHandle(later).kind &&
             isSame(former_.methodHandle(former).member, later_.methodHandle(later).member);
    case kDynamic:
    case kInvokeDynamic: {
      const BootstrapMethod before = former_.bootstrapMethod(former);
      const BootstrapMethod after = later_.bootstrapMethod(later);
      return hasSameNameAndType() && isSame(before.handle, after.handle) &&
             areSame(before.arguments, after.arguments, depth + 1);
    }
    default: return tag == kUnusable;
  }
}

bool FileComparison::areSame(std::span<const PoolIndex> former, std::span<const PoolIndex> later,
                             int depth) const {
  return std::ranges::equal(former, later, [&](PoolIndex before, PoolIndex after) {
    return isSame(before, after, depth);
  });
}

bool FileComparison::areSame(std::span<const MemberInfo> former,
                             std::span<const MemberInfo> later) const {
  return std::ranges::equal(former, later, [&](const MemberInfo& before, const MemberInfo& after) {
    return before.flags.bits == after.flags.bits && isSame(before.name, after.name) &&
           isSame(before.descriptor, after.descriptor);
  });
}

bool FileComparison::listSameClasses(std::string_view attribute) const {
  return sortedNames(former_, attribute) == sortedNames(later_, attribute);
}

bool FileComparison::haveSameSupertypes() const {
  return isSame(former_.superclass(), later_.superclass()) &&
         areSame(former_.interfaces(), later_.interfaces());
}

bool FileComparison::haveSameFields() const { return areSame(former_.fields(), later_.fields()); }

bool FileComparison::haveSameRelations() const {
  const auto before = former_.recordComponents();
  const auto after = later_.recordComponents();
  return before.has_value() == after.has_value() &&
         (!before || !after || areSame(*before, *after)) &&
         isSame(former_.indexAttribute(former_.attributes(), "NestHost"),
                later_.indexAttribute(later_.attributes(), "NestHost")) &&
         listSameClasses("NestMembers") && listSameClasses("PermittedSubclasses");
}

bool FileComparison::haveSameCode(const MemberInfo& former, const MemberInfo& later) const {
  if (former.flags.bits != later.flags.bits) return false;
  if (former.flags.hasAny(AccessFlags::kAbstract | AccessFlags::kNative)) return true;
  const Code before = former_.code(former);
  const Code after = later_.code(later);
  if (before.bytes.size() != after.bytes.size()) return false;
  for (uint32_t bci = 0; bci < before.bytes.size();) {
    const Instruction old(before.bytes, bci);
    uint32_t rest = bci;  // from where the bytes themselves must agree
    if (hasPoolOperand(old.opcode())) {
      if (before.bytes[bci] != after.bytes[bci] ||
          !isSame(old.poolIndex(), Instruction(after.bytes, bci).poolIndex()))
        return false;
      rest += old.opcode() == Opcode::kLdc ? 2 : 3;
    }
    bci = old.nextBci();
    if (!std::ranges::equal(before.bytes.subspan(rest, bci - rest),
                            after.bytes.subspan(rest, bci - rest)))
      return false;
  }
  return std::ranges::equal(
      before.handlers, after.handlers, [&](const auto& one, const auto& other) {
        return one.start == other.start && one.end == other.end && one.handler == other.handler &&
               isSame(one.catchType, other.catchType);
      });
}

}  // namespace breve
