// The natives of java.lang.reflect.Array.
#include <string>
#include <vector>

#include "runtime/binding/builtin.h"
#include "runtime/reflection/invocation.h"
#include "vm/classes/loader.h"
#include "vm/classfile/spelling.h"
#include "vm/heap/heap.h"
#include "vm/model/thread_events.h"
#include "vm/objects/boxes.h"

namespace breve::runtime {
namespace {

// The place is stale after a safepoint.
struct Element {
  void* place;
  const Class& type;
};

Array& checkedArray(Thread& thread, Handle object) {
  if (!object) throwNullPointer(thread);
  if (!object->type->isArray()) {
    raise(thread, library::illegalArgumentException, "Argument is not an array");
  }
  return *object.array();
}

Element elementOf(Thread& thread, Handle object, int32_t index) {
  Array& array = checkedArray(thread, object);
  if (index < 0 || index >= array.length) raise(thread, library::arrayIndexOutOfBoundsException);
  const uint32_t shift = array.type->elementShift;
  return {array.addressOf(kArrayBaseOffset + (static_cast<size_t>(index) << shift)),
          *array.type->component};
}

Element primitiveElementOf(Thread& thread, Handle object, int32_t index) {
  if (!checkedArray(thread, object).type->component->isPrimitive()) {
    raise(thread, library::illegalArgumentException, "Argument is not an array of primitive type");
  }
  return elementOf(thread, object, index);
}

int32_t getLength(Thread& thread, Handle array) { return checkedArray(thread, array).length; }

Object* get(Thread& thread, Handle array, int32_t index) {
  const auto [place, type] = elementOf(thread, array, index);
  return box(thread, type.basicType, loadValue(place, type.basicType));
}

void set(Thread& thread, Handle array, int32_t index, Handle value) {
  const auto [place, type] = elementOf(thread, array, index);
  if (type.isPrimitive()) {
    storeValue(place, type.basicType, unboxArgument(thread, value.get(), type.basicType));
  } else if (!value || value->type->isSubtypeOf(type)) {
    storeAt<Object*>(place, value.get());
  } else {
    raise(thread, library::illegalArgumentException, "array element type mismatch");
  }
}

template <typename T, BasicType kType>
T getPrimitive(Thread& thread, Handle array, int32_t index) {
  const auto [place, type] = primitiveElementOf(thread, array, index);
  return widenArgument(thread, loadValue(place, type.basicType), type.basicType, kType).as<T>();
}

template <typename T, BasicType kType>
void setPrimitive(Thread& thread, Handle array, int32_t index, T value) {
  const auto [place, type] = primitiveElementOf(thread, array, index);
  storeValue(place, type.basicType, widenArgument(thread, Slot::of(value), kType, type.basicType));
}

// The class with one more dimension than `component` for each length.
Class& arrayClassFor(Thread& thread, Class& component, std::span<const int32_t> lengths) {
  for (const int32_t length : lengths) {
    if (length < 0) raise(thread, library::negativeArraySizeException, std::to_string(length));
  }
  const size_t dimensions = component.name.find_first_not_of('[') + lengths.size();
  if (component.basicType == BasicType::kVoid || lengths.empty() ||
      dimensions > kMostArrayDimensions) {
    raise(thread, library::illegalArgumentException);
  }
  Class* type = &component;
  for (size_t i = 0; i < lengths.size(); ++i) type = &arrayClassOf(thread, *type);
  return *type;
}

Array* newArrayOf(Thread& thread, Class& component, int32_t length) {
  return announceAllocation(
      thread, newArray(thread, arrayClassFor(thread, component, {&length, 1}), length));
}

Array* newMultiArrayOf(Thread& thread, Class& component, Handle dimensions) {
  const std::span<int32_t> given = checkedArray(thread, dimensions).elements<int32_t>();
  const std::vector<int32_t> lengths(given.begin(), given.end());
  return announceAllocation(
      thread, newMultiArray(thread, arrayClassFor(thread, component, lengths), lengths));
}

const Builtins arrayBuiltins{"java/lang/reflect/Array",
                             {
                                 builtin<newArrayOf>("newArray"),
                                 builtin<newMultiArrayOf>("multiNewArray"),
                                 builtin<getLength>("getLength"),
                                 builtin<get>("get"),
                                 builtin<getPrimitive<bool, BasicType::kBoolean>>("getBoolean"),
                                 builtin<getPrimitive<int8_t, BasicType::kByte>>("getByte"),
                                 builtin<getPrimitive<uint16_t, BasicType::kChar>>("getChar"),
                                 builtin<getPrimitive<int16_t, BasicType::kShort>>("getShort"),
                                 builtin<getPrimitive<int32_t, BasicType::kInt>>("getInt"),
                                 builtin<getPrimitive<int64_t, BasicType::kLong>>("getLong"),
                                 builtin<getPrimitive<float, BasicType::kFloat>>("getFloat"),
                                 builtin<getPrimitive<double, BasicType::kDouble>>("getDouble"),
                                 builtin<set>("set"),
                                 builtin<setPrimitive<bool, BasicType::kBoolean>>("setBoolean"),
                                 builtin<setPrimitive<int8_t, BasicType::kByte>>("setByte"),
                                 builtin<setPrimitive<uint16_t, BasicType::kChar>>("setChar"),
                                 builtin<setPrimitive<int16_t, BasicType::kShort>>("setShort"),
                                 builtin<setPrimitive<int32_t, BasicType::kInt>>("setInt"),
                                 builtin<setPrimitive<int64_t, BasicType::kLong>>("setLong"),
                                 builtin<setPrimitive<float, BasicType::kFloat>>("setFloat"),
                                 builtin<setPrimitive<double, BasicType::kDouble>>("setDouble"),
                             }};

}  // namespace
}  // namespace breve::runtime
