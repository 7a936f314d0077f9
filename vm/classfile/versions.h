// The major versions at which the class file format changed (JVMS 4.1).
#pragma once

#include <cstdint>

namespace breve {

inline constexpr uint16_t kJava1 = 45;
inline constexpr uint16_t kJava4 = 48;
inline constexpr uint16_t kJava5 = 49;
inline constexpr uint16_t kJava6 = 50;
inline constexpr uint16_t kJava7 = 51;
inline constexpr uint16_t kJava8 = 52;
inline constexpr uint16_t kJava9 = 53;
inline constexpr uint16_t kJava11 = 55;
inline constexpr uint16_t kJava12 = 56;
inline constexpr uint16_t kJava16 = 60;
inline constexpr uint16_t kJava17 = 61;

}  // namespace breve
