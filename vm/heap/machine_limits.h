// How much of the machine this process may use: its hardware, less what its CPU affinity and its
// control groups (version 1 or 2) withhold.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace breve {

uint64_t availableMemory();
// Follows changes to the CPU affinity and to the control group's quota.
int32_t availableProcessors();

// The tightest limits of a control group and its ancestors.
class ControlGroups {
 public:
  // Given the paths of /proc/self/cgroup and /proc/self/mountinfo.
  ControlGroups(const std::string& membership, const std::string& mounts);

  // Each call reads the limit anew.
  std::optional<uint64_t> memoryLimit() const;
  std::optional<uint64_t> processorLimit() const;  // rounded up

 private:
  // The folders of the group, and of each ancestor that a mount shows.
  std::vector<std::string> memoryFolders_;
  std::vector<std::string> processorFolders_;
};

}  // namespace breve
