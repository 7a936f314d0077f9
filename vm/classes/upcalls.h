// What linking, resolution and unloading ask of the folders above them.
#pragma once

#include <span>

#include "vm/base/function_ref.h"
#include "vm/classes/resolution.h"

namespace breve {

// Links a call of a signature-polymorphic method of `holder`, with the descriptor of the call site.
// This function and the next are in vm/invoke.
CallTarget linkPolymorphicCall(Thread& thread, Class& caller, Class& holder,
                               const NameAndType& method);
// Builds a MethodType, MethodHandle or Dynamic constant (boxed if it is primitive).
// The caller remembers the outcome.
Object* buildInvokeConstant(Thread& thread, Class& owner, PoolIndex index);

// Tells class hierarchy analysis which methods `type` overrides. The class has its vtable, and
// cannot have an instance yet. A safepoint. This function and the next are in vm/execution.
void noteOverrides(Thread& thread, const Class& type);
// Drops the compiled code of dying classes, and every inline-cache entry that names one. The world
// is stopped, and their arenas are not freed yet.
void forgetClasses(std::span<Class* const> dying, FunctionRef<bool(const Class&)> isDying);

}  // namespace breve
