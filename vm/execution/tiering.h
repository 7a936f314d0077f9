// A method's moves into and out of compiled code. Nothing here is a safepoint.
#pragma once

#include "vm/base/events.h"
#include "vm/methods/method_body.h"

namespace breve {

// Moves a method on when one of its counters has reached its limit: from cold to warm, where its
// call sites keep profiles, and from warm to compiled.
void promote(Method& method, MethodBody& body, CompileReason reason);

// Returns a method whose code is gone to the interpreter, until it is hot again.
void demote(Method& method);

}  // namespace breve
