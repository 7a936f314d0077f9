// What threads share without a booted VM, each used by several at once. ThreadSanitizer checks the
// ordering that these tests cannot see.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <random>

#include "tests/vm/threads/attached_threads.h"
#include "vm/base/arena.h"
#include "vm/base/events.h"
#include "vm/concurrency/stack_check.h"
#include "vm/heap/heap.h"
#include "vm/heap/root_table.h"
#include "vm/interpreter/control_steps.h"
#include "vm/threads/safepoint.h"

namespace breve {
namespace {

constexpr int kThreads = 4;

// Two cores would otherwise run most of a short test one thread after the other.
void sometimesYield(std::minstd_rand& random) {
  if (random() % 16 == 0) std::this_thread::yield();
}

TEST(SharedRootTable, RootsFollowAnObjectThatStoppedWorldsMove) {
  RootTable table;
  std::array<std::array<Object, 2>, kThreads> places{};  // each thread's object is in one of two
  size_t side = 0;
  const auto moveAll = [&] {
    table.visitAll([&](Object*& root) { root += side == 0 ? 1 : -1; });
    table.keepRecent([](Object*) { return false; });
    side = 1 - side;
  };
  onThreads(kThreads, [&](Thread& thread, int id) {
    std::minstd_rand random(id + 1);
    std::vector<Handle> roots;
    for (int step = 0; step < 3000; ++step) {
      if (roots.empty() || random() % 2 == 0) {
        roots.push_back(table.add(&places[id][side]));
      } else {
        std::swap(roots[random() % roots.size()], roots.back());
        EXPECT_EQ(roots.back().get(), &places[id][side]);
        table.remove(roots.back());
        roots.pop_back();
      }
      sometimesYield(random);
      checkStack(thread);
      if (random() % 128 != 0) continue;
      const StoppedWorld world(thread);
      moveAll();
    }
    for (const Handle root : roots) table.remove(root);
  });
  const HeldRank<LockRank::kStoppedWorld> stopped;  // the other threads have ended
  table.visitAll([](Object*) { ADD_FAILURE() << "a root is left"; });
}

TEST(SharedArena, BlocksStayDisjointWhileOtherArenasComeAndGo) {
  Arena shared;
  onThreads(kThreads, [&](Thread&, int id) {
    std::minstd_rand random(id + 1);
    const auto pattern = static_cast<uint8_t>(id + 1);
    const auto fillNew = [&](Arena& arena) {
      const std::span block = arena.makeArray<uint8_t>(1 + random() % 600);
      std::ranges::fill(block, pattern);
      return block;
    };
    std::vector<std::span<uint8_t>> blocks;
    for (int step = 0; step < 500; ++step) {
      Arena own;
      fillNew(own);
      blocks.push_back(fillNew(shared));
      sometimesYield(random);
    }
    for (const auto block : blocks) EXPECT_EQ(std::ranges::count(block, pattern), block.size());
  });
}

TEST(SharedEvents, AListenerGetsThemOneAtATimeInEachThreadsOrder) {
  constexpr uint32_t kEach = 2000;
  // A listener stays for good, and so must what it uses.
  const auto next = std::make_shared<std::array<uint32_t, kThreads + 1>>();
  subscribe([next](const Event& event) {
    const auto* entered = std::get_if<LoopEntered>(&event);
    if (entered == nullptr) return;
    EXPECT_EQ(entered->bci % kEach, (*next)[entered->bci / kEach]++ % kEach);
    ++next->back();
  });
  onThreads(kThreads, [](Thread&, int id) {
    std::minstd_rand random(id + 1);
    for (uint32_t i = 0; i < kEach; ++i) {
      publish(LoopEntered{nullptr, id * kEach + i});
      sometimesYield(random);
    }
  });
  EXPECT_EQ(next->back(), kThreads * kEach);
}

TEST(SharedObjects, AllThreadsSeeOneIdentityHash) {
  std::vector<Object> objects(2000);
  std::array<std::vector<int32_t>, kThreads> seen;
  onThreads(kThreads, [&](Thread& thread, int id) {
    std::minstd_rand random(id + 1);
    for (Object& object : objects) {
      seen[id].push_back(identityHash(thread, Rooted(thread, &object)));
      sometimesYield(random);
    }
  });
  EXPECT_EQ(std::ranges::count(seen, seen[0]), kThreads);
}

// Virtual call sites of one warm method, and classes that each override their target.
class SharedInlineCaches : public testing::Test {
 protected:
  static constexpr size_t kClasses = InlineCache::kCapacity + 2;

  SharedInlineCaches() {
    caller_.holder = arena_.make<Class>();
    caller_.holder->arena = &arena_;
    body_.isWarm = true;
    resolved_.holder = caller_.holder;
    resolved_.slot = 0;
    for (Class& receiver : receivers) {
      receiver.arena = &arena_;
      receiver.vtable = arena_.make<Near<Method>>(arena_.make<Method>());
    }
    for (CallSite& site : sites) site = {.target = &resolved_, .dispatch = Dispatch::kVtable};
  }

  Method* call(CallSite& site, Class& receiver) {
    return interpreter::profiledTarget({.method = &caller_, .body = &body_}, site, receiver);
  }

 private:
  Arena arena_;
  Method& caller_ = *arena_.make<Method>();
  Method& resolved_ = *arena_.make<Method>();
  MethodBody body_;

 protected:
  std::span<Class> receivers = arena_.makeArray<Class>(kClasses);
  std::array<CallSite, 50 * kClasses> sites;
};

TEST_F(SharedInlineCaches, WidenWhileThreadsCallThroughThem) {
  const auto classesAt = [](size_t site) { return 1 + site % kClasses; };
  onThreads(kThreads, [&](Thread&, int id) {
    std::minstd_rand random(id + 1);
    for (size_t site = 0; site < sites.size(); ++site) {
      const size_t first = random();
      for (size_t i = 0; i < 2 * kClasses; ++i) {
        Class& receiver = receivers[(first + i) % classesAt(site)];
        EXPECT_EQ(call(sites[site], receiver), receiver.vtable.get()[0].get());
        sometimesYield(random);
      }
    }
  });
  for (size_t site = 0; site < sites.size(); ++site) {
    const size_t classes = classesAt(site);
    CacheState expected = classes == 1 ? CacheState::kMonomorphic : CacheState::kPolymorphic;
    if (classes > InlineCache::kCapacity) expected = CacheState::kMegamorphic;
    EXPECT_EQ(sites[site].state(), expected);
    const auto isUsed = [](const auto& entry) { return entry.load().receiver != nullptr; };
    EXPECT_EQ(std::ranges::count_if(sites[site].cache->entries, isUsed),
              std::min(classes, InlineCache::kCapacity));
  }
}

}  // namespace
}  // namespace breve
