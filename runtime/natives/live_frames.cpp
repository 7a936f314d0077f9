#include "runtime/natives/live_frames.h"

#include "runtime/binding/object_arrays.h"
#include "vm/threads/rooted_list.h"
#include "vm/traces/stack_walk_names.h"

namespace breve::runtime {
namespace {

// One element of getLocals or getStack.
struct Value {
  Handle object;  // has a place if the value is a reference
  uint64_t bits = 0;
};

struct FrameValues {
  std::vector<Value> locals;
  std::vector<Value> operands;
  std::vector<Handle> monitors;
};

// As on HotSpot, a long or double lies in the second of its slots, and an unused slot is a zero.
std::vector<Value> valuesOf(std::span<const Kind> kinds, RootedList& roots,
                            FunctionRef<Slot(uint32_t)> read) {
  std::vector<Value> values(kinds.size());
  for (uint32_t i = 0; i < kinds.size(); ++i) {
    if (kinds[i] == Kind::kReference) {
      values[i].object = roots.add(read(i).as<Object*>());
    } else if (slotCount(kinds[i]) == 1) {
      values[i].bits = read(i).as<uint32_t>();
    } else if (slotCount(kinds[i]) == 2 && i + 1 < kinds.size()) {
      values[i + 1].bits = read(i).bits;
    }
  }
  return values;
}

FrameValues valuesOf(Thread& thread, const FrameAccess& frame, RootedList& roots) {
  std::vector<Kind> kinds(frame.localCount());
  for (uint32_t slot = 0; slot < kinds.size(); ++slot) kinds[slot] = frame.kindOf(slot);
  FrameValues values;
  values.locals = valuesOf(kinds, roots, [&](uint32_t slot) { return frame.read(thread, slot); });
  values.operands = valuesOf(frame.operandKinds(), roots, [&](uint32_t position) {
    return frame.readOperand(thread, position);
  });
  for (Object* monitor : frame.monitors(thread)) values.monitors.push_back(roots.add(monitor));
  return values;
}

Object* elementFor(Thread& thread, const Value& value) {
  if (value.object.place() != nullptr) return value.object.get();
  Object* slot = library::primitiveSlot.allocate(thread);
  library::primitiveSlotValue.set(slot, static_cast<int64_t>(value.bits));
  return slot;
}

}  // namespace

void describeLiveFrames(Thread& thread, std::span<const FrameAccess> frames, Handle buffer,
                        int32_t start) {
  // The copies of frames would not outlast the first array that is made.
  RootedList roots(thread);
  std::vector<FrameValues> values;
  for (const FrameAccess& frame : frames) values.push_back(valuesOf(thread, frame, roots));
  for (size_t i = 0; i < frames.size(); ++i) {
    const Rooted info(thread, buffer.array()->at(start + i));
    library::liveFrameLocals.set(
        info, newArrayFrom(thread, library::object, values[i].locals, elementFor));
    library::liveFrameOperands.set(
        info, newArrayFrom(thread, library::object, values[i].operands, elementFor));
    library::liveFrameMonitors.set(info, newArrayOf(thread, library::object, values[i].monitors));
    library::liveFrameMode.set(info, frames[i].tier() == Tier::kInterpreter
                                         ? library::kInterpretedMode
                                         : library::kCompiledMode);
  }
}

}  // namespace breve::runtime
