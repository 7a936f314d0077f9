// The access flags of classes, fields and methods (JVMS 4.1, 4.5, 4.6).
#pragma once

#include <cstdint>

namespace breve {

struct AccessFlags {
  static constexpr uint16_t kPublic = 0x0001;
  static constexpr uint16_t kPrivate = 0x0002;
  static constexpr uint16_t kProtected = 0x0004;
  static constexpr uint16_t kStatic = 0x0008;
  static constexpr uint16_t kFinal = 0x0010;
  static constexpr uint16_t kSuper = 0x0020;
  static constexpr uint16_t kSynchronized = 0x0020;
  static constexpr uint16_t kVolatile = 0x0040;
  static constexpr uint16_t kBridge = 0x0040;
  static constexpr uint16_t kTransient = 0x0080;
  static constexpr uint16_t kVarargs = 0x0080;
  static constexpr uint16_t kNative = 0x0100;
  static constexpr uint16_t kInterface = 0x0200;
  static constexpr uint16_t kAbstract = 0x0400;
  static constexpr uint16_t kStrict = 0x0800;
  static constexpr uint16_t kSynthetic = 0x1000;
  static constexpr uint16_t kAnnotation = 0x2000;
  static constexpr uint16_t kEnum = 0x4000;
  static constexpr uint16_t kModule = 0x8000;

  uint16_t bits = 0;

  constexpr bool hasAny(uint16_t mask) const { return (bits & mask) != 0; }
  constexpr bool isPublic() const { return hasAny(kPublic); }
  constexpr bool isPrivate() const { return hasAny(kPrivate); }
  constexpr bool isProtected() const { return hasAny(kProtected); }
  constexpr bool isPackagePrivate() const { return !hasAny(kPublic | kPrivate | kProtected); }
  constexpr bool isStatic() const { return hasAny(kStatic); }
  constexpr bool isFinal() const { return hasAny(kFinal); }
  constexpr bool isSynchronized() const { return hasAny(kSynchronized); }
  constexpr bool isVolatile() const { return hasAny(kVolatile); }
  constexpr bool isNative() const { return hasAny(kNative); }
  constexpr bool isInterface() const { return hasAny(kInterface); }
  constexpr bool isAbstract() const { return hasAny(kAbstract); }
};

// The class library's annotations that speak to the VM. Honoured in trusted classes only.
enum class Hint : uint8_t {
  kCallerSensitive,
  kHidden,
  kStable,
  kForceInline,
  kDontInline,
  kCompiledLambdaForm,
  kScoped,
  kReservedStackAccess,
  kContended,
  kChangesCurrentThread,
  // No annotation gives the hints below. vm/library/known_fields.cpp puts them on final fields.
  kImmutable,       // programs cannot write it, so it keeps its value across any call
  kUsuallyFixed,    // programs seldom write it, and announce that when they do
  kWriteProtected,  // the VM writes it (JLS 17.5.4)
  kStructural,      // its number describes a class or a member, and is none of a program's data
};

struct Hints {
  uint16_t bits = 0;

  constexpr bool has(Hint hint) const { return (bits >> static_cast<int>(hint) & 1) != 0; }
  constexpr void add(Hint hint) { bits |= 1U << static_cast<int>(hint); }
};

}  // namespace breve
