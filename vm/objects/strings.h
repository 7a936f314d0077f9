// java.lang.String, to and from the modified UTF-8 of class files and JNI (JVMS 4.4.7).
// Standard UTF-8 is accepted as input too.
#pragma once

#include <string>
#include <string_view>

#include "vm/model/handle.h"

namespace breve {

class Thread;

Object* newString(Thread& thread, std::string_view utf8);
Object* newString(Thread& thread, std::u16string_view utf16);

// None of these is a safepoint.
int32_t stringLength(Object* string);
std::u16string toUtf16(Object* string);
std::u16string toUtf16(std::string_view utf8);
std::string toModifiedUtf8(Object* string);
std::string toModifiedUtf8(std::u16string_view utf16);
// Both give an empty text for null. toInternalName turns "a.B" into "a/B".
std::string toModifiedUtf8OrEmpty(Object* string);
std::string toInternalName(Object* binaryName);

// The table holds its strings weakly.
Object* internString(Thread& thread, std::string_view utf8);
Object* internString(Thread& thread, Handle string);
// Whether this very object is in the table. Not a safepoint.
bool isInterned(Object* string);

}  // namespace breve
