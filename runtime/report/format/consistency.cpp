#include "runtime/report/format/consistency.h"

#include <algorithm>

#include "runtime/report/format/json.h"

namespace breve::runtime::report {
namespace {

// Far beyond what a compiler inlines. Readers indent by depth.
constexpr uint32_t kDeepestInlining = 256;

void require(bool holds, const char* fault) {
  if (!holds) throw FormatError(std::string("it is damaged: ") + fault);
}

bool isBelow(std::optional<uint32_t> index, size_t limit) { return !index || *index < limit; }

void check(const Compilation& compilation, const Run& run) {
  std::vector<uint32_t> depths;
  for (const Inlining& call : compilation.inlining) {
    require(isBelow(call.parent, depths.size()), "an inlined call comes before its parent");
    require(call.method < run.methods.size(), "an inlined call names no method");
    depths.push_back(call.parent ? depths[*call.parent] + 1 : 0);
    require(depths.back() < kDeepestInlining, "inlining is too deep");
  }
  for (const Instruction& instruction : compilation.instructions) {
    require(isBelow(instruction.scope, depths.size()), "an instruction names no inlined call");
  }
  for (const Verdict& verdict : compilation.verdicts) {
    for (const CodePlace& place : {verdict.place, verdict.obstacle.value_or(CodePlace{})})
      require(isBelow(place.scope, depths.size()), "a verdict names no inlined call");
  }
}

void check(const Run& run) {
  for (const Method& method : run.methods) {
    require(std::ranges::is_sorted(method.bytecode, {}, &Bytecode::bci),
            "bytecode is out of order");
    for (const Compilation& compilation : method.compilations) check(compilation, run);
    for (const MethodIndex caller : method.inlinedInto) {
      require(caller < run.methods.size(), "a method is inlined into no method");
    }
    for (const Deoptimization& deoptimization : method.deoptimizations) {
      require(deoptimization.method < run.methods.size(), "a deoptimization names no method");
    }
  }
  for (size_t i = 0; i < run.stacks.size(); ++i) {
    require(isBelow(run.stacks[i].parent, i), "a stack frame comes before its caller");
    require(isBelow(run.stacks[i].method, run.methods.size()), "a stack frame names no method");
  }
}

}  // namespace

void checkConsistency(const Report& report) {
  require(report.run.has_value() != report.comparison.has_value(),
          "it must hold either a run or a comparison");
  if (report.run) return check(*report.run);
  require(!report.comparison->configurations.empty(), "it compares nothing");
  for (const Configuration& configuration : report.comparison->configurations) {
    require(!configuration.measurements.empty(), "a configuration has no measurements");
    if (configuration.profile) check(*configuration.profile);
  }
}

}  // namespace breve::runtime::report
