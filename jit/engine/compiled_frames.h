// Walking and unwinding compiled frames, along the chain of frame pointers.
#pragma once

#include "jit/code/code_cache.h"
#include "jit/code/compiled_method.h"
#include "vm/execution/frames.h"

namespace breve::jit {

// The compiled frame to which `callee` returns.
struct CompiledFrame {
  explicit CompiledFrame(const ExitFrame* callee)
      : code(*compiledMethodAt(callee->returnAddress - 1)),
        site(*code.siteAt(callee->returnAddress)),
        slots(code.frame.slotsOf(callee->caller)) {}

  Method& method() const { return *code.method; }
  Instruction instruction() const { return method().body->instructionAt(site.bci); }

  const CompiledMethod& code;
  const Site& site;
  Slot* slots;
};

// Set when the stubs are generated.
inline constinit const std::byte* returnToEntry = nullptr;

// See Engine.
bool visitCompiledFrames(ExitFrame*& exit, FrameVisitor visit);
void visitCompiledRoots(ExitFrame*& exit, RootVisitor visit);

// See StubCallbacks.
ExitFrame unwindCompiledFrames(Thread& thread) noexcept;

}  // namespace breve::jit
