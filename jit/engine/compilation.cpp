#include "jit/engine/compilation.h"

#include <algorithm>
#include <mutex>
#include <new>
#include <vector>

#include "jit/code/code_cache.h"
#include "jit/code/code_notes.h"
#include "jit/template/template_compiler.h"
#include "vm/execution/tuning.h"

namespace breve::jit {
namespace {

std::mutex compiling;
std::vector<CodeObserver> observers;

CompileResult tryToCompile(Method& method) {
  try {
    return compileWithTemplates(method, wantsNotes(method));
  } catch (const std::bad_alloc&) {
    return {.refusal = "no memory is left for metadata"};
  }
}

bool compileAndInstall(Method& method, CompileReason reason) {
  const auto start = uptime();
  const auto [compiled, refusal] = tryToCompile(method);
  if (compiled == nullptr) {
    method.body->isRefused.store(true, std::memory_order_relaxed);
    publish(CompileRefused{&method, refusal});
    return false;
  }
  if (CompiledMethod* old = currentCode(method)) {
    compiled->replaced = old;
    compiled->version = old->version + 1;
  }
  method.entry.store(compiled->code.data(), std::memory_order_release);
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
  static constinit std::mutex announcing;
  const std::scoped_lock lock(announcing);
  publish(MethodCompiled{code.method, code.tier(), reason, code.code.data(), code.code.size(),
                         duration, bytecodeSize});
  for (const CodeObserver& observer : observers) {
    if (observer.wants(*code.method)) observer.receive(code);
  }
}

bool compile(Method& method, CompileReason reason) {
  const std::scoped_lock lock(compiling);
  return currentCode(method) != nullptr || compileAndInstall(method, reason);
}

bool canRefresh(const CompiledMethod& code) {
  // Where there is an optimizer, that is what hot code gets.
  return settings.topTier == Tier::kTemplate && code.version < tuning::kMostRecompilations &&
         currentCode(*code.method) == &code &&
         !code.method->body->isRefused.load(std::memory_order_relaxed);
}

void refresh(const CompiledMethod& code) {
  if (!canRefresh(code)) return;
  const std::scoped_lock lock(compiling);
  if (canRefresh(code)) compileAndInstall(*code.method, CompileReason::kStale);
}

void discardCode(Method& method) {
  for (const CompiledMethod* code = currentCode(method); code != nullptr; code = code->replaced) {
    freeCode(code->code);
    delete code->notes;
  }
}

void observeCode(CodeObserver observer) { observers.push_back(std::move(observer)); }

}  // namespace breve::jit
