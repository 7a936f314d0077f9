// What the VM prints, which an embedding program can redirect with JNI's `vfprintf` option.
#pragma once

#include <cstdarg>
#include <cstdio>
#include <string>

namespace breve::runtime {

// Where listings of flags and thread dumps go.
FILE* vmOutput();

int printMessage(FILE* output, const char* format, va_list values);
// Writes the text whole and at once.
void writeMessage(FILE* output, const std::string& text);

}  // namespace breve::runtime
