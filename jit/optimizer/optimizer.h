// The optimizing compiler, from a method to code that is ready to be put to use.
#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "jit/code/context_profile.h"
#include "jit/deopt/dependencies.h"
#include "vm/base/function_ref.h"

namespace breve::jit {

struct OptimizeRequest {
  Method* method;
  std::optional<uint32_t> loopEntry;
  bool keepsNotes = false;
  // With `counts`, it is for counting code, and with only a `guide` for deep code.
  std::shared_ptr<const ContextProfile> guide = {};
  std::shared_ptr<ContextProfile> counts = {};

  bool isOfStudy() const { return guide != nullptr || counts != nullptr; }
};

struct OptimizeResult {
  std::string_view refusal;  // empty if code was made
  bool mayTryAgain = false;
};

// Gets the bytes of bytecode that were read, which for saved code is none. Returns whether the code
// was put to use.
using CodeUser = FunctionRef<bool(CompiledMethod&, const Assumptions&, size_t bytecodeSize)>;

// Gives the code to `use`, while all that it names is still loaded. A safepoint.
OptimizeResult optimize(Thread& thread, const OptimizeRequest& request, CodeUser use);

}  // namespace breve::jit
