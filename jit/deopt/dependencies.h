// All optimized code that is in use, and its end: when a guess fails, when what it assumed stops
// being true, or when a class that it names is unloaded.
#pragma once

#include <atomic>
#include <optional>
#include <vector>

#include "jit/code/optimized_code.h"
#include "vm/base/function_ref.h"
#include "vm/model/handle.h"
#include "vm/threads/safepoint.h"

namespace breve::jit {

// Goes up when an agent changes what code may do.
inline constinit std::atomic<uint32_t> interventionCount = 0;

struct Assumptions {
  struct CallSiteTarget {
    Handle site;
    Handle target;
  };

  std::vector<const Class*> classes;  // stay loaded
  std::vector<Method*> leafMethods;   // are not overridden
  std::vector<Field*> fixedFields;    // are not rewritten
  std::vector<CallSiteTarget> callSites;
  uint32_t interventions = interventionCount;
};

// Makes the code its method's entry, or its loop's. If an assumption no longer holds, frees it and
// returns false. A safepoint.
bool putToUse(Thread& thread, CompiledMethod& code, const Assumptions& assumptions);

// Null if there is none. Not a safepoint, and the code is only safe to enter before the next.
const CompiledMethod* findLoopCode(const Method& method, uint32_t bci);

// Sends new frames back to the template code, which waits a while before it asks for the optimizer
// again. Running frames go on.
void abandon(const CompiledMethod& code);

// See Engine.
void invalidateForOverride(Thread& thread, const Method& method);
void invalidateForRewrite(Thread& thread, const Field& field);
void changeCallSite(Thread& thread, Handle site, FunctionRef<void()> storeTarget);
// Runs `change` with the world stopped and no code being installed, and invalidates the optimized
// code that `isAffected`. Then, still so, runs `finish`.
void intervene(Thread& thread, FunctionRef<void(const StoppedWorld&)> change,
               FunctionRef<bool(const CompiledMethod&)> isAffected,
               FunctionRef<void(const StoppedWorld&)> finish);
void forgetOptimizedCode(FunctionRef<bool(const Class&)> isDying);

// Frees code that no frame runs, not even a frozen one.
enum class IdleCode : uint8_t { kRetired, kAll };
void freeIdleCode(const StoppedWorld& world, IdleCode which);
// Stops the world and frees the retired code, if there is enough to be worth it.
void reclaimRetiredCode(Thread& thread);

}  // namespace breve::jit
