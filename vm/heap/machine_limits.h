// How much of the machine this process may use: its hardware, less what its CPU affinity and its
// control groups (version 1 or 2) withhold.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace breve {

uint64_t availableMemory();
int32_t availableProcessors();

// The tightest limits of a control group and its ancestors.
class ControlGroups {
 public:
  // `membership` is the path of /proc/self/cgroup, and `mount` that of /sys/fs/cgroup.
  ControlGroups(const std::string& membership, std::string mount);

  std::optional<uint64_t> memoryLimit() const;
  std::optional<uint64_t> processorLimit() const;  // rounded up

 private:
  using Reader = std::optional<uint64_t> (*)(const std::string& folder);
  std::optional<uint64_t> tightest(std::string_view controller, Reader read) const;

  std::string membership_;
  std::string mount_;
};

}  // namespace breve
