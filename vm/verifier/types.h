// The verifier's types and the relations between them (JVMS 4.10.1.2).
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "vm/classfile/class_file.h"
#include "vm/classfile/descriptor.h"
#include "vm/verifier/verifier.h"

namespace breve {

// The type of one slot. The second slot of a long or double is top.
class SlotType {
 public:
  enum class Tag : uint8_t {
    // These have the codes that a StackMapTable gives them.
    kTop,
    kInt,
    kFloat,
    kDouble,
    kLong,
    kNull,
    kUninitializedThis,
    kReference,      // payload: the number of its class, or of its arrays' innermost element
    kUninitialized,  // payload: the offset of its `new`
    kReturnAddress,  // payload: the subroutine call that made it
    kVoid,
  };

  static constexpr uint32_t kPayloadLimit = 1 << 20;

  constexpr SlotType() = default;
  constexpr explicit SlotType(Tag tag, uint32_t payload = 0, uint32_t dimensions = 0)
      : bits_(static_cast<uint32_t>(tag) | dimensions << 4 | payload << 12) {}

  // Expects a kind other than a reference.
  static constexpr SlotType of(Kind kind) {
    switch (kind) {
      case Kind::kInt: return SlotType(Tag::kInt);
      case Kind::kLong: return SlotType(Tag::kLong);
      case Kind::kFloat: return SlotType(Tag::kFloat);
      case Kind::kDouble: return SlotType(Tag::kDouble);
      default: return SlotType(Tag::kVoid);
    }
  }
  // A primitive element's number is its BasicType. Classes have higher ones.
  static constexpr SlotType arrayOf(BasicType element) {
    return SlotType(Tag::kReference, static_cast<uint32_t>(element), 1);
  }

  constexpr bool operator==(const SlotType&) const = default;

  constexpr Tag tag() const { return static_cast<Tag>(bits_ & 0xF); }
  constexpr uint32_t dimensions() const { return bits_ >> 4 & 0xFF; }
  constexpr uint32_t payload() const { return bits_ >> 12; }
  constexpr SlotType withDimensions(uint32_t count) const {
    return SlotType(tag(), payload(), count);
  }

  constexpr bool is(Tag other) const { return tag() == other; }
  constexpr bool isWide() const { return is(Tag::kLong) || is(Tag::kDouble); }
  constexpr bool isArray() const { return dimensions() != 0; }
  constexpr bool isInitialized() const { return is(Tag::kReference) || is(Tag::kNull); }
  constexpr bool isUninitialized() const {
    return is(Tag::kUninitialized) || is(Tag::kUninitializedThis);
  }
  // For a reference: how many times it can be indexed and still give a reference.
  constexpr uint32_t referenceDimensions() const {
    return dimensions() - (payload() < static_cast<uint32_t>(BasicType::kReference) ? 1 : 0);
  }

 private:
  uint32_t bits_ = 0;
};

inline constexpr SlotType kTopType;
inline constexpr SlotType kIntType(SlotType::Tag::kInt);
inline constexpr SlotType kNullType(SlotType::Tag::kNull);
inline constexpr SlotType kUninitializedThisType(SlotType::Tag::kUninitializedThis);

// Where the JVMS leaves room, HotSpot's type checker and its type inference differ in what they
// accept. kExpansion, for inlining subroutines, refuses nothing that either accepts.
enum class Rules : uint8_t { kChecking, kInference, kExpansion };

// The types of one class file. Asks the hierarchy only what names alone cannot settle.
class TypeSystem {
 public:
  struct Signature {
    std::span<const SlotType> parameters;  // valid until the next call of signature()
    uint32_t parameterSlots;
    SlotType result;
  };

  TypeSystem(const ClassFile& file, Hierarchy& hierarchy, Rules rules);

  Rules rules() const { return rules_; }
  SlotType object() const { return object_; }
  SlotType thisClass() const { return thisClass_; }
  SlotType throwable() { return named("java/lang/Throwable"); }
  SlotType named(std::string_view className);
  SlotType ofClass(PoolIndex classEntry);
  SlotType ofField(PoolIndex descriptor);
  Signature signature(PoolIndex descriptor);

  bool isAssignable(SlotType from, SlotType to) {
    return from == to || to == kTopType || isAssignableReference(from, to);
  }
  // The most specific type that both are assignable to (JVMS 4.10.2.2).
  SlotType merge(SlotType a, SlotType b);

  bool isThisOrSuperclass(SlotType type);
  bool isDirectSuperclass(SlotType type);
  bool isDirectSuperinterface(SlotType type);
  // Whether `member` may be used only on instances of this class (JVMS 4.10.1.8).
  bool isProtectedAccess(PoolIndex member);
  // Whether this class itself declares the field that `member` names.
  bool declaresField(PoolIndex member);

  std::string describe(SlotType type) const;

 private:
  struct KnownClass {
    std::string_view name;
    std::optional<bool> isInterface;
    std::vector<SlotType> lineage;  // itself and its superclasses; empty until asked for
    std::vector<SlotType> provenSuperclasses;
  };

  // What has been worked out about a constant.
  struct KnownConstant {
    SlotType type;  // of a class or field, or a method's result; top until known
    uint32_t firstParameter = 0;
    uint16_t parameterCount = 0;
    std::optional<bool> isProtected;
    uint32_t parameterSlots = 0;
  };

  SlotType ofDescriptor(std::string_view descriptor);
  KnownClass& known(SlotType type) { return classes_[type.payload()]; }
  bool isInterface(SlotType type);
  std::span<const SlotType> lineageOf(SlotType type);
  bool isSubclass(SlotType from, SlotType to);
  bool isAssignableReference(SlotType from, SlotType to);
  SlotType commonSuperclass(SlotType a, SlotType b);

  const ClassFile& file_;
  Hierarchy& hierarchy_;
  Rules rules_;
  std::vector<KnownClass> classes_;
  std::unordered_map<std::string_view, uint32_t> classNumbers_;
  std::vector<KnownConstant> constants_;
  std::vector<SlotType> parameters_;
  std::unordered_multimap<std::string_view, PoolIndex> fieldDescriptors_;  // by name; made lazily
  SlotType object_;
  SlotType thisClass_;
};

}  // namespace breve
