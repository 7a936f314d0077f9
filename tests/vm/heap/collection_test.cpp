// The collectors over classes made by hand, compared with a model of the object graph.
#include "vm/heap/collection.h"

#include <gtest/gtest.h>

#include <map>
#include <random>
#include <set>

namespace breve {
namespace {

// Where an instance holds a number.
constexpr uint32_t kValueOffset = 8;
constexpr ReferenceFields kFields{.referent = 12, .next = 16, .discovered = 20, .timestamp = 24};
constexpr std::array kNodeRuns{ReferenceRun{12, 2}, ReferenceRun{28, 1}};
constexpr std::array kReferenceRuns{ReferenceRun{16, 2}};
constexpr uint32_t kInstanceSize = 32;
constexpr size_t kLarge = 64 * kKiB;

Class& newClass(Shape shape, std::span<const ReferenceRun> runs = {}, uint8_t elementShift = 0) {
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
  }
  void forEachPermanentMirror(FunctionRef<void(Object*)> visit) override {
    for (Object* mirror : permanent) visit(mirror);
  }
  void unloadClasses(FunctionRef<bool(Object*)> isLive) override {
    std::erase_if(loaded, [&](Object* mirror) { return !isLive(mirror); });
  }

  template <typename Body>
  void collectWith(Body body) {
    const HeldRank<LockRank::kStoppedWorld> stopped;  // no other thread uses the heap
    Collection collection{spaces, *this, strong, weak, {kFields, softDeadline, pending}};
    verifyHeap(collection);
    body(collection);
    verifyHeap(collection);
  }
  void young(Tenuring tenuring = {2, kMiB}) {
    collectWith([&](Collection& collection) { collectYoung(collection, tenuring); });
  }
  void full() { collectWith(collectFull); }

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
      {.pinned = 2 * kMiB, .tenured = 32 * kMiB, .eden = 10 * kMiB, .survivor = 2 * kMiB}};
  RootTable strong;
  RootTable weak;
  std::vector<Object*> roots;
  std::vector<Object*> permanent;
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

// Mutates a heap and a plain model of it in step. An object's identity is its hash.
class RandomGraph {
 public:
  explicit RandomGraph(uint32_t seed) : random_(seed) {
    heap_.spaces.poisons = seed % 2 == 0;
    heap_.roots.resize(24);
    rootIds_.resize(24);
  }

  void mutate() {
    const size_t root = below(rootIds_.size());
    const uint32_t choice = below(100);
    if (choice < 35) {
      setRoot(root, create());
    } else if (choice < 40) {
      setRoot(root, wander());
    } else if (choice < 42) {
      addGlobalRoot(choice == 40 ? heap_.strong : heap_.weak);
    } else if (choice < 43 && !globals_.empty()) {
      const auto victim = globals_.begin() + below(globals_.size());
      victim->table->remove(victim->handle);
      globals_.erase(victim);
    } else {
      link(wander(), choice < 75 ? create() : wander());
    }
  }

  void collectAndCompare() {
    const bool full = below(5) == 0;
    if (full) {
      heap_.full();
    } else {
      heap_.young({.age = below(4), .survivorCapacity = below(2) == 0 ? 2 * kKiB : kMiB});
    }
    seen_.clear();
    for (size_t i = 0; i < rootIds_.size(); ++i) compare(heap_.roots[i], rootIds_[i]);
    for (const Global& global : globals_) {
      if (global.table == &heap_.strong) compare(global.handle.get(), global.id);
    }
    for (const Global& global : globals_) {
      if (seen_.contains(global.id)) {
        EXPECT_EQ(global.handle.get(), seen_[global.id]);
      } else if (full) {
        EXPECT_FALSE(global.handle);
      } else if (global.handle) {
        EXPECT_EQ(idOf(global.handle.get()), global.id);
      }
    }
    if (full) EXPECT_EQ(heap_.spaces.used() - heap_.spaces.pinned.used(), unpinnedBytesSeen());
  }

