#include "vm/base/address_space.h"

#include <gtest/gtest.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include <algorithm>
#include <array>
#include <thread>

#include "vm/base/near.h"

namespace breve {
namespace {

constexpr std::byte kOldData{0x5a};

class DiscardedPages : public testing::Test {
 protected:
  void SetUp() override {
    constexpr int kNoSuchAdvice = -1;
    if (madvise(memory.data(), 1, kNoSuchAdvice) == 0)
      GTEST_SKIP() << "qemu pretends to follow advice";
  }
  void TearDown() override { unmap(memory); }

  // Only the two pages in the middle are whole.
  void expectZerosAfterDiscarding() {
    std::ranges::fill(memory, kOldData);
    discardPages(memory.subspan(1, memory.size() - 2));
    EXPECT_EQ(std::ranges::count(memory.subspan(pageSize(), 2 * pageSize()), std::byte{}),
              2 * pageSize());
    EXPECT_EQ(std::ranges::count(memory, kOldData), 2 * pageSize());
  }

  std::span<std::byte> memory = reserveBelow(kNearLimit, 4 * pageSize());
};

// For the calling thread alone.
bool makeMadviseFail() {
  std::array<sock_filter, 4> steps{{BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
                                    BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_madvise, 0, 1),
                                    BPF_STMT(BPF_RET, SECCOMP_RET_ERRNO | EINVAL),
                                    BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW)}};
  const sock_fprog filter{steps.size(), steps.data()};
  return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
         prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0;
}

TEST_F(DiscardedPages, ReadAsZero) { expectZerosAfterDiscarding(); }

TEST_F(DiscardedPages, ReadAsZeroThoughLocked) {
  ASSERT_EQ(mlock(memory.data(), memory.size()), 0);
  expectZerosAfterDiscarding();
}

TEST_F(DiscardedPages, ReadAsZeroThoughTheSystemTakesNoAdvice) {
  std::thread([this] {
    ASSERT_TRUE(makeMadviseFail());
    expectZerosAfterDiscarding();
  }).join();
}

}  // namespace
}  // namespace breve
