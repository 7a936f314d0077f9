// Compiled frames of a suspended continuation. They leave the stack and come back word for word,
// which works because a frame holds no address of a stack or of its thread.
#pragma once

#include "jit/code/stubs.h"
#include "vm/execution/engine.h"

namespace breve::jit {

void generateResumingStubs();

// See Engine.
bool gatherCompiledFrames(ExitFrame*& exit, Standing newest, FrameBatch& batch);
bool visitFrozenFrame(const SuspensionPoint& point, Slot* slots, FrameVisitor visit,
                      FrameDetail detail);

// The code and the arguments with which enterCompiled goes on with the chunk's newest frame. No
// safepoint may come before that call.
class Resumption {
 public:
  Resumption(const SuspensionPoint& point, Object* chunk, Slot result);
  Resumption(const Resumption&) = delete;
  Resumption& operator=(const Resumption&) = delete;
  ~Resumption() = default;

  const void* code() const;
  const Arguments& arguments() const { return arguments_; }

  static uint64_t fill(void* resumption, Slot* slots) noexcept;

 private:
  const SuspensionPoint& point_;
  Object* chunk_;
  Slot result_;
  Arguments arguments_;
};

}  // namespace breve::jit
