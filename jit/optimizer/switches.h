// For hunting a miscompilation: see docs/compilers.md. Set before the VM starts.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace breve {
struct Method;
}

namespace breve::jit {

struct OptimizerSwitches {
  std::vector<std::string> disabledPasses;
  // Whether to print the method's graph as it is built, and after each pass.
  std::function<bool(const Method&)> printsPassesOf;
  // Compilations are numbered from 1, and those beyond this are refused.
  uint64_t limit = UINT64_MAX;

  bool areUsual() const { return disabledPasses.empty() && !printsPassesOf && limit == UINT64_MAX; }
};

inline OptimizerSwitches optimizerSwitches;

// Those that can be disabled, in the order in which they first run.
std::vector<std::string_view> optionalPasses();

}  // namespace breve::jit
