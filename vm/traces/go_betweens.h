// The frames that the library's questions about a caller pass over.
#pragma once

#include <string_view>

#include "vm/model/class.h"

namespace breve {

// By name, so that nothing is loaded.
bool extendsBootClass(const Class& type, std::string_view name);

// Whether the method only passes on a call made through reflection or a method handle.
bool isGoBetween(const Method& method);

}  // namespace breve
