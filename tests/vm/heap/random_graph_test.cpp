// The collectors, compared with a model of the object graph.
#include <gtest/gtest.h>

#include <map>
#include <random>
#include <thread>

#include "tests/vm/heap/test_heap.h"

namespace breve {
namespace {

// Mutates a heap and a plain model of it in step. An object's identity is its hash.
class RandomGraph {
 public:
  RandomGraph(uint32_t seed, size_t workers) : random_(seed) {
    heap_.workers = workers;
    heap_.spaces.poisons = seed % 2 == 0;
    heap_.roots.resize(24);
    rootIds_.resize(24);
  }

  void mutate(int count) {
    for (int i = 0; i < count; ++i) mutateOnce();
  }

  // One in `perFull` collections is full.
  void collectAndCompare(size_t perFull) {
    stores_.clear();
    const bool full = below(perFull) == 0;
    if (full || below(3) == 0) heap_.pinnedArrays.clear();
    const std::vector<Object*> pinned = heap_.pinnedArrays;
    if (full) {
      heap_.full();
    } else {
      const Tenuring tenuring{below(4), below(2) == 0 ? 2 * kKiB : kMiB};
      while (!heap_.young(tenuring, Looks(below(3)))) mutate(5);
      if (heap_.cycle.marker() != nullptr) heap_.tryToEndMarking(Looks(below(8)));
    }
    stores_.clear();
    EXPECT_TRUE(std::equal(pinned.begin(), pinned.end(), heap_.pinnedArrays.begin()));
    compareAll(full);
  }

  void beginCycle() {
    if (heap_.cycle.phase() == OldCycle::Phase::kIdle) heap_.beginCycle();
  }

  // Until a pause, a weakly ordered processor may show the marker any value that a place has held
  // since the last pause.
  void workOnCycleWithStaleReads() {
    std::map<Reference*, Reference> latest;
    for (const auto& [place, former] : stores_) {
      latest.emplace(place, *place);
      if (below(2) == 0) *place = former;
    }
    heap_.workOnCycle(Looks(below(2)));
    for (const auto& [place, value] : latest) *place = value;
  }

  // The sanitizer cannot follow the fence that publishes an object, so all new ones are young.
  void mutateBesideCycle(int count) {
    std::atomic<bool> isStopped = false;
    std::thread cycle([&] { heap_.workOnCycle([&] { return isStopped.load(); }); });
    allocatesOnlyInEden_ = true;
    mutate(count);
    allocatesOnlyInEden_ = false;
    isStopped = true;
    cycle.join();
  }

  void expectCyclesToFreeAllGarbage() {
    heap_.pinnedArrays.clear();
    heap_.endCycle();
    for (int i = 0; i < 3; ++i) heap_.young({});  // large arrays are tenured late
    heap_.wholeCycle();
    compareAll(true);
  }

 private:
  // The time is up after so many looks.
  class Looks {
   public:
    explicit Looks(int count) : left_(count) {}
    bool operator()() const { return left_-- <= 0; }

   private:
    mutable std::atomic<int> left_;
  };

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

  void mutateOnce() {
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
    } else if (choice < 45) {
      pin(wander());
    } else {
      link(wander(), choice < 75 ? create() : wander());
    }
  }

  // With `isExact`, nothing dead may be left.
  void compareAll(bool isExact) {
    seen_.clear();
    for (size_t i = 0; i < rootIds_.size(); ++i) compare(heap_.roots[i], rootIds_[i]);
    for (const Global& global : globals_) {
      if (global.table == &heap_.strong) compare(global.handle.get(), global.id);
    }
    for (const Global& global : globals_) {
      if (seen_.contains(global.id)) {
        EXPECT_EQ(global.handle.get(), seen_[global.id]);
      } else if (isExact) {
        EXPECT_FALSE(global.handle);
      } else if (global.handle) {
        EXPECT_EQ(idOf(global.handle.get()), global.id);
      }
    }
    if (isExact) EXPECT_EQ(heap_.spaces.used() - heap_.spaces.pinned.used(), unpinnedBytesSeen());
  }

  void pin(Object* object) {
    if (object != nullptr && object->type == &heap_.bytes) {
      heap_.pinnedArrays.push_back(object);
    }
  }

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
    const uint32_t choice = allocatesOnlyInEden_ ? 14 + below(186) : below(200);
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
    stores_.emplace_back(placeAt(from, edge), *placeAt(from, edge));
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
  std::vector<std::pair<Reference*, Reference>> stores_;  // with the former values
  bool allocatesOnlyInEden_ = false;
};

// The parameter is the number of workers.
class RandomGraphs : public testing::TestWithParam<size_t> {
 protected:
  void forEachSeed(FunctionRef<void(RandomGraph&)> round) {
    for (uint32_t seed = 0; seed < 6; ++seed) {
      SCOPED_TRACE(seed);
      RandomGraph graph(seed, GetParam());
      for (int count = 0; count < 60 && !HasFailure(); ++count) round(graph);
      graph.expectCyclesToFreeAllGarbage();
    }
  }
};

TEST_P(RandomGraphs, SurviveYoungAndFullCollections) {
  forEachSeed([](RandomGraph& graph) {
    graph.mutate(400);
    graph.collectAndCompare(5);
  });
}

TEST_P(RandomGraphs, SurviveCyclesThatSeeStoresLate) {
  forEachSeed([](RandomGraph& graph) {
    graph.beginCycle();
    for (int step = 0; step < 8; ++step) {
      graph.mutate(50);
      graph.workOnCycleWithStaleReads();
    }
    graph.collectAndCompare(25);
  });
}

TEST_P(RandomGraphs, SurviveCyclesOnAnotherThread) {
  forEachSeed([](RandomGraph& graph) {
    graph.beginCycle();
    graph.mutateBesideCycle(400);
    graph.mutate(50);
    graph.collectAndCompare(25);
  });
}

INSTANTIATE_TEST_SUITE_P(Collection, RandomGraphs, testing::Values(1, 4));

}  // namespace
}  // namespace breve
