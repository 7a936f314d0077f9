// A class's modifiers as its source had them, which for a nested class are not its file's flags.
#pragma once

#include <optional>

#include "vm/model/class.h"

namespace breve {

// What the class's own InnerClasses attribute says of it.
std::optional<InnerClassInfo> ownInnerClassEntry(const Class& type);

// What Class.getModifiers answers.
uint16_t sourceModifiers(const Class& type);

}  // namespace breve
