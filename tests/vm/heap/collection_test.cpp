// Examples of what each kind of collection does.
#include <gtest/gtest.h>

#include "tests/vm/heap/test_heap.h"
#include "vm/heap/heap.h"

namespace breve {
namespace {

TEST(Collection, PromotesAtTheTenuringAge) {
  TestHeap heap;
  heap.roots = {heap.instance(heap.node)};
  for (const bool promoted : {false, false, true}) {
    heap.young();
    EXPECT_EQ(heap.spaces.old.contains(heap.roots[0]), promoted);
  }
}

TEST(Collection, PromotesObjectsOfOneSizeToEqualDistances) {
  for (const int32_t length : {100, 1500, 5000}) {
    TestHeap heap;
    for (int i = 0; i < 200; ++i) heap.roots.push_back(heap.array(heap.bytes, length));
    heap.young({});
    std::ranges::sort(heap.roots);
    const auto span = reinterpret_cast<std::byte*>(heap.roots.back()) -
                      reinterpret_cast<std::byte*>(heap.roots.front());
    EXPECT_EQ(span, 199 * arraySize(heap.bytes, length));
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
  const auto length = static_cast<int32_t>(heap.spaces.old.memory().size() - 4 * kMiB);
  Array* array = heap.array(heap.bytes, length);
  heap.spaces.supplyOld(8 * kMiB);
  heap.spaces.old.trim(0);
  EXPECT_EQ(array->length, length);
}

TEST(Collection, AnInstanceKeepsItsClassLoaded) {
  TestHeap heap;
  Class& type = newClass(Shape::kPlain, kNodeRuns);
  type.mirror = heap.mirror(1);
  type.mirror->set<Object*>(kInstanceSize, heap.instance(heap.node, 7));
  const Handle permanent = heap.strong.add(heap.mirror(0));
  heap.roots = {heap.instance(type)};
  heap.full();
  EXPECT_EQ(heap.loaded.size(), 2);
  EXPECT_EQ(type.mirror->get<Object*>(kInstanceSize)->get<int32_t>(kValueOffset), 7);
  heap.roots.clear();
  heap.full();
  EXPECT_EQ(heap.loaded, std::set{permanent.get()});
}

TEST(CollectionDeathTest, VerificationFindsAMissedBarrier) {
  TestHeap heap;
  heap.roots = {heap.instance(heap.node)};
  heap.full();
  *placeIn(heap.roots[0], kNodeRuns[0].offset) = compress(heap.instance(heap.node));
  EXPECT_DEATH(heap.young(), "a clean card");
}

TEST(Collection, APinnedArrayStaysWhileItsNeighboursMove) {
  TestHeap heap;
  heap.roots = {heap.instance(heap.node), heap.array(heap.bytes, 100), heap.instance(heap.node)};
  const std::vector<Object*> before = heap.roots;
  heap.pinnedArrays = {heap.roots[1], heap.roots[1]};
  heap.roots[1]->asArray()->elements<uint8_t>()[99] = 7;
  for (int round = 0; round < 4; ++round) {
    heap.young();
    for (int i = 0; i < 10; ++i) heap.instance(heap.node);
    EXPECT_NE(heap.roots[0], before[0]);
    EXPECT_EQ(heap.roots[1], before[1]);
  }
  heap.pinnedArrays.clear();
  heap.young();
  EXPECT_NE(heap.roots[1], before[1]);
  EXPECT_EQ(heap.roots[1]->asArray()->elements<uint8_t>()[99], 7);
}

TEST(Collection, ManyDirtyCardsAreScannedInSeveralPauses) {
  TestHeap heap;
  Array* array = heap.array(heap.objects, 4 * kMiB);
  heap.roots = {array};
  array->put(0, heap.instance(heap.node, 7));
  dirtyCards(array->elements<Reference>());
  int looks = 0;
  int pauses = 1;
  for (; !heap.young({}, [&] { return ++looks > 1; }); ++pauses) looks = 0;
  EXPECT_GT(pauses, 2);
  EXPECT_EQ(array->at(0)->get<int32_t>(kValueOffset), 7);
}

TEST(Collection, UpdatesMorePlacesThanMayWaitAtOnce) {
  TestHeap heap;
  Array* array = heap.array(heap.objects, 3 * kMiB);
  heap.roots = {array};
  Object* young = heap.instance(heap.node, 7);
  for (int32_t i = 0; i < array->length; ++i) array->put(i, young);
  heap.young();
  EXPECT_EQ(array->at(0)->get<int32_t>(kValueOffset), 7);
  EXPECT_EQ(std::ranges::count(array->elements<Reference>(), compress(array->at(0))), 3 * kMiB);
}

// The marker has scanned the holder when the program moves the only reference there.
TEST(Cycle, FindsWhatIsHiddenBehindTheMarker) {
  for (const bool isHolderYoung : {false, true}) {
    TestHeap heap;
    constexpr uint32_t kField = kNodeRuns[0].offset;
    Array* source = heap.array(heap.objects, kLarge);
    heap.roots = {heap.instance(heap.node), source};
    source->put(0, heap.instance(heap.node, 7));
    heap.young({});
    heap.roots.pop_back();
    heap.beginCycle();
    heap.workOnCycle();
    if (isHolderYoung) heap.roots[0] = heap.instance(heap.node);
    heap.roots[0]->set<Object*>(kField, source->at(0));
    heap.spaces.poisons = true;
    heap.endCycle();
    EXPECT_EQ(heap.roots[0]->get<Object*>(kField)->get<int32_t>(kValueOffset), 7);
    EXPECT_EQ(heap.spaces.large.used(), 0);
  }
}

TEST(CycleDeathTest, VerificationFindsAMissedBarrier) {
  TestHeap heap;
  heap.roots = {heap.instance(heap.node), heap.instance(heap.node)};
  heap.young({});
  Object* hidden = std::exchange(heap.roots[1], nullptr);
  heap.beginCycle();
  heap.workOnCycle();
  *placeIn(heap.roots[0], kNodeRuns[0].offset) = compress(hidden);
  EXPECT_DEATH(heap.endCycle(), "marking has missed");
}

TEST(Cycle, PromotionFillsHolesAndEmptyPagesGoBack) {
  TestHeap heap;
  const auto fill = [&](size_t step) {
    for (size_t i = 0; i < heap.roots.size(); i += step)
      heap.roots[i] = heap.array(heap.bytes, 480);
    heap.young({});
  };
  heap.roots.resize(16'000);
  fill(1);
  heap.wholeCycle();
  const std::byte* top = heap.spaces.old.top();
  for (int round = 0; round < 4; ++round) {
    for (size_t i = 0; i < heap.roots.size(); i += 2) heap.roots[i] = nullptr;
    heap.wholeCycle();
    fill(2);
  }
  EXPECT_EQ(heap.spaces.old.top(), top);

  heap.roots.clear();
  heap.wholeCycle();
  heap.spaces.release(0, 0, kNoTimeLimit);
  EXPECT_EQ(heap.spaces.old.resident(), 0);
}

TEST(Cycle, RevivesInStepsAndClearsPhantomsOnlyAfterwards) {
  TestHeap heap;
  Object* last = heap.instance(heap.node);
  Object* chain = last;
  for (int i = 0; i < 10'000; ++i) {
    Object* link = heap.instance(heap.node);
    link->set<Object*>(kNodeRuns[0].offset, std::exchange(chain, link));
  }
  heap.roots = {heap.reference(Shape::kFinalReference, chain),
                heap.reference(Shape::kPhantomReference, last), chain};
  heap.young({});
  heap.roots.pop_back();
  heap.beginCycle();
  heap.workOnCycle();
  heap.young({});
  int looks = 0;
  heap.tryToEndMarking([&] { return ++looks > 2; });
  EXPECT_EQ(heap.cycle.phase(), OldCycle::Phase::kReviving);
  heap.endCycle();
  EXPECT_EQ(heap.takePending(), std::vector{heap.roots[0]});
  EXPECT_NE(heap.roots[1]->get<Object*>(kFields.referent), nullptr);
}

// NOLINTNEXTLINE(misc-multiple-inheritance): the fixture is a heap
class ReferenceObjects : public testing::TestWithParam<CollectionKind>, protected TestHeap {
 protected:
  void collect() {
    if (GetParam() == CollectionKind::kYoung) young({3, kMiB});
    if (GetParam() == CollectionKind::kFull) full();
    if (GetParam() == CollectionKind::kCycle) wholeCycle();
  }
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

INSTANTIATE_TEST_SUITE_P(Collection, ReferenceObjects,
                         testing::Values(CollectionKind::kYoung, CollectionKind::kFull,
                                         CollectionKind::kCycle));

}  // namespace
}  // namespace breve
