// -XX:PrintCode.
#pragma once

#include <cstdio>
#include <string>

namespace breve::jit {

// Lists the machine code of each method that matches `pattern` ("Shapes::total") as it is compiled,
// and of those that a compile command asks for. An empty pattern matches none.
void printCodeOf(std::string pattern, FILE* output);

}  // namespace breve::jit
