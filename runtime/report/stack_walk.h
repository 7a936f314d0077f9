// The Java frames of a thread that a signal has interrupted at any instruction at all.
//
// Unlike forEachFrame, this trusts nothing that is only true at a safepoint. It reads no memory
// outside the thread's stack, and believes a return address only if the code cache knows it.
#pragma once

#include <cstdint>
#include <span>

#include "vm/base/function_ref.h"
#include "vm/base/settings.h"

namespace breve {
struct Method;
struct ThreadState;
namespace jit {
struct CompiledMethod;
struct Routine;
}  // namespace jit
}  // namespace breve

namespace breve::runtime {

struct SampledFrame {
  const Method* method;
  const jit::CompiledMethod* code;  // null in the interpreter
  // Within the instruction that is running, or calling. In the interpreter it is a bytecode index,
  // which for the newest frame may be an earlier one.
  uint32_t offset;
  Tier tier;
  const jit::Routine* routine;  // that the newest frame is calling
};

// For the calling thread, from its signal handler. Returns how many frames it stored, newest first.
size_t walkInterruptedStack(const ThreadState& thread, const void* context,
                            std::span<SampledFrame> frames);

// Visits the methods that the frame is running, innermost first; the last is the frame's own. The
// place within compiled code is that of the next call or check. A signal handler may call this.
void forEachMethodIn(const SampledFrame& frame,
                     FunctionRef<void(const Method&, uint32_t bci, bool isInlined)> visit);

}  // namespace breve::runtime
