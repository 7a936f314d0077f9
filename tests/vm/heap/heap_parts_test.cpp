#include <gtest/gtest.h>

#include <cstring>
#include <numeric>
#include <random>
#include <set>
#include <thread>

#include "vm/heap/eden_lease.h"
#include "vm/heap/element_copy.h"
#include "vm/heap/global_roots.h"
#include "vm/heap/heap.h"
#include "vm/heap/holes.h"
#include "vm/heap/root_table.h"

namespace breve {
namespace {

TEST(ElementCopy, AgreesWithMemmoveAtEveryOverlap) {
  std::mt19937 random(1);
  std::vector<std::byte> actual(400);
  for (size_t size = 0; size <= 200; size += 2) {
    for (size_t to = 0; to < 200; to += 2) {
      for (std::byte& byte : actual) byte = static_cast<std::byte>(random());
      std::vector<std::byte> expected = actual;
      const size_t from = random() % 100 * 2;
      std::memmove(&expected[to], &expected[from], size);
      copyWholeElements(&actual[to], &actual[from], size);
      ASSERT_EQ(actual, expected) << size << " bytes from " << from << " to " << to;
    }
  }
}

TEST(IdentityHash, IsStableSpreadAndLeavesTheOtherBits) {
  ThreadState thread;
  std::set<int32_t> hashes;
  for (uint32_t i = 0; i < 1333; ++i) {
    if (Object::isBiased(i)) continue;  // which leaves a thousand
    Object object{.status = i % 16};
    const int32_t hash = tryIdentityHash(thread, &object);
    EXPECT_GT(hash, 0);
    EXPECT_EQ(tryIdentityHash(thread, &object), hash);
    EXPECT_EQ(object.status % 16, i % 16);
    hashes.insert(hash);
  }
  EXPECT_GT(hashes.size(), 995);
}

TEST(RootTable, YoungCollectionsVisitOnlyRecentRoots) {
  const HeldRank<LockRank::kStoppedWorld> stopped;  // no other thread uses the table
  RootTable table;
  Object old{};
  Object young{};
  const Handle freed = table.add(&old);
  table.add(&old);
  table.add(&young);
  table.keepRecent([&](Object* object) { return object == &young; });
  table.remove(freed);
  for (int i = 0; i < 10; ++i) table.remove(table.add(&old));
  std::vector<Object*> visited;
  table.visitRecent([&](Object* object) { visited.push_back(object); });
  EXPECT_EQ(visited, (std::vector<Object*>{&young, nullptr}));
}

TEST(RootTable, GlobalRootsKnowTheirStrength) {
  for (const Strength strength : {Strength::kStrong, Strength::kWeak}) {
    const Handle root = newGlobalRoot(nullptr, strength);
    EXPECT_EQ(globalRootStrength(root), strength);
    freeGlobalRoot(root);
  }
  Object* local = nullptr;
  EXPECT_EQ(globalRootStrength(Handle(&local)), std::nullopt);
}

TEST(Holes, GiveOneThatFitsAndLoseNone) {
  std::mt19937 random(2);
  Holes holes;
  std::multiset<size_t> sizes;
  const auto anySize = [&] { return (1 + random() % (size_t{1} << random() % 18)) * 8; };
  for (int i = 0; i < 20'000; ++i) {
    if (random() % 2 == 0) {
      const size_t size = anySize();
      holes.add({addressOfWord(1 + i), size});
      if (size >= Holes::kSmallest) sizes.insert(size);
    } else if (const size_t wanted = anySize(), size = holes.take(wanted).size(); size != 0) {
      ASSERT_GE(size, wanted);
      ASSERT_FALSE(sizes.extract(size).empty());
    } else {
      ASSERT_EQ(sizes.lower_bound(wanted + wanted / 2), sizes.end());
    }
  }
  EXPECT_EQ(holes.bytes(), std::reduce(sizes.begin(), sizes.end()));
}

TEST(EdenLease, GivesEachWordToOneThread) {
  constexpr size_t kWords = 100'000;
  EdenLease lease;
  lease.replace({addressOfWord(1), addressOfWord(1 + kWords)});
  std::vector<uint8_t> takers(1 + kWords);
  const auto take = [&] {
    for (std::span<std::byte> word; !(word = lease.take(objectAlignment())).empty();)
      ++takers[wordOf(word.data())];
  };
  std::thread other(take);
  take();
  other.join();
  EXPECT_EQ(std::ranges::count(takers, 1), kWords);
}

}  // namespace
}  // namespace breve
