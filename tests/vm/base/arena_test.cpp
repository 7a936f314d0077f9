#include "vm/base/arena.h"

#include <gtest/gtest.h>
#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <random>
#include <vector>

#include "vm/base/address_space.h"
#include "vm/base/metadata_tally.h"
#include "vm/base/near.h"

namespace breve {
namespace {

uintptr_t addressOf(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }

TEST(AddressSpace, StepsOverAnotherMapping) {
  const std::span<std::byte> first = reserveBelow(kNearLimit, 2 * kMiB);
  ASSERT_FALSE(first.empty());
  void* obstacle = mmap(first.data() + first.size(), pageSize(), PROT_NONE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
  const std::span<std::byte> second = reserveBelow(kNearLimit, 2 * kMiB);
  ASSERT_FALSE(second.empty());
  EXPECT_NE(second.data(), obstacle);
  EXPECT_LE(addressOf(second.data()) + second.size(), kNearLimit);
}

TEST(AddressSpace, RefusesWhatCannotFit) {
  EXPECT_TRUE(reserveBelow(kNearLimit, 2 * kGiB).empty());
}

TEST(AddressSpace, DiscardsOnlyWholePages) {
  const std::span<std::byte> range = reserveBelow(kNearLimit, 3 * pageSize());
  std::ranges::fill(range, std::byte{1});
  discardPages(range.subspan(1, range.size() - 2));
  EXPECT_EQ(std::ranges::count(range, std::byte{0}), pageSize());
}

TEST(Arena, GivesZeroedDisjointNearMemoryAndTakesItAllBack) {
  struct Owner {
    Arena arena;
    std::vector<std::span<uint8_t>> blocks;
  };
  const size_t before = Arena::totalBytes();
  std::mt19937 random(1);
  std::array<std::unique_ptr<Owner>, 8> owners;
  for (int step = 0; step < 3000; ++step) {
    const size_t which = random() % owners.size();
    const auto pattern = static_cast<uint8_t>(which + 1);
    std::unique_ptr<Owner>& owner = owners[which];
    if (owner && random() % 20 == 0) {
      for (const auto block : owner->blocks) {
        ASSERT_EQ(std::ranges::count(block, pattern), block.size());
      }
      owner.reset();
    }
    if (!owner) owner = std::make_unique<Owner>();
    const size_t size = random() % (size_t{2} << random() % 15);
    const std::span block(static_cast<uint8_t*>(owner->arena.allocate(size)), size);
    ASSERT_EQ(addressOf(block.data()) % 8, 0);
    ASSERT_LT(addressOf(block.data()), kNearLimit);
    ASSERT_EQ(std::ranges::count(block, 0), size);
    std::ranges::fill(block, pattern);
    owner->blocks.push_back(block);
  }
  owners = {};
  EXPECT_EQ(Arena::totalBytes(), before);
}

TEST(Arena, KeepsWhatItAbsorbsUntilItsOwnEnd) {
  const size_t before = Arena::totalBytes();
  {
    Arena heir;
    const std::string_view own = heir.copy("own");
    std::string_view inherited;
    {
      Arena other;
      inherited = other.copy("inherited");
      other.allocate(kMiB);
      heir.absorb(other);
    }
    EXPECT_EQ(own, "own");
    EXPECT_EQ(inherited, "inherited");
    EXPECT_GT(Arena::totalBytes(), before + kMiB);
  }
  EXPECT_EQ(Arena::totalBytes(), before);
}

TEST(Arena, HonoursTheMetadataLimit) {
  Arena arena;
  const size_t elsewhere = kMostMetadata - metadataTally - kMiB;
  metadataTally += elsewhere;
  EXPECT_THROW(arena.allocate(2 * kMiB), std::bad_alloc);
  EXPECT_EQ(arena.copy("still works"), "still works");
  metadataTally -= elsewhere;
}

}  // namespace
}  // namespace breve
