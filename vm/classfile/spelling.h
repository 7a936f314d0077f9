// Which texts are legal as names and descriptors in a class file of a given version (JVMS 4.2, 4.3,
// 4.4.7). Before version 49 a name had to be a Java identifier.
#pragma once

#include <cstdint>
#include <string_view>

namespace breve {

// "java/lang/String" gives "java/lang".
inline std::string_view packageOf(std::string_view className) {
  const size_t slash = className.rfind('/');
  return className.substr(0, slash == std::string_view::npos ? 0 : slash);
}

inline constexpr size_t kMostArrayDimensions = 255;
inline constexpr size_t kMostArgumentSlots = 255;

bool isModifiedUtf8(std::string_view text, uint16_t version);

// Takes an array's descriptor too, as a Class entry does.
bool isClassName(std::string_view text, uint16_t version);
bool isFieldName(std::string_view text, uint16_t version);
bool isMethodName(std::string_view text, uint16_t version);
bool isFieldDescriptor(std::string_view text, uint16_t version);
bool isMethodDescriptor(std::string_view text, uint16_t version);

}  // namespace breve
