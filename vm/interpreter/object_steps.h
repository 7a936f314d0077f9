// Steps for fields, arrays, allocation, type checks and monitors.
#pragma once

#include "vm/classes/resolution.h"
#include "vm/concurrency/monitor.h"
#include "vm/execution/instructions.h"
#include "vm/interpreter/cursor.h"
#include "vm/methods/quick_opcodes.h"

namespace breve::interpreter {

template <int kPosition>
using StorageAt =
    std::tuple_element_t<kPosition,
                         std::tuple<uint8_t, int8_t, uint16_t, int16_t, int32_t, int64_t, Object*>>;

// Floats and doubles move as their bits.
template <int kPosition>
using ElementAt = std::tuple_element_t<
    kPosition, std::tuple<int32_t, int64_t, int32_t, int64_t, Object*, int8_t, uint16_t, int16_t>>;

// Quickening writes the operand before the opcode, so the operand must be read after the opcode.
inline uint16_t quickOperand(const Cursor& at) {
  std::atomic_thread_fence(std::memory_order_acquire);
  return at.operand();
}

template <typename T>
Next getField(Cursor& at) {
  auto* object = at.peek<Object*>();
  if (object == nullptr) return Next::kSlowPath;
  --at.top;
  at.push(object->get<T>(quickOperand(at)));
  return at.advance(3);
}

template <typename T>
Next putField(Cursor& at) {
  auto* object = at.peek<Object*>(kSlotsOf<T> + 1);
  if (object == nullptr) return Next::kSlowPath;
  auto value = at.pop<T>();
  if constexpr (std::is_same_v<T, uint8_t>) value &= 1;
  object->template set<T>(quickOperand(at), value);
  --at.top;
  return at.advance(3);
}

template <typename T>
Next accessStatic(Cursor& at, bool stores) {
  const Field& field = *resolvedEntry<Field>(at.source(), PoolIndex{quickOperand(at)});
  Object* mirror = field.holder->mirror;
  if (stores) {
    mirror->set<T>(field.offset, at.pop<T>());
  } else {
    at.push(mirror->get<T>(field.offset));
  }
  return at.advance(3);
}

// The address of an array element. The array is `depth` slots below the top, with the index above
// it. Null if the array is null or the index is out of bounds.
template <typename T>
void* elementPlace(const Cursor& at, int depth) {
  auto* array = at.peek<Array*>(depth);
  const auto index = at.peek<uint32_t>(depth - 1);
  if (array == nullptr || index >= static_cast<uint32_t>(array->length)) return nullptr;
  using Stored = std::conditional_t<std::is_pointer_v<T>, Reference, T>;
  return array->elements<Stored>().data() + index;
}

template <typename T>
Next loadElement(Cursor& at) {
  const void* place = elementPlace<T>(at, 2);
  if (place == nullptr) return Next::kSlowPath;
  at.top -= 2;
  at.push(loadAt<T>(place));
  return at.advance(1);
}

template <typename T>
Next storeElement(Cursor& at) {
  constexpr int kDepth = kSlotsOf<T> + 2;
  void* place = elementPlace<T>(at, kDepth);
  if (place == nullptr) return Next::kSlowPath;
  auto value = at.peek<T>();
  const Class& component = *at.peek<Array*>(kDepth)->type->component;
  if constexpr (std::is_pointer_v<T>) {
    if (value != nullptr && !value->type->isSubtypeOf(component)) return Next::kSlowPath;
  } else if constexpr (sizeof(T) == 1) {
    if (component.basicType == BasicType::kBoolean) value &= 1;
  }
  storeAt<T>(place, value);
  at.top -= kDepth;
  return at.advance(1);
}

inline Next arrayLength(Cursor& at) {
  if (at.peek<Array*>() == nullptr) return Next::kSlowPath;
  at.push(at.pop<Array*>()->length);
  return at.advance(1);
}

inline Next allocate(Cursor& at) {
  auto* type = resolvedEntry<Class>(at.source(), PoolIndex{at.operand()});
  if (type == nullptr || !isReadyToInstantiate(*type)) return Next::kSlowPath;
  std::byte* start = at.thread->allocationTop;
  if (at.thread->allocationEnd - start < type->instanceSize) return Next::kSlowPath;
  at.thread->allocationTop = start + type->instanceSize;
  auto* object = reinterpret_cast<Object*>(start);
  object->type = type;
  std::atomic_thread_fence(std::memory_order_release);
  at.push(object);
  return at.advance(3);
}

inline Next checkType(Cursor& at, bool casts) {
  auto* object = at.peek<Object*>();
  bool matches = casts;
  if (object != nullptr) {
    const auto* type = resolvedEntry<Class>(at.source(), PoolIndex{at.operand()});
    if (type == nullptr) return Next::kSlowPath;
    matches = object->type->isSubtypeOf(*type);
  }
  if (casts && !matches) return Next::kSlowPath;
  if (!casts) at.top[-1] = Slot::of(matches);
  return at.advance(3);
}

inline Next useMonitor(Cursor& at, bool (*attempt)(ThreadState&, Object*)) {
  auto* object = at.peek<Object*>();
  if (object == nullptr || !attempt(*at.thread, object)) return Next::kSlowPath;
  --at.top;
  return at.advance(1);
}

}  // namespace breve::interpreter
