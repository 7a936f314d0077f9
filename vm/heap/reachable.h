// A walk of the heap that changes nothing in it, for queries that are rare.
#pragma once

#include <cstdint>

#include "vm/base/function_ref.h"
#include "vm/model/handle.h"

namespace breve {

class StoppedWorld;
struct Object;

// Whether an object counts that only a java.lang.ref.Reference leads to.
enum class Referents : uint8_t { kIgnored, kFollowed };

// Visits each reachable object once, in no order.
void forEachReachableObject(const StoppedWorld& world, FunctionRef<void(Object*)> visit,
                            Referents referents = Referents::kIgnored);

}  // namespace breve
