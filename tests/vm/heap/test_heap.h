// A heap of classes made by hand, with no VM around it.
#pragma once

#include <set>

#include "vm/heap/old_cycle.h"

namespace breve {

// Where an instance holds a number.
inline constexpr uint32_t kValueOffset = 8;
inline constexpr ReferenceFields kFields{
    .referent = 12, .next = 16, .discovered = 20, .timestamp = 24};
inline constexpr std::array kNodeRuns{ReferenceRun{12, 2}, ReferenceRun{28, 1}};
inline constexpr std::array kReferenceRuns{ReferenceRun{16, 2}};
inline constexpr uint32_t kInstanceSize = 32;
inline constexpr size_t kLarge = 64 * kKiB;

inline Class& newClass(Shape shape, std::span<const ReferenceRun> runs = {},
                       uint8_t elementShift = 0) {
  static auto* next = reinterpret_cast<Class*>(reserveBelow(kNearLimit, kMiB).data());
  Class& type = *new (next++) Class;
  type.shape = shape;
  type.references = runs;
  type.instanceSize = kInstanceSize;
  type.elementShift = elementShift;
  return type;
}

class TestHeap : public Mutators {
 public:
  void visitRoots(RootVisitor visit) override {
    for (Object*& root : roots) visit(root);
    for (Object*& array : pinnedArrays) visit(array);
  }
  void visitRecentRoots(FunctionRef<bool(Object*&)> visit, bool /*marks*/) override {
    visitRoots([&](Object*& root) { visit(root); });
  }
  bool markIdleFrames(RootVisitor /*visit*/, TimeIsUp /*timeIsUp*/) override { return true; }
  void forgetMarkedFrames() override {}
  void forEachPinnedArray(FunctionRef<void(Object*)> visit) override {
    for (Object* array : pinnedArrays) visit(array);
  }
  void unloadClasses(FunctionRef<bool(Object*)> isLive) override {
    std::erase_if(loaded, [&](Object* mirror) { return !isLive(mirror); });
  }

  void withStaffing(FunctionRef<void(const Staffing&)> body) {
    body({crew, [this] { return workers; }, [this] { return workers > 1; }});
  }
  void collectWith(FunctionRef<void(Collection&)> body) {
    const HeldRank<LockRank::kStoppedWorld> stopped;  // no other thread uses the heap
    withStaffing([&](const Staffing& staffing) {
      Collection collection{spaces,  *this, strong, weak, pending, {kFields, softDeadline},
                            staffing};
      verifyHeap(collection);
      body(collection);
      verifyHeap(collection);
    });
  }
  // False if it stopped in the cards.
  bool young(Tenuring tenuring = {2, kMiB}, TimeIsUp timeIsUpForCards = kNoTimeLimit) {
    bool isDone = false;
    collectWith([&](Collection& collection) {
      isDone = collectYoung(collection, tenuring, cycle.marker(), timeIsUpForCards).has_value();
    });
    return isDone;
  }
  void full() {
    cycle.abandon();
    collectWith(&collectFull);
  }

  void beginCycle() {
    collectWith([&](Collection& collection) { cycle.begin(collection); });
  }
  void workOnCycle(TimeIsUp timeIsUp = kNoTimeLimit) {
    withStaffing([&](const Staffing& staffing) { cycle.work(staffing, timeIsUp); });
  }
  // Only right after a young collection.
  void tryToEndMarking(TimeIsUp timeIsUp = kNoTimeLimit) {
    collectWith([&](Collection& collection) { cycle.tryToEndMarking(collection, timeIsUp, true); });
  }
  void endCycle() {
    young({});
    if (cycle.marker() != nullptr) tryToEndMarking();
    workOnCycle();
  }
  void wholeCycle() {
    young({});
    beginCycle();
    workOnCycle();
    endCycle();
  }

  Object* instance(Class& type, int32_t value = 0) {
    Object* object = initialize(spaces.allocateInEden(kInstanceSize), type);
    object->set<int32_t>(kValueOffset, value);
    return object;
  }
  Object* reference(Shape shape, Object* referent) {
    Object* object = instance(newClass(shape, kReferenceRuns));
    object->set<Object*>(kFields.referent, referent);
    return object;
  }
  Object* mirror(uint32_t statics) {
    Object* object = initialize(spaces.pinned.allocate(kInstanceSize + statics * 4), mirrorClass);
    staticReferencesOf(object) = {kInstanceSize, statics};
    loaded.insert(object);
    return object;
  }
  Array* array(Class& type, int32_t length, bool pinned = false) {
    const size_t size = arraySize(type, length);
    Array* array = nullptr;
    if (pinned) {
      array = withClass(spaces.pinned.allocate(size), type)->asArray();
    } else if (size < kLarge) {
      array = initialize(spaces.allocateInEden(size), type)->asArray();
    } else {
      const auto memory = spaces.allocateLarge(size, type.shape == Shape::kReferenceArray);
      spaces.large.zero(memory);
      array = withClass(memory, type)->asArray();
    }
    array->length = length;
    return array;
  }

  std::vector<Object*> takePending() {
    std::vector<Object*> list;
    for (; pending != nullptr; pending = list.back()->get<Object*>(kFields.discovered)) {
      list.push_back(pending);
    }
    return list;
  }

  // Small, since under AddressSanitizer the heaps of all tests must fit in near memory together.
  Spaces spaces{
      {.pinned = 2 * kMiB, .tenured = 48 * kMiB, .eden = 10 * kMiB, .survivor = 2 * kMiB}};
  RootTable strong;
  RootTable weak;
  std::vector<Object*> roots;
  std::vector<Object*> pinnedArrays;
  OldCycle cycle{spaces, strong};
  Crew crew;
  size_t workers = 1;
  std::set<Object*> loaded;
  Object* pending = nullptr;
  int64_t softDeadline = 0;
  Class& node = newClass(Shape::kPlain, kNodeRuns);
  Class& mirrorClass = newClass(Shape::kMirror, kNodeRuns);
  Class& bytes = newClass(Shape::kPrimitiveArray);
  Class& objects = newClass(Shape::kReferenceArray, {}, 2);

 private:
  static Object* withClass(std::span<std::byte> memory, Class& type) {
    auto* object = reinterpret_cast<Object*>(memory.data());
    object->type = &type;
    return object;
  }
  static Object* initialize(std::span<std::byte> memory, Class& type) {
    std::ranges::fill(memory, std::byte{});
    return withClass(memory, type);
  }
};

}  // namespace breve
