#include "vm/classfile/modifiers.h"

#include <fmt/core.h>

#include <bit>

#include "vm/classfile/class_file.h"
#include "vm/classfile/versions.h"

namespace breve {
namespace {

using Flag = AccessFlags;

constexpr uint16_t kVisibility = Flag::kPublic | Flag::kPrivate | Flag::kProtected;
constexpr uint16_t kMemberFlags = kVisibility | Flag::kStatic | Flag::kFinal | Flag::kSynthetic;

constexpr AccessFlags only(uint16_t bits, uint16_t mask) {
  return {static_cast<uint16_t>(bits & mask)};
}

constexpr uint16_t when(bool condition, uint16_t mask) { return condition ? mask : 0; }

bool hasOneVisibility(AccessFlags flags) {
  return std::popcount(only(flags.bits, kVisibility).bits) <= 1;
}

bool areLegalForInterfaceMethod(AccessFlags flags, uint16_t version) {
  if (flags.hasAny(Flag::kNative | Flag::kFinal)) return false;
  if (version < kJava8) {
    const uint16_t forbidden = when(
        version >= kJava5, Flag::kPrivate | Flag::kProtected | Flag::kSynchronized | Flag::kStrict);
    return flags.isPublic() && flags.isAbstract() && !flags.hasAny(Flag::kStatic | forbidden);
  }
  if (flags.isPublic() == flags.isPrivate()) return false;
  if (flags.hasAny(Flag::kProtected | Flag::kSynchronized)) return false;
  return !flags.isAbstract() ||
         !flags.hasAny(Flag::kPrivate | Flag::kStatic | when(version < kJava17, Flag::kStrict));
}

}  // namespace

AccessFlags classFlags(uint16_t bits, uint16_t version) {
  AccessFlags flags = only(bits, Flag::kPublic | Flag::kFinal | Flag::kSuper | Flag::kInterface |
                                     Flag::kAbstract | Flag::kSynthetic | Flag::kAnnotation |
                                     Flag::kEnum | when(version >= kJava9, Flag::kModule));
  flags.bits |= when(flags.isInterface() && version < kJava6, Flag::kAbstract);
  return flags;
}

AccessFlags innerClassFlags(uint16_t bits, uint16_t version) {
  AccessFlags flags = classFlags(bits, version);
  flags.bits |= bits & kMemberFlags;
  return flags;
}

AccessFlags fieldFlags(uint16_t bits) {
  return only(bits, kMemberFlags | Flag::kVolatile | Flag::kTransient | Flag::kEnum);
}

AccessFlags methodFlags(uint16_t bits, std::string_view name, uint16_t version) {
  if (name != "<clinit>") {
    return only(bits, kMemberFlags | Flag::kSynchronized | Flag::kBridge | Flag::kVarargs |
                          Flag::kNative | Flag::kAbstract | Flag::kStrict);
  }
  if (version < kJava7) return {Flag::kStatic};
  return only(bits, Flag::kStatic | when(version < kJava17, Flag::kStrict));
}

bool areLegalForClass(AccessFlags flags, uint16_t version) {
  if (flags.isAbstract() && flags.isFinal()) return false;
  if (!flags.isInterface()) return !flags.hasAny(when(version >= kJava5, Flag::kAnnotation));
  return flags.isAbstract() && !flags.hasAny(when(version >= kJava5, Flag::kSuper | Flag::kEnum));
}

bool areLegalForField(AccessFlags flags, AccessFlags holder, uint16_t version) {
  if (!hasOneVisibility(flags) || (flags.isFinal() && flags.isVolatile())) return false;
  if (!holder.isInterface()) return true;
  return flags.isPublic() && flags.isStatic() && flags.isFinal() &&
         !flags.hasAny(Flag::kTransient | when(version >= kJava5, Flag::kEnum));
}

bool areLegalForMethod(AccessFlags flags, std::string_view name, AccessFlags holder,
                       uint16_t version) {
  if (name == "<clinit>") return true;
  if (holder.isInterface()) return areLegalForInterfaceMethod(flags, version);
  if (!hasOneVisibility(flags)) return false;
  if (name == "<init>") {
    return !flags.hasAny(Flag::kStatic | Flag::kFinal | Flag::kSynchronized | Flag::kNative |
                         Flag::kAbstract | when(version >= kJava5, Flag::kBridge));
  }
  return !flags.isAbstract() ||
         !flags.hasAny(Flag::kFinal | Flag::kNative | Flag::kPrivate | Flag::kStatic |
                       when(version >= kJava5, Flag::kSynchronized) |
                       when(version >= kJava5 && version < kJava17, Flag::kStrict));
}

void refuseModule(AccessFlags flags, std::string_view className) {
  if (!flags.hasAny(Flag::kModule)) return;
  throw ClassFileError{
      "java/lang/NoClassDefFoundError",
      fmt::format("{} is not a class because access_flag ACC_MODULE is set", className)};
}

}  // namespace breve
