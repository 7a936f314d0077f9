// How people name methods and classes on a command line.
//
// A pattern is "Class::method", or a class or a method alone. The class's package and outer classes
// are optional, "." may stand for "$", and either part may hold the wildcards of a shell. The start
// of a descriptor may follow, to choose among overloads: "Math::max(II".
#pragma once

#include <cstddef>
#include <string_view>

namespace breve::jit {

struct MethodName {
  std::string_view holder;  // as Class.getName gives it
  std::string_view name;
  std::string_view descriptor;
};

bool matchesClass(std::string_view className, std::string_view pattern);
bool matchesPattern(const MethodName& method, std::string_view pattern);

// The class part, or all of a pattern that has one part.
std::string_view classInPattern(std::string_view pattern);

// How many typing errors lie between the two, for suggesting names.
size_t distanceFromClass(std::string_view className, std::string_view pattern);
size_t distanceFromPattern(const MethodName& method, std::string_view pattern);

}  // namespace breve::jit
