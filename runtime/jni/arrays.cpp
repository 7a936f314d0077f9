// JNI: arrays and direct buffers. Get...ArrayElements copies; a critical section does not.
#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "runtime/jni/function_table.h"
#include "vm/classes/loader.h"
#include "vm/heap/heap.h"
#include "vm/library/jni_names.h"

namespace breve::runtime {
namespace {

Array* arrayOf(Thread& thread, Handle array) { return nonNull(thread, array)->asArray(); }

jsize arrayLength(Thread& thread, Handle array) { return arrayOf(thread, array)->length; }

// Going on would make references of numbers, or write beyond the array.
[[noreturn]] void throwWrongElements(Thread& thread, Handle array) {
  raise(thread, library::illegalArgumentException,
        fmt::format("this JNI function does not apply to a {}", array->type->externalName()));
}

void checkReferenceElement(Thread& thread, Handle array, jsize index) {
  const jsize length = arrayLength(thread, array);
  if (!array->type->isArray() || array->type->component->isPrimitive())
    throwWrongElements(thread, array);
  if (index < 0 || index >= length) raise(thread, newIndexOutOfBounds(thread, index, length));
}

Array* newObjectArray(Thread& thread, jsize length, Class& element, Handle initial) {
  Array* array = newArray(thread, arrayClassOf(thread, element), length);
  if (initial) {
    for (jsize i = 0; i < length; ++i) array->put(i, initial.get());
  }
  return array;
}

Object* getElement(Thread& thread, Handle array, jsize index) {
  checkReferenceElement(thread, array, index);
  return array.array()->at(index);
}

void setElement(Thread& thread, Handle array, jsize index, Handle value) {
  checkReferenceElement(thread, array, index);
  const Class& component = *array->type->component;
  if (value && !value->type->isSubtypeOf(component)) {
    raise(thread, library::arrayStoreException,
          fmt::format("type mismatch: can not store {} to {}[{}]", value->type->externalName(),
                      component.externalName(), index));
  }
  array.array()->put(index, value.get());
}

template <BasicType kType>
Array* newPrimitiveArray(Thread& thread, jsize length) {
  return newArray(thread, kType, length);
}

template <typename T>
std::span<T> regionOf(Thread& thread, Handle array, jsize start, jsize count) {
  const jsize length = arrayLength(thread, array);
  // HotSpot lets a function for other primitives pass, which is harmless unless those are wider.
  const Class& type = *array->type;
  if (!type.isArray() || !type.component->isPrimitive() ||
      sizeof(T) > size_t{1} << type.elementShift) {
    throwWrongElements(thread, array);
  }
  if (count < 0) {
    raise(thread, library::arrayIndexOutOfBoundsException,
          fmt::format("Length {} is negative", count));
  }
  if (start < 0 || start > length - count) {
    raise(thread, library::arrayIndexOutOfBoundsException,
          fmt::format("Array region {}..{} out of bounds for length {}", start,
                      int64_t{start} + count, length));
  }
  return array.array()->elements<T>().subspan(start, count);
}

template <typename T>
void getRegion(Thread& thread, Handle array, jsize start, jsize count, T* buffer) {
  std::ranges::copy(regionOf<T>(thread, array, start, count), buffer);
}

template <typename T>
void setRegion(Thread& thread, Handle array, jsize start, jsize count, const T* buffer) {
  std::copy_n(buffer, count, regionOf<T>(thread, array, start, count).data());
}

template <typename T>
T* getElements(Thread& thread, Handle array, jboolean* isCopy) {
  const std::span elements = regionOf<T>(thread, array, 0, arrayLength(thread, array));
  T* copy = new T[elements.size()];
  std::ranges::copy(elements, copy);
  if (isCopy != nullptr) *isCopy = JNI_TRUE;
  return copy;
}

template <typename T>
void releaseElements(Thread& thread, Handle array, T* copy, jint mode) {
  if (mode != JNI_ABORT) setRegion<T>(thread, array, 0, arrayLength(thread, array), copy);
  if (mode != JNI_COMMIT) delete[] copy;
}

void* beginCritical(Thread& thread, Handle array, jboolean* isCopy) {
  nonNull(thread, array);
  enterCritical(thread, array);
  if (isCopy != nullptr) *isCopy = JNI_FALSE;
  return array->addressOf(kArrayBaseOffset);
}

void endCritical(Thread& thread, Handle array, void* /*elements*/, jint /*mode*/) {
  leaveCritical(thread, array);
}

Object* newDirectBuffer(Thread& thread, void* address, jlong capacity) {
  if (capacity < 0 || capacity > std::numeric_limits<int32_t>::max()) {
    raise(thread, library::illegalArgumentException,
          fmt::format("A buffer cannot have a capacity of {}", capacity));
  }
  return library::newDirectByteBuffer(thread, address, static_cast<int32_t>(capacity));
}

void* directBufferAddress(Thread& /*thread*/, Handle buffer) {
  if (!library::directBuffer.isInstance(buffer.get())) return nullptr;
  return reinterpret_cast<void*>(library::bufferAddress.get(buffer));
}

jlong directBufferCapacity(Thread& /*thread*/, Handle buffer) {
  return library::directBuffer.isInstance(buffer.get()) ? library::bufferCapacity.get(buffer) : -1;
}

template <typename T, typename NativeArray>
void exposeElements(T* (*&get)(JNIEnv*, NativeArray, jboolean*), auto& release, auto& readRegion,
                    auto& writeRegion) {
  expose<getElements<T>>(get);
  expose<releaseElements<T>>(release);
  expose<getRegion<T>>(readRegion);
  expose<setRegion<T>>(writeRegion);
}

}  // namespace

void addArrayFunctions(FunctionTable& table) {
#define BREVE_ARRAY(Type)                                                            \
  exposeAllocator<newPrimitiveArray<BasicType::k##Type>>(table.New##Type##Array);    \
  exposeElements(table.Get##Type##ArrayElements, table.Release##Type##ArrayElements, \
                 table.Get##Type##ArrayRegion, table.Set##Type##ArrayRegion);
  BREVE_JNI_PRIMITIVES(BREVE_ARRAY)
#undef BREVE_ARRAY
  expose<arrayLength>(table.GetArrayLength);
  exposeAllocator<newObjectArray>(table.NewObjectArray);
  expose<getElement>(table.GetObjectArrayElement);
  expose<setElement>(table.SetObjectArrayElement);
  expose<beginCritical>(table.GetPrimitiveArrayCritical);
  expose<endCritical>(table.ReleasePrimitiveArrayCritical);
  expose<newDirectBuffer>(table.NewDirectByteBuffer);
  expose<directBufferAddress>(table.GetDirectBufferAddress);
  expose<directBufferCapacity>(table.GetDirectBufferCapacity);
}

}  // namespace breve::runtime
