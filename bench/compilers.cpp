// How fast each compiler turns java.base into machine code, and how much of it there is.
#include <benchmark/benchmark.h>

#include <vector>

#include "bench/java_base.h"
#include "jit/code/code_cache.h"
#include "jit/code/code_notes.h"
#include "jit/listing/listing.h"
#include "jit/template/template_compiler.h"
#include "vm/methods/method_body.h"

namespace breve::bench {
namespace {

using benchmark::Counter;

// Installs code that nothing will call. Null if it refuses the method.
using Compiler = jit::CompiledMethod* (*)(Method& method, bool keepsNotes);

jit::CompiledMethod* templates(Method& method, bool keepsNotes) {
  return jit::compileWithTemplates(method, keepsNotes).compiled;
}

// From bytecode to installed code, with the analyses and the stack maps.
void compileRate(benchmark::State& state, Compiler compile) {
  const std::span<Method* const> methods = javaBaseMethods();
  std::vector<const jit::CompiledMethod*> results;
  results.reserve(methods.size());
  double bytecode = 0;
  while (state.KeepRunning()) {
    for (Method* method : methods) {
      if (const jit::CompiledMethod* code = compile(*method, false)) results.push_back(code);
    }
    state.PauseTiming();
    for (const jit::CompiledMethod* code : results) {
      bytecode += code->method->body->bytecode.size;
      jit::freeCode(code->code);
    }
    state.counters["methods"] = results.size();
    state.counters["refused"] = methods.size() - results.size();
    results.clear();
    state.ResumeTiming();
  }
  state.counters["bytecode"] = Counter(bytecode, Counter::kIsRate);
}

// Of the package java.util, which is the same on every CPU and small enough to decode under qemu.
void codeSize(benchmark::State& state, Compiler compile) {
  const std::span<Method* const> methods = javaBaseMethods();
  while (state.KeepRunning()) {
    for (Method* method : methods) {
      if (method->holder->packageName() != "java/util") continue;
      const jit::CompiledMethod* code = compile(*method, true);
      if (code == nullptr) continue;
      const auto listing = jit::listCode(*code, jit::Syntax::kIntel);
      state.counters["methods"] += 1;
      state.counters["bytecode"] += method->body->bytecode.size;
      state.counters["code"] += code->code.size();
      state.counters["instructions"] += listing.size();
      jit::freeCode(code->code);
      delete code->notes;
    }
  }
}

// Each pass leaves its stack maps in the classes' arenas, so their number is fixed.
constexpr int kPasses = 5;

BENCHMARK_CAPTURE(compileRate, template, templates)
    ->Unit(benchmark::kMillisecond)
    ->Iterations(kPasses);
BENCHMARK_CAPTURE(codeSize, template, templates)->Unit(benchmark::kMillisecond)->Iterations(1);

}  // namespace
}  // namespace breve::bench
