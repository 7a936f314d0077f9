#include <algorithm>
#include <utility>

#include "vm/heap/allocation_samples.h"
#include "vm/heap/collector.h"
#include "vm/heap/element_copy.h"
#include "vm/heap/heap.h"
#include "vm/heap/upcalls.h"
#include "vm/model/thread_events.h"
#include "vm/threads/thread.h"

namespace breve {
namespace {

// A thread-local allocation buffer (TLAB) is zeroed just before it is used, and the largest still
// fits the first-level cache. A thread's first TLAB after a collection is small, so that idle
// threads do not use eden up.
constexpr size_t kFirstBuffer = 1 * kKiB;
constexpr size_t kLargestBuffer = 32 * kKiB;
// A larger object that does not fit is allocated outside the TLAB, whose rest is then not wasted.
constexpr size_t kLargestBufferedObject = kLargestBuffer / 8;
// From this size on, copying an array in collections costs more than giving it pages of its own.
constexpr size_t kLargeArray = 256 * kKiB;
// HotSpot's limit, which the library's growth policies assume.
constexpr int32_t kMaxArrayLength = INT32_MAX - 2;

thread_local size_t bufferSize = 0;

std::byte* allocateInNewBuffer(Thread& thread, size_t size) {
  bufferSize =
      thread.allocationEnd == nullptr ? kFirstBuffer : std::min(2 * bufferSize, kLargestBuffer);
  // A buffer ends where a sample is due, so that the object which crosses that point comes here.
  const size_t most = isWanted<AllocationSampled>()
                          ? std::min(bufferSize, bytesBeforeSample(thread, size))
                          : bufferSize;
  const std::span<std::byte> buffer =
      collector().allocate(thread, {Placement::kEden, size, std::max(size, most)});
  if (buffer.data() != thread.allocationEnd) {
    thread.retireAllocationBuffer();
    thread.allocationTop = buffer.data();
  }
  thread.claimedBytes += buffer.size();
  thread.allocationEnd = buffer.data() + buffer.size();
  return std::exchange(thread.allocationTop, thread.allocationTop + size);
}

[[gnu::noinline]] std::byte* allocateSlowly(Thread& thread, const Class& type, size_t size) {
  // The class must outlast a collection although it may have no instance yet.
  const Rooted mirror(thread, type.mirror);
  if (size <= kLargestBufferedObject && !settings.stressGc)
    return allocateInNewBuffer(thread, size);
  Placement placement = Placement::kEden;
  if (size >= kLargeArray) {
    if (type.shape == Shape::kPrimitiveArray) placement = Placement::kLargePrimitives;
    if (type.shape == Shape::kReferenceArray) placement = Placement::kLargeReferences;
  }
  std::byte* memory = collector().allocate(thread, {placement, size}).data();
  thread.claimedBytes += size;
  return memory;
}

// `initialize` makes an object of the memory.
template <typename Initialize>
[[gnu::always_inline]] inline Object* allocate(Thread& thread, const Class& type, size_t size,
                                               Initialize initialize) {
  thread.assertMayReachSafepoint();
  std::byte* top = thread.allocationTop;
  if (size > static_cast<size_t>(thread.allocationEnd - top)) [[unlikely]] {
    Object* object = initialize(allocateSlowly(thread, type, size));
    return isWanted<AllocationSampled>() ? sampleIfDue(thread, object) : object;
  }
  thread.allocationTop = top + size;
  return initialize(top);
}

// The fence lets no thread see a reference to the object before it can see the header.
Object* withHeader(std::byte* memory, Class& type) {
  auto* object = reinterpret_cast<Object*>(memory);
  object->type = &type;
  std::atomic_thread_fence(std::memory_order_release);
  return object;
}

Array* withHeader(std::byte* memory, Class& arrayType, int32_t length) {
  reinterpret_cast<Array*>(memory)->length = length;
  return withHeader(memory, arrayType)->asArray();
}

size_t checkedArraySize(Thread& thread, const Class& arrayType, int32_t length) {
  if (length < 0 || length > kMaxArrayLength) throwBadArrayLength(thread, length);
  return arraySize(arrayType, length);
}

Array* newNestedArrays(Thread& thread, Class& arrayType, std::span<const int32_t> lengths) {
  const Rooted outer(thread, newArray(thread, arrayType, lengths[0]));
  for (int32_t i = 0; lengths.size() > 1 && i < lengths[0]; ++i) {
    Array* inner = newNestedArrays(thread, *arrayType.component, lengths.subspan(1));
    outer.array()->put(i, inner);
  }
  return outer.array();
}

}  // namespace

Object* newInstance(Thread& thread, Class& type) {
  return allocate(thread, type, type.instanceSize,
                  [&](std::byte* memory) { return withHeader(memory, type); });
}

Array* newArray(Thread& thread, Class& arrayType, int32_t length) {
  const size_t size = checkedArraySize(thread, arrayType, length);
  const auto initialize = [&](std::byte* memory) { return withHeader(memory, arrayType, length); };
  return allocate(thread, arrayType, size, initialize)->asArray();
}

Array* newArray(Thread& thread, BasicType primitive, int32_t length) {
  return newArray(thread, primitiveArrayClass(primitive), length);
}

Array* newMultiArray(Thread& thread, Class& arrayType, std::span<const int32_t> lengths) {
  for (const int32_t length : lengths) {
    if (length < 0) throwBadArrayLength(thread, length);
  }
  return newNestedArrays(thread, arrayType, lengths);
}

Object* newMirror(Thread& thread, Class& type, const Class& mirrored) {
  collector().collectIfMetadataGrew(thread);
  const size_t size = std::max(mirrored.mirrorSize, type.instanceSize);
  Object* mirror =
      withHeader(collector().allocate(thread, {Placement::kPinned, size}).data(), type);
  staticReferencesOf(mirror) = mirrored.staticReferences;
  return mirror;
}

Array* newPinnedArray(Thread& thread, Class& arrayType, int32_t length) {
  const size_t size = checkedArraySize(thread, arrayType, length);
  return withHeader(collector().allocate(thread, {Placement::kPinned, size}).data(), arrayType,
                    length);
}

Object* copyObject(Thread& thread, Handle original) {
  Class& type = *original->type;
  const size_t size = objectSize(original.get(), type);
  Object* copy = allocate(thread, type, size, [&](std::byte* memory) {
    copyWholeElements(memory + sizeof(Object),
                      static_cast<std::byte*>(original->addressOf(sizeof(Object))),
                      size - sizeof(Object));
    return withHeader(memory, type);
  });
  if (size >= kLargeArray && type.shape == Shape::kReferenceArray) {
    dirtyCards(copy->asArray()->elements<Reference>());
  }
  return copy;
}

bool isYoung(const Object* object) { return collector().isYoung(object); }

size_t sizeOf(Object* object) {
  const Class& type = *object->type;
  if (type.shape != Shape::kMirror) return objectSize(object, type);
  return std::max(classOfMirror(object).mirrorSize, type.instanceSize);
}

}  // namespace breve
