// Walking and unwinding compiled frames, along the chain of frame pointers.
//
// Two things are done to a frame through the return address of its callee, so no code is patched:
// it is made to deoptimize when the callee returns, or to return a result at once. The word just
// below its frame pointer then holds the true return address, or that result.
#pragma once

#include "jit/code/code_cache.h"
#include "jit/code/optimized_code.h"
#include "vm/execution/frame_image.h"
#include "vm/execution/frames.h"

namespace breve::jit {

// The compiled frame to which `callee` returns.
struct CompiledFrame {
  explicit CompiledFrame(ExitFrame* calleeFrame);

  // Of template code.
  Slot* slots() const { return code.frame.slotsOf(callee->caller); }
  // Of template code. Its operands are known only at a call or a poll.
  FrameImage templateImage(bool hasOperands) const;
  // Of optimized code.
  const Point& point() const { return code.optimized->points[site.bci]; }

  // The innermost, where methods are inlined.
  Method& method() const {
    return code.optimized == nullptr ? *code.method : *code.optimized->scopes[point().scope].method;
  }
  uint32_t bci() const { return code.optimized == nullptr ? site.bci : point().bci; }
  Instruction instruction() const { return method().body->instructionAt(bci()); }

  // Calls `visit` with each method and its bci, innermost first, for as long as it returns true.
  template <typename Visitor>
  bool forEachScope(Visitor visit) const {
    uint32_t at = bci();
    for (uint32_t index = code.optimized == nullptr ? 0 : point().scope; index != 0;) {
      const InlinedScope& scope = code.optimized->scopes[index];
      if (!visit(*scope.method.get(), at)) return false;
      at = scope.callerBci;
      index = scope.parent;
    }
    return visit(*code.method, at);
  }

  // The same as Frames. Returns false if the visitor did.
  bool visitMethods(FrameVisitor visit, FrameDetail detail) const;
  // Those in the frame, and in the registers that its callee has saved.
  void visitRoots(RootVisitor visit) const;

  void deoptimizeOnReturn() const;
  bool isToBeDeoptimized() const;
  // Where the unwinder goes to have the callee, a compiled frame, return.
  ExitFrame returnFromCallee() const;
  // Has `run` do the rest of this frame's work, as if the frame were gone. The callee is the
  // thread's newest frame, and when it returns, so does this one.
  void finish(Thread& thread, FunctionRef<Slot()> run) const;

  ExitFrame* callee;
  const CompiledMethod& code;
  const Site& site;
};

void generateFrameStubs(const std::byte* entryReturn, const void* deoptimizeStub);

// Where `callee` returns to, unless it has been made to deoptimize its caller.
const std::byte* trueReturnAddress(const ExitFrame* callee);

// Whether this is the oldest of a run of compiled frames: C++ called it, by way of enterCompiled.
bool returnsToEntry(const ExitFrame& frame);

// The optimized code that calls of the method now reach, or null.
const CompiledMethod* optimizedCode(const Method& method);

// The thread is the caller, or is stopped. Looks at no more than `mostFrames` frames.
void forEachOptimizedFrame(const ThreadState& thread, FunctionRef<void(const CompiledFrame&)> visit,
                           size_t mostFrames = SIZE_MAX);

// The same for the frames of both compilers.
void forEachCompiledFrame(const ThreadState& thread, FunctionRef<void(const CompiledFrame&)> visit,
                          size_t mostFrames = SIZE_MAX);

// See Engine.
bool visitCompiledFrames(ExitFrame*& exit, FrameVisitor visit, FrameDetail detail);
void visitCompiledRoots(ExitFrame*& exit, RootVisitor visit);

// See StubCallbacks.
ExitFrame unwindCompiledFrames(Thread& thread) noexcept;

}  // namespace breve::jit
