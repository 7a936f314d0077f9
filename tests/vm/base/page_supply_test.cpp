#include "vm/base/page_supply.h"

#include <gtest/gtest.h>
#include <sys/mman.h>

#include <algorithm>
#include <thread>

namespace breve {
namespace {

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
  for (unsigned char resident = 0; (resident & 1) == 0; std::this_thread::yield()) {
    ASSERT_EQ(mincore(memory.last(pageSize()).data(), pageSize(), &resident), 0);
  }
  EXPECT_EQ(std::ranges::count(written, std::byte{7}), written.size());
  EXPECT_EQ(std::ranges::count(memory, std::byte{}), memory.size() - written.size());
}

}  // namespace
}  // namespace breve
