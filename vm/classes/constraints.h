// Loader constraints (JVMS 5.3.4): promises that two loaders mean the same class by a name.
// Nothing here is a safepoint.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "vm/model/class.h"

namespace breve {

// Binds the loaders of two classes for every class that the descriptor of `member` names. If they
// already disagree on one, returns the message for a LinkageError. `action` says what was being
// done to the member, such as "resolving method".
std::optional<std::string> imposeConstraints(const Class& user, const Member& member,
                                             std::string_view action);

// Whether `loader` may take `type` as the meaning of its name. If so, the loaders that are bound
// to it must do the same from now on. The caller holds the registry's mutex.
bool satisfyConstraint(Loader& loader, const Class& type);
// The opposite answer, which binds no loader.
bool contradictsConstraint(Loader& loader, const Class& type);

}  // namespace breve