 private:
  struct Model {
    std::vector<uint32_t> edges;  // zero for null
    uint32_t lockBits = 0;
    Object* fixedAddress = nullptr;
  };
  struct Global {
    RootTable* table;
    Handle handle;
    uint32_t id;
  };

  uint32_t below(size_t limit) { return random_() % limit; }
  static uint32_t idOf(Object* object) {
    return object == nullptr ? 0 : object->status >> Object::kHashShift;
  }
  static std::vector<Reference*> placesOf(Object* object) {
    std::vector<Reference*> places;
    forEachStrongPlace(object, *object->type, [&](Reference& place) { places.push_back(&place); });
    return places;
  }

  Object* allocateAny() {
    const uint32_t choice = below(200);
    const auto length = [&](size_t limit) { return static_cast<int32_t>(below(limit)); };
    if (choice == 0) return heap_.array(heap_.objects, kLarge / 4 + length(2000));
    if (choice < 4) return heap_.array(heap_.bytes, kLarge + length(3 * kLarge));
    if (choice < 8) return heap_.array(heap_.objects, length(choice == 4 ? 3000 : 100), true);
    if (choice < 14) return heap_.mirror(below(40));
    if (choice < 40) return heap_.array(heap_.bytes, length(1500));
    if (choice < 70) return heap_.array(heap_.objects, length(choice < 50 ? 400 : 5));
    return heap_.instance(heap_.node);
  }

  Object* create() {
    Object* object = allocateAny();
    const auto id = static_cast<uint32_t>(models_.size());
    models_.push_back({std::vector<uint32_t>(placesOf(object).size()), below(4),
                       heap_.spaces.canMove(object) ? nullptr : object});
    object->status = id << Object::kHashShift | models_.back().lockBits;
    if (object->type == &heap_.bytes) {
      const std::span<uint8_t> bytes = object->asArray()->elements<uint8_t>();
      EXPECT_EQ(std::ranges::count(bytes, 0), std::ssize(bytes));
      std::ranges::fill(bytes, id % 255 + 1);
    }
    return object;
  }

  // Large arrays are used sparsely, near their end.
  size_t anyEdge(uint32_t id) {
    const size_t count = models_[id].edges.size();
    return count - 1 - below(std::min<size_t>(count, 300));
  }
  static Reference* placeAt(Object* object, size_t edge) {
    if (object->type->shape != Shape::kReferenceArray) return placesOf(object)[edge];
    return &object->asArray()->elements<Reference>()[edge];
  }

  Object* wander() {
    Object* object = heap_.roots[below(rootIds_.size())];
    while (object != nullptr && !models_[idOf(object)].edges.empty() && below(8) != 0) {
      Object* next = expand(*placeAt(object, anyEdge(idOf(object))));
      if (next == nullptr) break;
      object = next;
    }
    return object;
  }

  void link(Object* from, Object* to) {
    if (from == nullptr || models_[idOf(from)].edges.empty()) return;
    const size_t edge = anyEdge(idOf(from));
    storeAt<Object*>(placeAt(from, edge), to);
    models_[idOf(from)].edges[edge] = idOf(to);
  }

  // What was there usually stays reachable, so the graph grows.
  void setRoot(size_t root, Object* object) {
    link(object, heap_.roots[root]);
    heap_.roots[root] = object;
    rootIds_[root] = idOf(object);
  }

  void addGlobalRoot(RootTable& table) {
    if (Object* object = wander()) globals_.push_back({&table, table.add(object), idOf(object)});
  }

