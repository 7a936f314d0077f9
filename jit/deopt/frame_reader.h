// Reads the state of an optimized frame at the point where it is stopped.
#pragma once

#include <vector>

#include "jit/deopt/compiled_frames.h"
#include "vm/execution/frame_image.h"

namespace breve::jit {

// The objects that the optimizer removed from a frame, once they are made.
class RestoredObjects {
 public:
  RestoredObjects() = default;
  RestoredObjects(RestoredObjects&&) = default;
  RestoredObjects& operator=(RestoredObjects&& other) noexcept {
    objects_.swap(other.objects_);
    locks_.swap(other.locks_);
    return *this;
  }
  ~RestoredObjects();

  // For the frame's thread. A safepoint.
  void enterMonitors(Thread& thread) const;

 private:
  friend class FrameReader;

  std::vector<Handle> objects_;
  std::vector<size_t> locks_;  // an object's index for each entry of its monitor
};

class FrameReader {
 public:
  explicit FrameReader(const CompiledFrame& frame);

  // Once, before all else, for a frame that a guard or a fault has stopped.
  void expandReferences() const;
  void visitRoots(RootVisitor visit);

  bool hasRemovedObjects() { return skipToObjects() != 0; }

  // Allocates the objects that the optimizer removed. A safepoint, which may throw.
  RestoredObjects restoreObjects(Thread& thread);

  // Has the frame's slots show these objects, where removed ones are otherwise null.
  void show(const RestoredObjects& restored) { objects_ = restored.objects_; }

  // Oldest first.
  std::vector<FrameImage> images();

  // The same slots, newest frame first. Returns false if the visitor did.
  using FrameSlotsVisitor = FunctionRef<bool(Method&, uint32_t bci, std::span<const Slot>)>;
  bool forEachFrame(FrameSlotsVisitor visit);

  FrameReader(const FrameReader&) = delete;
  FrameReader& operator=(const FrameReader&) = delete;
  ~FrameReader() = default;

 private:
  uint64_t next();
  uint64_t& placeOf(uint64_t value) const;
  Slot nextValue();
  size_t skipToObjects();
  std::optional<Object*> readMembers(size_t object, RestoredObjects* filled);

  const CompiledFrame frame_;
  const uint8_t* cursor_;
  const RegisterSet compressed_;
  const uint8_t* const start_;
  std::span<const Handle> objects_;
};

}  // namespace breve::jit
