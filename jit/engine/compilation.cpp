#include "jit/engine/compilation.h"

#include <algorithm>
#include <new>
#include <utility>
#include <vector>

#include "jit/code/code_memory.h"
#include "jit/engine/code_sweeper.h"
#include "jit/template/template_compiler.h"
#include "vm/base/lock_ranks.h"
#include "vm/base/mutex.h"
#include "vm/base/no_safepoint.h"
#include "vm/execution/tiering.h"
#include "vm/methods/profile.h"
#include "vm/methods/tuning.h"

namespace breve::jit {
namespace {

Mutex<LockRank::kTemplateCompiler> compiling;
std::vector<CodeObserver> observers;

CompiledMethod* tryToCompile(Method& method) {
  MethodBody& body = *method.body;
  try {
    CodeMemory memory(method);
    const auto [compiled, refusal] = compileWithTemplates(method, wantsNotes(method));
    if (compiled != nullptr) {
      memory.giveTo(*compiled);
      return compiled;
    }
    body.isRefused = true;
    publish(CompileRefused{&method, refusal});
  } catch (const CodeCacheFull& failure) {
    body.hasLackedRoom = true;
    if (!reportLackOfRoom(method, Tier::kTemplate, failure)) body.isRefused = true;
  } catch (const std::bad_alloc&) {
    body.hasLackedRoom = true;
    publish(CompileRefused{&method, "no memory is left for metadata"});
    askForRoom(0);
  }
  return nullptr;
}

bool compileAndInstall(Method& method, CompileReason reason) {
  compiling.assertHeld();
  if (isAwaitingRoom()) return false;
  const auto start = uptime();
  CompiledMethod* compiled = tryToCompile(method);
  if (compiled == nullptr) return false;
  if (CompiledMethod* old = currentCode(method)) {
    compiled->replaced = old;
    compiled->version = old->version + 1;
  }
  method.setEntry(compiled->code.data());
  method.body->compiled.release(compiled);
  announce(*compiled, reason, uptime() - start, method.body->bytecode.size);
  return true;
}

}  // namespace

bool wantsNotes(const Method& method) {
  return std::ranges::any_of(observers,
                             [&](const CodeObserver& observer) { return observer.wants(method); });
}

void announce(const CompiledMethod& code, CompileReason reason, std::chrono::nanoseconds duration,
              size_t bytecodeSize) {
  const NoSafepoint noSafepoint;
  if (code.method->body->hasLackedRoom) noteRecompilation(duration);
  static constinit Mutex<LockRank::kCodeObservers> announcing;
  const std::scoped_lock lock(announcing);
  publish(MethodCompiled{code.method, code.tier(), reason, code.code.data(), code.code.size(),
                         duration, bytecodeSize});
  for (const CodeObserver& observer : observers) {
    if (observer.wants(*code.method)) observer.receive(code);
  }
}

bool compile(Method& method, CompileReason reason) {
  const NoSafepoint noSafepoint;
  const std::scoped_lock lock(compiling);
  return currentCode(method) != nullptr || compileAndInstall(method, reason);
}

bool canRefresh(const CompiledMethod& code) {
  // With the optimizer on, hot code is optimized rather than compiled from templates again.
  return settings.topTier == Tier::kTemplate && code.version < tuning::kMostRecompilations &&
         currentCode(*code.method) == &code &&
         !code.method->body->isRefused.load(std::memory_order_relaxed);
}

void refresh(const CompiledMethod& code) {
  const NoSafepoint noSafepoint;
  if (!canRefresh(code)) return;
  const std::scoped_lock lock(compiling);
  if (canRefresh(code)) compileAndInstall(*code.method, CompileReason::kStale);
}

void discardCode(Method& method) {
  const NoSafepoint noSafepoint;
  for (CompiledMethod* code = currentCode(method); code != nullptr;)
    destroy(*std::exchange(code, code->replaced));
}

void evictCode(Method& method) {
  assertWorldStopped();
  discardCode(method);
  method.body->hasLackedRoom = true;
  if (Profile* profile = method.body->profile) profile->callLimit = tuning::callsBeforeOptimizing();
  demote(method);
}

bool reportLackOfRoom(Method& method, Tier tier, CodeCacheFull failure) {
  // Such code would drive all other code out, time and again.
  constexpr size_t kCapacityPerLargestCode = 4;
  if (failure.codeSize > codeCacheUsage().capacity / kCapacityPerLargestCode) {
    publish(CompileRefused{&method, "it is too large for the code cache", tier});
    return false;
  }
  publish(CompileRefused{&method, "the code cache is full", tier});
  askForRoom(failure.codeSize);
  return true;
}

void observeCode(CodeObserver observer) { observers.push_back(std::move(observer)); }

}  // namespace breve::jit