  void compare(Object* start, uint32_t startId) {
    std::vector<std::pair<Object*, uint32_t>> work{{start, startId}};
    while (!work.empty()) {
      const auto [object, id] = work.back();
      work.pop_back();
      ASSERT_EQ(idOf(object), id);
      if (id == 0) continue;
      const auto [entry, isNew] = seen_.emplace(id, object);
      ASSERT_EQ(entry->second, object) << "two copies";
      if (!isNew) continue;
      const Model& model = models_[id];
      ASSERT_EQ(object->status & (Object::kLocked | Object::kContended), model.lockBits);
      ASSERT_TRUE(model.fixedAddress == nullptr || model.fixedAddress == object);
      if (object->type == &heap_.bytes) {
        const std::span<uint8_t> bytes = object->asArray()->elements<uint8_t>();
        ASSERT_EQ(std::ranges::count(bytes, id % 255 + 1), std::ssize(bytes));
      }
      const std::vector<Reference*> places = placesOf(object);
      ASSERT_EQ(places.size(), model.edges.size());
      for (size_t i = 0; i < places.size(); ++i) {
        if (*places[i] != Reference::kNull || model.edges[i] != 0) {
          work.emplace_back(expand(*places[i]), model.edges[i]);
        }
      }
    }
  }

  size_t unpinnedBytesSeen() const {
    size_t total = 0;
    for (const auto& [id, object] : seen_) {
      if (!heap_.spaces.pinned.contains(object)) total += objectSize(object, *object->type);
    }
    return total;
  }

