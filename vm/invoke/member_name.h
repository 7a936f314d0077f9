// java.lang.invoke.MemberName: a symbolic reference that the VM resolves to a Method or a Field.
//
// Once resolved, its `vmtarget` holds the member's near address and its `clazz` is the member's
// holder or a subtype of that, which keeps the member loaded.
#pragma once

#include "vm/library/invoke_names.h"
#include "vm/model/class.h"

namespace breve {

// MemberName.flags: these, over the member's access flags.
struct MemberNameFlags {
  static constexpr uint32_t kIsMethod = 1U << 16;
  static constexpr uint32_t kIsConstructor = 1U << 17;
  static constexpr uint32_t kIsField = 1U << 18;
  static constexpr uint32_t kCallerSensitive = 1U << 20;
  static constexpr uint32_t kTrustedFinal = 1U << 21;
  static constexpr uint32_t kHidden = 1U << 22;
  static constexpr uint32_t kReferenceKindShift = 24;
  static constexpr uint32_t kReferenceKindMask = 0xf;

  uint32_t bits;

  bool isField() const { return (bits & kIsField) != 0; }
  ReferenceKind referenceKind() const {
    return static_cast<ReferenceKind>(bits >> kReferenceKindShift & kReferenceKindMask);
  }
};

inline MemberNameFlags flagsOf(Handle memberName) {
  return {library::memberNameFlags.get(memberName)};
}

// Null until it is resolved.
inline Member* memberOf(Object* memberName) {
  return reinterpret_cast<Member*>(uintptr_t{library::memberNameTarget.get(memberName)});
}

// These set the class, flags and target; the library asks for the name and type when it needs them.
// Neither is a safepoint.
void describeMethod(Handle memberName, Method& method);
void describeField(Handle memberName, Field& field, bool isSetter);

// Fills in whichever of the class, name and type is missing.
void expandMemberName(Thread& thread, Handle memberName);

// JVMS 5.4.3.5: the member that a method handle refers to. Throws a LinkageError.
// A null `accessor` skips access checks and loader constraints.
Member& linkMember(Thread& thread, Class* accessor, ReferenceKind kind, Class& type,
                   const NameAndType& member);

// Resolves the class, name and type in place. Where that would throw a LinkageError, a speculative
// attempt returns false.
bool resolveMemberName(Thread& thread, Handle memberName, Class* accessor, bool isSpeculative);

}  // namespace breve
