#include "jit/engine/stale_code.h"

#include <algorithm>
#include <unordered_set>
#include <vector>

#include "jit/code/code_memory.h"
#include "jit/deopt/dependencies.h"
#include "jit/deopt/interventions.h"
#include "vm/classes/loader.h"
#include "vm/execution/tiering.h"
#include "vm/methods/profile.h"
#include "vm/methods/tuning.h"

namespace breve::jit {
namespace {

// Changes only while the world is stopped.
constinit std::vector<CompiledMethod*>* staleCode = nullptr;

using MethodTest = FunctionRef<bool(const Method&)>;

// Template code does not record the accessors that it has inlined, but they are short.
bool mayInline(const MethodBody& body, MethodTest isAffected) {
  constexpr uint32_t kLongestAccessor = 6;
  const auto mayBeInlined = [&](const Method* called) {
    if (called == nullptr) return false;
    const Method& method = called->current();
    if (!isAffected(*called) && !isAffected(method)) return false;
    // A method that has just been redefined does not tell what it was.
    return method.body == nullptr || method.body->bytecode.size <= kLongestAccessor;
  };
  return std::ranges::any_of(body.sites.get(), [&](const CallSite& site) {
    return mayBeInlined(site.target) ||
           (site.cache != nullptr &&
            std::ranges::any_of(site.cache->entries, [&](const auto& entry) {
              return mayBeInlined(entry.load().target);
            }));
  });
}

void dropTemplateCode(Method& method) {
  if (staleCode == nullptr) staleCode = new std::vector<CompiledMethod*>;
  for (CompiledMethod* code = currentCode(method); code != nullptr; code = code->replaced) {
    code->isStale = true;
    staleCode->push_back(code);
  }
  method.body->hasLackedRoom = true;  // so the next code's metadata can be freed with it
  if (Profile* profile = method.body->profile) profile->callLimit = tuning::callsBeforeOptimizing();
  demote(method);
}

void freeIf(FunctionRef<bool(const CompiledMethod&)> isDone) {
  assertWorldStopped();
  std::erase_if(*staleCode, [&](CompiledMethod* code) {
    if (!isDone(*code)) return false;
    destroy(*code);
    return true;
  });
}

}  // namespace

void changeMethods(Thread& thread, FunctionRef<void(const StoppedWorld&)> change,
                   MethodTest isAffected) {
  std::unordered_set<Method*> dropped;
  const auto changeAndChoose = [&](const StoppedWorld& world) {
    change(world);
    forEachMethodOfAnyVersion([&](Method& method) {
      if (method.kind == MethodKind::kBytecode && currentCode(method) != nullptr &&
          (isAffected(method) || mayInline(*method.body, isAffected)))
        dropped.insert(&method);
    });
  };
  // Optimized code falls back on its method's template code.
  const auto isInvalid = [&](const CompiledMethod& code) {
    return dropped.contains(code.method) ||
           std::ranges::any_of(code.optimized->scopes, [&](const InlinedScope& scope) {
             return isAffected(*scope.method);
           });
  };
  intervene(thread, changeAndChoose, isInvalid, [&](const StoppedWorld& world) {
    std::ranges::for_each(dropped, [](Method* method) { dropTemplateCode(*method); });
    world.forEachThread([](Thread& stopped) { interpretFrames(stopped); });
    freeIdleStaleCode(world);
    freeIdleCode(world, IdleCode::kRetired);
  });
}

void freeIdleStaleCode(const StoppedWorld& world) {
  if (staleCode == nullptr || staleCode->empty()) return;
  std::unordered_set<const CompiledMethod*> running;
  world.forEachThread([&](const Thread& thread) {
    forEachCompiledFrame(thread, [&](const CompiledFrame& frame) { running.insert(&frame.code); });
  });
  // Code with notes is being recorded for a report.
  freeIf([&](const CompiledMethod& code) {
    return !running.contains(&code) && !code.mayBeFrozen() && code.notes == nullptr;
  });
}

void forgetStaleCode(FunctionRef<bool(const Class&)> isDying) {
  if (staleCode != nullptr)
    freeIf([&](const CompiledMethod& code) { return isDying(code.method->source()); });
}

}  // namespace breve::jit
