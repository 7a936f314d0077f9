// The roots of the heap by their kinds, for those who explain why an object is alive.
#pragma once

#include "vm/execution/frames.h"
#include "vm/model/class.h"
#include "vm/threads/safepoint.h"

namespace breve::runtime {

struct HeapRoot {
  enum class Kind : uint8_t {
    kPermanentClass,
    kGlobal,
    kThread,
    kLocal,
    kNativeLocal,
    kMonitor,
    kOfThread,  // an operand, or what the VM holds for the thread
  };

  Kind kind;
  Object* object;  // not null
  Object* javaThread = nullptr;
  // Of a local. A native local is given the newest frame, if there is one.
  Frame frame = {};
  size_t depth = 0;  // among all the frames on the OS thread
  uint32_t slot = 0;
};

// Each thread comes before its other roots.
void forEachHeapRoot(const StoppedWorld& world, FunctionRef<void(const HeapRoot&)> visit);

// The mirror of a class's later version is no Class that a program can meet.
inline bool isPrivateToVm(Object* object) {
  return object->type->shape == Shape::kMirror && classOfMirror(object).isLaterVersion();
}

}  // namespace breve::runtime
