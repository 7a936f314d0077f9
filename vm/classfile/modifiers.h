// Which access flags count in a class file of a given version, and which combinations are legal
// (JVMS 4.1, 4.5, 4.6).
#pragma once

#include <cstdint>
#include <string_view>

#include "vm/classfile/access_flags.h"

namespace breve {

constexpr bool hasCode(AccessFlags method) { return !method.isAbstract() && !method.isNative(); }

// From the bits in the file to the flags that count.
AccessFlags classFlags(uint16_t bits, uint16_t version);
AccessFlags innerClassFlags(uint16_t bits, uint16_t version);
AccessFlags fieldFlags(uint16_t bits);
AccessFlags methodFlags(uint16_t bits, std::string_view name, uint16_t version);

bool areLegalForClass(AccessFlags flags, uint16_t version);
bool areLegalForField(AccessFlags flags, AccessFlags holder, uint16_t version);
bool areLegalForMethod(AccessFlags flags, std::string_view name, AccessFlags holder,
                       uint16_t version);

// Throws NoClassDefFoundError if the flags are those of a module-info.
void refuseModule(AccessFlags flags, std::string_view className);

}  // namespace breve
