// Reads the state of an optimized frame at the point where it is stopped.
#pragma once

#include <vector>

#include "jit/deopt/compiled_frames.h"
#include "vm/execution/frame_image.h"

namespace breve::jit {

class FrameReader {
 public:
  explicit FrameReader(const CompiledFrame& frame);

  // Once, before all else, for a frame that a guard or a fault has stopped.
  void expandReferences() const;
  void visitRoots(RootVisitor visit);

  // Allocates the objects that the optimizer removed, and takes their monitors. A safepoint, which
  // may throw; they are held until this reader is gone.
  void restoreObjects(Thread& thread);
  // Oldest first. Unless they were restored, removed objects are null.
  std::vector<FrameImage> images();
  // The same slots, newest frame first. Returns false if the visitor did.
  using FrameSlotsVisitor = FunctionRef<bool(Method&, uint32_t bci, std::span<const Slot>)>;
  bool forEachFrame(FrameSlotsVisitor visit);

  FrameReader(const FrameReader&) = delete;
  FrameReader& operator=(const FrameReader&) = delete;
  ~FrameReader();

 private:
  uint64_t next();
  uint64_t& placeOf(uint64_t value) const;
  Slot nextValue();
  size_t skipToObjects();
  std::optional<Object*> readMembers(size_t object, Thread* thread);

  const CompiledFrame frame_;
  const uint8_t* cursor_;
  const RegisterSet compressed_;
  const uint8_t* const start_;
  std::vector<Handle> objects_;
};

}  // namespace breve::jit