  std::mt19937 random_;
  TestHeap heap_;
  std::vector<Model> models_{1};
  std::vector<uint32_t> rootIds_;
  std::vector<Global> globals_;
  std::map<uint32_t, Object*> seen_;
};

TEST(Collection, KeepsExactlyWhatARandomGraphReaches) {
  for (uint32_t seed = 0; seed < 8; ++seed) {
    SCOPED_TRACE(seed);
    RandomGraph graph(seed);
    for (int round = 0; round < 60 && !HasFailure(); ++round) {
      for (int step = 0; step < 400; ++step) graph.mutate();
      graph.collectAndCompare();
    }
  }
}

TEST(Collection, PromotesAtTheTenuringAge) {
  TestHeap heap;
  heap.roots = {heap.instance(heap.node)};
  for (const bool promoted : {false, false, true}) {
    heap.young();
    EXPECT_EQ(heap.spaces.old.contains(heap.roots[0]), promoted);
  }
}

TEST(Collection, TracesAChainTooLongForRecursion) {
  TestHeap heap;
  constexpr int kLength = 300'000;
  heap.roots = {nullptr};
  for (int i = 0; i < kLength; ++i) {
    Object* link = heap.instance(heap.node);
    link->set<Object*>(kNodeRuns[0].offset, std::exchange(heap.roots[0], link));
  }
  heap.young();
  heap.full();
  EXPECT_EQ(heap.spaces.used(), kLength * kInstanceSize);
}

TEST(Collection, YoungCollectionFreesALargeArrayOfPrimitives) {
  TestHeap heap;
  heap.roots = {heap.array(heap.bytes, kMiB)};
  Array* dropped = heap.array(heap.bytes, kMiB);
  heap.young();
  EXPECT_EQ(heap.spaces.large.used(), arraySize(heap.bytes, kMiB));
  EXPECT_EQ(heap.array(heap.bytes, kMiB), dropped);
}

TEST(Collection, TrimmingTheOldGenerationSparesLargeArrays) {
  TestHeap heap;
  const auto length = static_cast<int32_t>(heap.spaces.old.room() - kMiB);
  Array* array = heap.array(heap.bytes, length);
  heap.spaces.supplyOld(2 * kMiB);
  heap.spaces.old.trim(0);
  EXPECT_EQ(array->length, length);
}

TEST(Collection, AnInstanceKeepsItsClassLoaded) {
  TestHeap heap;
  Class& type = newClass(Shape::kPlain, kNodeRuns);
  type.mirror = heap.mirror(1);
  type.mirror->set<Object*>(kInstanceSize, heap.instance(heap.node, 7));
  heap.permanent = {heap.mirror(0)};
  heap.roots = {heap.instance(type)};
  heap.full();
  EXPECT_EQ(heap.loaded.size(), 2);
  EXPECT_EQ(type.mirror->get<Object*>(kInstanceSize)->get<int32_t>(kValueOffset), 7);
  heap.roots.clear();
  heap.full();
  EXPECT_EQ(heap.loaded, std::set{heap.permanent[0]});
}

TEST(CollectionDeathTest, VerificationFindsAMissedBarrier) {
  TestHeap heap;
  heap.roots = {heap.instance(heap.node)};
  heap.full();
  *placeIn(heap.roots[0], kNodeRuns[0].offset) = compress(heap.instance(heap.node));
  EXPECT_DEATH(heap.young(), "a clean card");
}

// The parameter says whether collections are full.
// NOLINTNEXTLINE(misc-multiple-inheritance): the fixture is a heap
class ReferenceObjects : public testing::TestWithParam<bool>, protected TestHeap {
 protected:
  void collect() { GetParam() ? full() : young({3, kMiB}); }
  Object* referent(size_t root) { return roots[root]->get<Object*>(kFields.referent); }
};

TEST_P(ReferenceObjects, AreClearedOnceTheReferentIsUnreachable) {
  Object* target = instance(node);
  roots = {reference(Shape::kWeakReference, target), reference(Shape::kPhantomReference, target),
           target};
  reference(Shape::kWeakReference, target);  // unreachable itself, so never pending
  collect();
  EXPECT_EQ(referent(0), roots[2]);
  EXPECT_EQ(referent(1), roots[2]);
  EXPECT_EQ(pending, nullptr);
  roots.pop_back();
  collect();
  EXPECT_EQ(referent(0), nullptr);
  EXPECT_EQ(referent(1), nullptr);
  collect();
  EXPECT_EQ(takePending(), (std::vector{roots[1], roots[0]}));
}

TEST_P(ReferenceObjects, SoftOnesHoldUntilTheirDeadline) {
  Object* target = instance(node);
  roots = {reference(Shape::kSoftReference, target), reference(Shape::kWeakReference, target)};
  roots[0]->set<int64_t>(kFields.timestamp, 100);
  softDeadline = 100;
  collect();
  EXPECT_NE(referent(0), nullptr);
  EXPECT_EQ(referent(0), referent(1));
  softDeadline = 101;
  collect();
  EXPECT_EQ(referent(0), nullptr);
  EXPECT_EQ(referent(1), nullptr);
}

TEST_P(ReferenceObjects, FinalizationComesBetweenWeakAndPhantom) {
  Object* inner = instance(node, 7);
  Object* outer = instance(node);
  outer->set<Object*>(kNodeRuns[0].offset, inner);
  roots = {reference(Shape::kFinalReference, outer), reference(Shape::kFinalReference, inner),
           reference(Shape::kWeakReference, inner), reference(Shape::kPhantomReference, inner)};
  const Handle weakRoot = weak.add(inner);
  collect();
  EXPECT_EQ(takePending().size(), 3);
  EXPECT_EQ(referent(0)->get<Object*>(kNodeRuns[0].offset), referent(1));
  EXPECT_EQ(referent(1)->get<int32_t>(kValueOffset), 7);
  EXPECT_EQ(referent(2), nullptr);
  EXPECT_EQ(referent(3), referent(1));
  EXPECT_EQ(weakRoot.get(), referent(1));

  collect();
  EXPECT_EQ(pending, nullptr);
  for (const size_t finalized : {0, 1}) roots[finalized]->set<Object*>(kFields.referent, nullptr);
  collect();
  EXPECT_EQ(takePending(), std::vector{roots[3]});
  EXPECT_FALSE(weakRoot);
}

INSTANTIATE_TEST_SUITE_P(Collection, ReferenceObjects, testing::Bool());

}  // namespace
}  // namespace breve
