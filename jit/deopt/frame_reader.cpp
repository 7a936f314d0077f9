#include "jit/deopt/frame_reader.h"

#include <algorithm>

#include "jit/code/varints.h"
#include "vm/concurrency/monitor.h"
#include "vm/heap/global_roots.h"
#include "vm/heap/heap.h"
#include "vm/objects/boxes.h"

namespace breve::jit {
namespace {

ValueTag tagOf(uint64_t value) {
  return static_cast<ValueTag>(value & ((1U << kValueTagBits) - 1));
}

// An array of booleans stands for a mask, whose lanes may be wider.
void storeLanes(Array& array, BasicType lane, const uint8_t* lanes) {
  auto* elements = static_cast<uint8_t*>(array.addressOf(kArrayBaseOffset));
  const auto length = static_cast<size_t>(array.length);
  if (array.type->component->basicType != BasicType::kBoolean) {
    std::copy_n(lanes, length << sizeShift(lane), elements);
    return;
  }
  for (size_t i = 0; i < length; ++i) elements[i] = lanes[i << sizeShift(lane)] & 1;
}

}  // namespace

FrameReader::FrameReader(const CompiledFrame& frame)
    : frame_(frame),
      cursor_(&frame.code.optimized->states[frame.point().state]),
      compressed_(next()),
      start_(cursor_) {}

RestoredObjects::~RestoredObjects() { std::ranges::for_each(objects_, freeGlobalRoot); }

void RestoredObjects::enterMonitors(Thread& thread) const {
  for (const size_t index : locks_) enterMonitor(thread, objects_[index]);
}

uint64_t FrameReader::next() { return takeVarint(cursor_); }

uint64_t& FrameReader::placeOf(uint64_t value) const {
  const auto index = static_cast<uint32_t>(value >> kValueTagBits);
  if (tagOf(value) == ValueTag::kRegister)
    return savedRegister(frame_.callee, static_cast<Register>(index));
  return reinterpret_cast<uint64_t*>(frame_.callee->caller)[offsetOfSlot(index) / 8];
}

Slot FrameReader::nextValue() {
  const uint64_t value = next();
  const uint64_t payload = value >> kValueTagBits;
  switch (tagOf(value)) {
    case ValueTag::kDead: {
      if (payload != kSum) return {};
      const auto addend = static_cast<uint32_t>(unfoldSign(next()));
      return {static_cast<uint32_t>(nextValue().bits) + addend};
    }
    case ValueTag::kRegister:
    case ValueTag::kSlot: return {placeOf(value)};
    case ValueTag::kVector: return {reinterpret_cast<uint64_t>(&placeOf(value))};
    case ValueTag::kConstant: return Slot::of(unfoldSign(next()));
    case ValueTag::kReferenceAt:
      return Slot::of(loadAt<Object*>(frame_.code.optimized->addresses[payload]));
    case ValueTag::kMirror: return {nearAddress(frame_.code.optimized->addresses[payload])};
    case ValueTag::kRemovedObject:
      return payload < objects_.size() ? Slot::of(objects_[payload].get()) : Slot{};
  }
}

void FrameReader::expandReferences() const {
  for (const Register reg : compressed_) {
    uint64_t& bits = savedRegister(frame_.callee, reg);
    bits = Slot::of(expand(static_cast<Reference>(bits))).bits;
  }
}

void FrameReader::visitRoots(RootVisitor visit) {
  cursor_ = start_;
  for (uint64_t count = next(); count != 0; --count)
    visit(reinterpret_cast<Object*&>(placeOf(next())));
}

// Returns their number.
size_t FrameReader::skipToObjects() {
  cursor_ = start_;
  for (uint64_t count = next(); count != 0; --count) next();
  return next();
}

// Without `filled`, only passes over them. Returns the value of kExistingObject, if there is one.
std::optional<Object*> FrameReader::readMembers(size_t object, RestoredObjects* filled) {
  std::optional<Object*> existing;
  for (uint64_t count = next(); count != 0; --count) {
    const uint64_t offset = next();
    const auto type = static_cast<BasicType>(next());
    const uint8_t* ahead = cursor_;
    const bool isVector = tagOf(takeVarint(ahead)) == ValueTag::kVector;
    const Slot value = nextValue();
    if (offset == kExistingObject) existing = value.as<Object*>();
    if (filled == nullptr || existing) continue;
    if (isVector) {
      storeLanes(*objects_[object]->asArray(), type, reinterpret_cast<const uint8_t*>(value.bits));
    } else {
      storeValue(objects_[object]->addressOf(offset), type, value);
    }
  }
  for (auto entries = nextValue().as<int32_t>(); filled != nullptr && entries > 0; --entries)
    filled->locks_.push_back(object);
  return existing;
}

RestoredObjects FrameReader::restoreObjects(Thread& thread) {
  const size_t count = skipToObjects();
  RestoredObjects restored;
  std::vector<Handle>& made = restored.objects_;
  made.reserve(count);
  std::vector<bool> isComplete;
  // The program has made these already, so it has no handler that expects them to fail.
  const ReserveAccess reserve;
  for (size_t i = 0; i < count; ++i) {
    Class& type =
        *static_cast<Class*>(const_cast<void*>(frame_.code.optimized->addresses[next()].get()));
    const auto length = static_cast<int32_t>(next());
    made.push_back(
        newGlobalRoot(type.isArray() ? newArray(thread, type, length) : newInstance(thread, type)));
    isComplete.push_back(!type.isArray() && length == kFromValueOf);
  }
  show(restored);
  // Other objects may hold a box that turns out to be shared, or an object that exists.
  const uint8_t* members = cursor_;
  for (size_t i = 0; i < count; ++i) {
    const bool isBox = isComplete[i];
    const std::optional<Object*> existing = readMembers(i, isBox ? &restored : nullptr);
    const bool exists = existing && *existing != objects_[i]->type->mirror;
    if (!exists && !isBox) continue;
    Object* object = exists ? *existing : sharedOrSame(objects_[i].get());
    freeGlobalRoot(std::exchange(made[i], newGlobalRoot(object)));
    isComplete[i] = true;
  }
  cursor_ = members;
  for (size_t i = 0; i < count; ++i) readMembers(i, isComplete[i] ? nullptr : &restored);
  std::atomic_thread_fence(std::memory_order_release);  // as their constructors' ends would have
  objects_ = {};
  return restored;
}

bool FrameReader::forEachFrame(FrameSlotsVisitor visit) {
  const size_t count = skipToObjects();
  for (size_t i = 0; i < 2 * count; ++i) next();
  for (size_t i = 0; i < count; ++i) readMembers(i, nullptr);
  std::vector<Slot> slots;
  return frame_.forEachScope([&](Method& method, uint32_t bci) {
    slots.resize(next());
    for (Slot& slot : slots) slot = nextValue();
    return visit(method, bci, slots);
  });
}

std::vector<FrameImage> FrameReader::images() {
  std::vector<FrameImage> images;
  forEachFrame([&](Method& method, uint32_t bci, std::span<const Slot> slots) {
    const bool awaitsResult = !images.empty() || frame_.point().awaitsResult;
    images.push_back({&method, bci, awaitsResult, {slots.begin(), slots.end()}});
    return true;
  });
  std::ranges::reverse(images);
  return images;
}

}  // namespace breve::jit
