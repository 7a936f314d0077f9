#include "runtime/boot/compilers.h"

#include <fmt/format.h>

#include <algorithm>

#include "jit/assembler/macro_assembler.h"
#include "jit/assembler/vector_assembler.h"
#include "jit/engine/engine.h"
#include "jit/listing/listing.h"
#include "jit/listing/print_code.h"
#include "jit/optimizer/switches.h"
#include "runtime/options/values.h"
#include "vm/base/fatal.h"

namespace breve::runtime {
namespace {

void setOptimizerSwitches(const Options& options) {
  jit::OptimizerSwitches& switches = jit::optimizerSwitches;
  for (std::string_view names = options.disabledPasses; !names.empty();) {
    const std::string& name = switches.disabledPasses.emplace_back(takeUntil(names, ','));
    const std::vector<std::string_view> known = jit::optionalPasses();
    if (std::ranges::count(known, name) != 0) continue;
    refuseToStart(fmt::format("-XX:DisablePasses has no pass '{}'. The passes are {}", name,
                              fmt::join(known, ", ")));
  }
  if (!options.printPassesPattern.empty()) {
    switches.printsPassesOf = [pattern = options.printPassesPattern](const Method& method) {
      return jit::matchesPattern(method, pattern);
    };
  }
  if (options.optimizerLimit) switches.limit = *options.optimizerLimit;
}

}  // namespace

void startCompilers(const Options& options) {
  // The Vector API asks for the size of vectors in any tier.
  jit::assemblerSwitches = {.baselineCpu = options.baselineCpu, .farForms = options.farForms};
  if (options.maxVectorSize) jit::VectorAssembler::sizeLimit = *options.maxVectorSize;
  if (settings.topTier == Tier::kInterpreter) return;
  setOptimizerSwitches(options);
  jit::start();
  jit::printCodeOf(options.printCodePattern, stderr);
}

}  // namespace breve::runtime
