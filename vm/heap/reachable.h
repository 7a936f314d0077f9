// A walk of the heap that changes nothing in it, for queries that are rare.
#pragma once

#include "vm/base/function_ref.h"
#include "vm/model/handle.h"

namespace breve {

class StoppedWorld;
struct Object;

// Visits each strongly reachable object once, in no order.
void forEachReachableObject(const StoppedWorld& world, FunctionRef<void(Object*)> visit);

}  // namespace breve
