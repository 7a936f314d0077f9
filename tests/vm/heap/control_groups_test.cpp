#include <fmt/core.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "vm/heap/machine_limits.h"

namespace breve {
namespace {

class ControlGroupFiles : public testing::Test {
 protected:
  ~ControlGroupFiles() override { std::filesystem::remove_all(root_); }

  void write(const std::string& path, std::string_view text) const {
    std::filesystem::create_directories((root_ / path).parent_path());
    std::ofstream(root_ / path) << text;
  }

  // The group `shown` appears in `folder`, which is spelled as the kernel does.
  void mount(std::string_view shown, std::string_view folder, std::string_view kind) {
    mounts_ +=
        fmt::format("30 20 0:26 {} {}/{} rw shared:4 - {}\n", shown, root_.native(), folder, kind);
    write("mounts", mounts_);
  }

  ControlGroups groups() const { return {root_ / "membership", root_ / "mounts"}; }

 private:
  std::filesystem::path root_ = testing::TempDir() + "breve-groups-" + std::to_string(getpid());
  std::string mounts_ = "20 1 8:1 / / rw - ext4 /dev/sda1 rw\n";
};

TEST_F(ControlGroupFiles, Version2TakesTheTightestAncestor) {
  write("membership", "0::/outer/inner\n");
  mount("/", "odd\\040place", "cgroup2 none rw");
  write("odd place/outer/memory.max", "1000\n");
  write("odd place/outer/inner/memory.max", "max\n");
  write("odd place/outer/cpu.max", "max 100000\n");
  write("odd place/outer/inner/cpu.max", "150000 100000\n");
  EXPECT_EQ(groups().memoryLimit(), 1000);
  EXPECT_EQ(groups().processorLimit(), 2);
}

TEST_F(ControlGroupFiles, Version1MountedAtAnAncestor) {
  write("membership", "5:cpuset:/box\n4:cpu,cpuacct:/box/7\n3:memory:/box/7\n0::/\n");
  mount("/", "unified", "cgroup2 none rw");
  mount("/box", "sets", "cgroup none rw,cpuset");
  mount("/bo", "other", "cgroup none rw,memory");
  mount("/box", "ram", "cgroup none rw,memory");
  mount("/box/7", "time", "cgroup none rw,cpuacct,cpu");
  write("other/memory.limit_in_bytes", "1\n");
  write("ram/7/memory.limit_in_bytes", "4096\n");
  write("time/cpu.cfs_quota_us", "-1\n");
  write("time/cpu.cfs_period_us", "100000\n");
  const ControlGroups found = groups();
  EXPECT_EQ(found.memoryLimit(), 4096);
  EXPECT_EQ(found.processorLimit(), std::nullopt);
  write("time/cpu.cfs_quota_us", "300000\n");
  EXPECT_EQ(found.processorLimit(), 3);
}

TEST_F(ControlGroupFiles, ANamespaceHidesTheGroupsName) {
  write("membership", "0::/\n");
  EXPECT_EQ(groups().memoryLimit(), std::nullopt);
  mount("/pods/7", "own", "cgroup2 none rw");
  write("own/memory.max", "2048\n");
  EXPECT_EQ(groups().memoryLimit(), 2048);
}

}  // namespace
}  // namespace breve
