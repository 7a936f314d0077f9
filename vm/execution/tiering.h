// Moves a method on when one of its counters has reached its limit: from cold to warm, where its
// call sites keep profiles, and from warm to compiled. Not a safepoint.
#pragma once

#include "vm/base/events.h"
#include "vm/execution/method_body.h"

namespace breve {

void promote(Method& method, MethodBody& body, CompileReason reason);

}  // namespace breve
