#include "vm/base/page_supply.h"

#include <gtest/gtest.h>
#include <sys/mman.h>

#include <algorithm>
#include <thread>
#include <vector>

namespace breve {
namespace {

void awaitLastPage(std::span<std::byte> memory) {
  for (unsigned char resident = 0; (resident & 1) == 0; std::this_thread::yield()) {
    ASSERT_EQ(mincore(memory.last(pageSize()).data(), pageSize(), &resident), 0);
  }
}

TEST(PageSupply, RunsOnlyALittleAhead) {
  EXPECT_EQ(supplyFor(3 * kMiB), 0);
  for (size_t used = 4 * kMiB; used < kGiB; used += used / 7) {
    EXPECT_GT(supplyFor(used), used);
    EXPECT_LE(supplyFor(used), used + 3 * kHugePageSize);
  }
}

TEST(PageSupply, BacksPagesAndLosesNoWrite) {
  const std::span<std::byte> memory = reserveBelow(32 * kGiB, 8 * kMiB);
  const std::span<std::byte> written = memory.first(5 * kMiB);
  supplyPages(memory);
  std::ranges::fill(written, std::byte{7});
  ASSERT_NO_FATAL_FAILURE(awaitLastPage(memory));
  EXPECT_EQ(std::ranges::count(written, std::byte{7}), written.size());
  EXPECT_EQ(std::ranges::count(memory, std::byte{}), memory.size() - written.size());
}

TEST(PageSupply, LeavesAloneWhatIsWithdrawn) {
  const std::span<std::byte> memory = reserveBelow(32 * kGiB, 128 * kMiB);
  const std::span<std::byte> later = reserveBelow(32 * kGiB, 16 * kMiB);
  supplyPages(memory);
  withdrawPages(memory);
  supplyPages(later);
  ASSERT_NO_FATAL_FAILURE(awaitLastPage(later));
  std::vector<unsigned char> pages(memory.size() / pageSize());
  ASSERT_EQ(mincore(memory.data(), memory.size(), pages.data()), 0);
  // One part may have been under way.
  EXPECT_LE(std::ranges::count_if(pages, [](unsigned char page) { return (page & 1) != 0; }),
            2 * kHugePageSize / pageSize());
}

}  // namespace
}  // namespace breve
