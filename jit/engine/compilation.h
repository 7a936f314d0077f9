// Compiling a method and putting its code to use. Nothing here is a safepoint.
#pragma once

#include <functional>

#include "jit/code/code_cache.h"
#include "jit/code/compiled_method.h"
#include "vm/base/events.h"

namespace breve::jit {

// True at once if the method has code already. If false, it is worth asking again later unless the
// method's body is marked as refused.
bool compile(Method& method, CompileReason reason);

// Whether `code` is its method's newest, and may still be replaced.
bool canRefresh(const CompiledMethod& code);
// If so, compiles the method again. Frames that run the old code go on in it.
void refresh(const CompiledMethod& code);

// Frees every version of the method's code.
void discardCode(Method& method);
// The same for a method that lives on, in the interpreter. The world is stopped.
void evictCode(Method& method);

// For code that a compiler could not install. Publishes the refusal, and returns whether room is
// being made, so that it is worth trying again.
bool reportLackOfRoom(Method& method, Tier tier, CodeCacheFull failure);

// Has notes kept for the methods that `wants` accepts, and shows their code to `receive` as it is
// made, one method at a time. Called before a second thread exists.
struct CodeObserver {
  std::function<bool(const Method&)> wants;
  std::function<void(const CompiledMethod&)> receive;
};
void observeCode(CodeObserver observer);
bool wantsNotes(const Method& method);
// Tells the observers and the event stream of new code.
void announce(const CompiledMethod& code, CompileReason reason, std::chrono::nanoseconds duration,
              size_t bytecodeSize);

}  // namespace breve::jit
