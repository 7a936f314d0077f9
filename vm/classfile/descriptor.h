// Field and method descriptors (JVMS 4.3). Everything here expects one that is well formed.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace breve {

// The primitive types carry the codes that `newarray` uses.
enum class BasicType : uint8_t {
  kBoolean = 4,
  kChar,
  kFloat,
  kDouble,
  kByte,
  kShort,
  kInt,
  kLong,
  kReference,
  kVoid,
};

// The computational types (JVMS 2.11.1), in the order of the typed opcode families. No
// bytecode has a kVector: that is the optimizer's name for the lanes of a whole float register.
enum class Kind : uint8_t { kInt, kLong, kFloat, kDouble, kReference, kVoid, kVector };

constexpr BasicType basicTypeOf(char firstLetter) {
  switch (firstLetter) {
    case 'Z': return BasicType::kBoolean;
    case 'C': return BasicType::kChar;
    case 'F': return BasicType::kFloat;
    case 'D': return BasicType::kDouble;
    case 'B': return BasicType::kByte;
    case 'S': return BasicType::kShort;
    case 'I': return BasicType::kInt;
    case 'J': return BasicType::kLong;
    case 'V': return BasicType::kVoid;
    default: return BasicType::kReference;
  }
}

constexpr char descriptorLetter(BasicType type) {
  return "ZCFDBSIJLV"[static_cast<int>(type) - static_cast<int>(BasicType::kBoolean)];
}

constexpr Kind kindOf(BasicType type) {
  switch (type) {
    case BasicType::kLong: return Kind::kLong;
    case BasicType::kFloat: return Kind::kFloat;
    case BasicType::kDouble: return Kind::kDouble;
    case BasicType::kReference: return Kind::kReference;
    case BasicType::kVoid: return Kind::kVoid;
    default: return Kind::kInt;
  }
}

constexpr Kind kindOf(std::string_view descriptor) { return kindOf(basicTypeOf(descriptor[0])); }

constexpr uint32_t slotCount(Kind kind) {
  if (kind == Kind::kVoid) return 0;
  return kind == Kind::kLong || kind == Kind::kDouble ? 2 : 1;
}

// Log2 of the bytes that a value takes in an object or array.
constexpr uint32_t sizeShift(BasicType type) {
  return type == BasicType::kReference ? 2 : static_cast<uint32_t>(type) & 3;
}

// The field descriptor with which `text` starts.
constexpr std::string_view firstType(std::string_view text) {
  size_t last = 0;
  while (text[last] == '[') ++last;
  if (text[last] == 'L') last = text.find(';', last);
  return text.substr(0, last + 1);
}

// Calls `visit` with each parameter's descriptor, and returns that of the result.
template <typename Visitor>
constexpr std::string_view forEachParameter(std::string_view methodDescriptor, Visitor visit) {
  std::string_view rest = methodDescriptor.substr(1);
  while (rest[0] != ')') {
    const std::string_view parameter = firstType(rest);
    visit(parameter);
    rest.remove_prefix(parameter.size());
  }
  return rest.substr(1);
}

constexpr std::string_view returnType(std::string_view methodDescriptor) {
  return forEachParameter(methodDescriptor, [](std::string_view) {});
}

// The slots that the parameters take, without the receiver.
constexpr uint32_t parameterSlots(std::string_view methodDescriptor) {
  uint32_t slots = 0;
  forEachParameter(methodDescriptor,
                   [&](std::string_view type) { slots += slotCount(kindOf(type)); });
  return slots;
}

// "java/lang/String" gives "java.lang.String".
std::string dottedName(std::string_view internalName);

// "[Ljava/lang/String;" gives "java.lang.String[]", and "I" gives "int".
std::string sourceTypeName(std::string_view fieldDescriptor);

// As in linkage errors: "int a.B.size(long, java.lang.String)".
std::string sourceMethodName(std::string_view className, std::string_view name,
                             std::string_view descriptor);

}  // namespace breve
