#include "vm/objects/boxes.h"

#include <algorithm>

#include "vm/base/no_safepoint.h"
#include "vm/library/core_names.h"

namespace breve {
namespace {

constexpr size_t kFirstPrimitive = static_cast<size_t>(BasicType::kBoolean);

std::memory_order orderFor(bool isVolatile) {
  return isVolatile ? std::memory_order_seq_cst : std::memory_order_relaxed;
}

// A type widens only to types of a higher rank. Zero for a type that takes no part in widening.
int wideningRank(BasicType type) {
  switch (type) {
    case BasicType::kByte: return 1;
    case BasicType::kShort:
    case BasicType::kChar: return 2;
    case BasicType::kInt: return 3;
    case BasicType::kLong: return 4;
    case BasicType::kFloat: return 5;
    case BasicType::kDouble: return 6;
    default: return 0;
  }
}

}  // namespace

const LibraryClass& boxClassOf(BasicType primitive) {
  return library::boxes[static_cast<size_t>(primitive) - kFirstPrimitive];
}

Object* box(Thread& thread, BasicType type, Slot value) {
  if (type == BasicType::kReference) return value.as<Object*>();
  if (type == BasicType::kVoid) return nullptr;
  Object* object = boxClassOf(type).allocate(thread);
  storeValue(object->addressOf(kBoxedValueOffset), type, value);
  std::atomic_thread_fence(std::memory_order_release);  // the field is final (JLS 17.5)
  return object;
}

BasicType boxedType(Object* object) {
  const NoSafepoint noSafepoint;
  return object == nullptr ? BasicType::kReference : typeBoxedBy(*object->type);
}

BasicType typeBoxedBy(const Class& type) {
  const NoSafepoint noSafepoint;
  for (size_t i = 0; i < library::boxes.size(); ++i) {
    // By name first, since asking for a class that is not loaded takes a lock.
    if (type.name == library::boxes[i].name() && &type == library::boxes[i].ifLoaded()) {
      return static_cast<BasicType>(kFirstPrimitive + i);
    }
  }
  return BasicType::kReference;
}

Slot unbox(Object* box) { return loadValue(box->addressOf(kBoxedValueOffset), boxedType(box)); }

const Field* sharedBoxesField(BasicType type) {
  const LibraryClass& holder = type == BasicType::kChar    ? library::characterCache
                               : type == BasicType::kShort ? library::shortCache
                               : type == BasicType::kInt   ? library::integerCache
                                                           : library::longCache;
  const Class* loaded = holder.ifLoaded();
  return loaded == nullptr
             ? nullptr
             : &*std::ranges::find(loaded->fields, library::kBoxCacheName, &Field::name);
}

Object* sharedOrSame(Object* box) {
  const BasicType type = boxedType(box);
  const Field& field = *sharedBoxesField(type);
  Array* shared = field.holder->mirror->get<Object*>(field.offset)->asArray();
  const int64_t value =
      type == BasicType::kLong ? unbox(box).as<int64_t>() : unbox(box).as<int32_t>();
  const uint64_t index = static_cast<uint64_t>(value) - lowestSharedBox(type);
  return index < static_cast<uint64_t>(shared->length) ? shared->at(index) : box;
}

std::optional<Slot> widen(Slot value, BasicType from, BasicType to) {
  if (from == to) return value;
  if (wideningRank(from) == 0 || wideningRank(from) >= wideningRank(to) || to == BasicType::kChar)
    return std::nullopt;
  if (from == BasicType::kFloat) return Slot::of<double>(value.as<float>());
  const int64_t integer = from == BasicType::kLong ? value.as<int64_t>() : value.as<int32_t>();
  switch (to) {
    case BasicType::kLong: return Slot::of(integer);
    case BasicType::kFloat: return Slot::of(static_cast<float>(integer));
    case BasicType::kDouble: return Slot::of(static_cast<double>(integer));
    default: return value;
  }
}

Slot loadValue(const void* place, BasicType type, bool isVolatile) {
  const std::memory_order order = orderFor(isVolatile);
  switch (type) {
    case BasicType::kBoolean: return Slot::of(loadAt<uint8_t>(place, order));
    case BasicType::kByte: return Slot::of(loadAt<int8_t>(place, order));
    case BasicType::kChar: return Slot::of(loadAt<uint16_t>(place, order));
    case BasicType::kShort: return Slot::of(loadAt<int16_t>(place, order));
    case BasicType::kInt:
    case BasicType::kFloat: return Slot::of(loadAt<int32_t>(place, order));
    case BasicType::kLong:
    case BasicType::kDouble: return Slot::of(loadAt<int64_t>(place, order));
    case BasicType::kReference: return Slot::of(loadAt<Object*>(place, order));
    case BasicType::kVoid: break;
  }
  return {};
}

void storeValue(void* place, BasicType type, Slot value, bool isVolatile) {
  const std::memory_order order = orderFor(isVolatile);
  switch (type) {
    case BasicType::kBoolean: storeAt<uint8_t>(place, value.as<uint8_t>() & 1, order); break;
    case BasicType::kByte: storeAt<int8_t>(place, value.as<int8_t>(), order); break;
    case BasicType::kChar:
    case BasicType::kShort: storeAt<int16_t>(place, value.as<int16_t>(), order); break;
    case BasicType::kInt:
    case BasicType::kFloat: storeAt<int32_t>(place, value.as<int32_t>(), order); break;
    case BasicType::kLong:
    case BasicType::kDouble: storeAt<int64_t>(place, value.as<int64_t>(), order); break;
    case BasicType::kReference: storeAt<Object*>(place, value.as<Object*>(), order); break;
    case BasicType::kVoid: break;
  }
}

}  // namespace breve
