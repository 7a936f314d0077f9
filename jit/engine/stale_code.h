// Dropping the code of methods that an agent has redefined, or watches.
#pragma once

#include "vm/base/function_ref.h"
#include "vm/model/class.h"
#include "vm/threads/safepoint.h"

namespace breve::jit {

// See Engine.
void changeMethods(Thread& thread, FunctionRef<void(const StoppedWorld&)> change,
                   FunctionRef<bool(const Method&)> isAffected);

// Stale template code is kept while frames may still run it. These free it.
void freeIdleStaleCode(const StoppedWorld& world);
void forgetStaleCode(FunctionRef<bool(const Class&)> isDying);

}  // namespace breve::jit
