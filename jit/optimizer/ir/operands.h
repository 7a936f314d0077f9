// The payloads that several operations share.
#pragma once

#include <cstdint>
#include <span>

#include "jit/assembler/macro_assembler.h"
#include "jit/assembler/vector_instruction.h"
#include "jit/code/compiled_method.h"
#include "jit/code/referent.h"
#include "jit/optimizer/ir/effects.h"

namespace breve::jit {

constexpr bool needsFloatRegister(Kind kind) { return isFloat(kind) || kind == Kind::kVector; }

enum class TestKind : uint8_t {
  kCompare,   // two inputs
  kInstance,  // the first input is an instance of `type`, or else of the Class in the second
  kExact,     // the first input's class is `type`
};

constexpr bool isUnsigned(Condition condition) { return condition >= Condition::kBelow; }

struct Test {
  TestKind kind = TestKind::kCompare;
  Condition condition = Condition::kEqual;  // for a test of a type, kEqual means "is"
  bool otherwise = false;                   // the outcome for a NaN, or for null
  bool checksNull = false;                  // for kInstance: the object may be null
  const Class* type = nullptr;

  bool isOfType() const { return kind != TestKind::kCompare; }
  Test operator!() const { return {kind, negated(condition), !otherwise, checksNull, type}; }
  bool operator==(const Test&) const = default;
};

// What a load or store may be confused with.
enum class Aliasing : uint8_t {
  kField,    // only accesses of the same field
  kElement,  // only elements of the same type
  // These three are never moved or merged.
  kElements,  // the same as kElement, for a vector
  kBytes,     // native memory, and the elements of any primitive array
  kRaw,       // anything
};

// Memory at the first input, plus the second shifted if there is an index, plus `offset`.
struct Place {
  Aliasing aliasing;
  BasicType type;
  Ordering ordering = Ordering::kPlain;
  uint8_t shift = 0;
  int32_t offset = 0;
  const Field* field = nullptr;  // for kField
  uint8_t lanes = 0;             // for a vector

  static Place ofField(const Field& field, Ordering ordering = Ordering::kPlain) {
    return {Aliasing::kField, field.type, ordering, 0, static_cast<int32_t>(field.offset), &field};
  }
  static Place ofElement(BasicType type) {
    return {Aliasing::kElement, type, Ordering::kPlain, static_cast<uint8_t>(sizeShift(type)),
            kArrayBaseOffset};
  }
  static Place ofElements(VectorShape shape) {
    Place place = ofElement(shape.lane);
    place.aliasing = Aliasing::kElements;
    place.lanes = shape.lanes;
    return place;
  }
  static Place ofRawVector(VectorShape shape) {
    return {.aliasing = Aliasing::kBytes, .type = shape.lane, .lanes = shape.lanes};
  }
  static Place raw(BasicType type, size_t offset, Ordering ordering = Ordering::kPlain) {
    return {Aliasing::kRaw, type, ordering, 0, static_cast<int32_t>(offset)};
  }

  bool isVector() const { return lanes != 0; }
  VectorShape shape() const { return {type, lanes}; }
  bool isInArray() const {
    return aliasing == Aliasing::kElement || aliasing == Aliasing::kElements;
  }
  // Whether what it holds can be known from an earlier access.
  bool isTracked() const { return aliasing <= Aliasing::kElement && ordering == Ordering::kPlain; }
  // Whether a store here may change what lies at `other`, which is tracked, in any object.
  bool mayOverwrite(const Place& other) const {
    if (aliasing == Aliasing::kBytes)
      return other.aliasing == Aliasing::kElement && other.type != BasicType::kReference;
    if (isInArray()) return other.isInArray() && type == other.type;
    return aliasing == other.aliasing && field == other.field && type == other.type;
  }
  bool faultsOnNull() const {
    return !isInArray() && !isVector() && offset < static_cast<int32_t>(kNullRegion);
  }
  bool operator==(const Place&) const = default;
};

// The write barrier, of which the last pass decides.
enum class Barrier : uint8_t { kNone, kCard };

// Bounds of an int or a long, both included.
struct Range {
  int64_t low = INT32_MIN;
  int64_t high = INT32_MAX;

  static constexpr Range of(BasicType type) {
    switch (type) {
      case BasicType::kBoolean: return {0, 1};
      case BasicType::kByte: return {INT8_MIN, INT8_MAX};
      case BasicType::kChar: return {0, UINT16_MAX};
      case BasicType::kShort: return {INT16_MIN, INT16_MAX};
      case BasicType::kLong: return {INT64_MIN, INT64_MAX};
      default: return {};
    }
  }
  static constexpr Range of(Kind kind) {
    return kind == Kind::kLong ? of(BasicType::kLong) : Range{};
  }
  bool isWithin(Range other) const { return low >= other.low && high <= other.high; }
  bool operator==(const Range&) const = default;
};

struct SwitchCases {
  struct Case {
    int32_t key;
    uint32_t successor;
  };

  std::span<Case> cases;  // by key
};

}  // namespace breve::jit
