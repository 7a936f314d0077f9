#include "vm/heap/machine_limits.h"

#include <fcntl.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <charconv>
#include <chrono>
#include <span>

#include "vm/base/address_space.h"
#include "vm/base/events.h"
#include "vm/base/settings.h"
#include "vm/base/text.h"

namespace breve {
namespace {

// Empty if there is no such file.
std::string readKernelFile(const std::string& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return {};
  std::string text;
  std::array<char, 4 * kKiB> buffer;
  for (ssize_t count = 0; (count = read(file, buffer.data(), buffer.size())) > 0;) {
    text.append(buffer.data(), count);
  }
  close(file);
  return text;
}

// Nothing for "max" and "-1", which mean no limit.
std::optional<uint64_t> leadingNumber(std::string_view text) {
  uint64_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number == 0 ? std::nullopt : std::optional(number);
}

std::optional<uint64_t> readMemoryLimit(const std::string& folder) {
  const std::string limit = readKernelFile(folder + "/memory.max");
  return leadingNumber(limit.empty() ? readKernelFile(folder + "/memory.limit_in_bytes") : limit);
}

std::optional<uint64_t> readProcessorLimit(const std::string& folder) {
  std::string quotaAndPeriod = readKernelFile(folder + "/cpu.max");
  if (quotaAndPeriod.empty()) {
    quotaAndPeriod = readKernelFile(folder + "/cpu.cfs_quota_us") + ' ' +
                     readKernelFile(folder + "/cpu.cfs_period_us");
  }
  std::string_view rest = quotaAndPeriod;
  const std::optional<uint64_t> quota = leadingNumber(takeUntil(rest, ' '));
  const std::optional<uint64_t> period = leadingNumber(rest);
  if (!quota || !period) return std::nullopt;
  return (*quota + *period - 1) / *period;
}

bool isListed(std::string_view name, std::string_view list) {
  while (!list.empty()) {
    if (takeUntil(list, ',') == name) return true;
  }
  return false;
}

struct Group {
  std::string_view path;  // empty for the root
  bool isVersion2;
};

// A line is "id:controllers:path". The line for cgroup v2 lists no controllers, and stands for all
// that no v1 line lists.
std::optional<Group> findGroup(std::string_view membership, std::string_view controller) {
  std::optional<Group> unified;
  while (!membership.empty()) {
    std::string_view path = takeUntil(membership, '\n');
    takeUntil(path, ':');
    const std::string_view controllers = takeUntil(path, ':');
    if (path == "/") path = {};
    if (isListed(controller, controllers)) return Group{path, false};
    if (controllers.empty()) unified = Group{path, true};
  }
  return unified;
}

// The kernel writes a space in a mount's paths as \040, and so on.
std::string unescaped(std::string_view field) {
  constexpr size_t kDigits = 3;
  std::string path(takeUntil(field, '\\'));
  while (field.size() >= kDigits) {
    uint8_t letter = 0;
    std::from_chars(field.data(), field.data() + kDigits, letter, 8);
    field.remove_prefix(kDigits);
    path += static_cast<char>(letter);
    path += takeUntil(field, '\\');
  }
  return path;
}

struct Mount {
  std::string root;  // the group that it shows; empty for the root of all
  std::string folder;
};

// A line is "id parent device root folder options... - type source controllers".
std::vector<Mount> findMounts(std::string_view lines, std::string_view controller, Group group) {
  std::vector<Mount> mounts;
  while (!lines.empty()) {
    std::string_view line = takeUntil(lines, '\n');
    const size_t dash = line.find(group.isVersion2 ? " - cgroup2 " : " - cgroup ");
    if (dash == std::string_view::npos) continue;
    if (!group.isVersion2 && !isListed(controller, line.substr(line.rfind(' ') + 1))) continue;
    for (int skipped = 0; skipped < 3; ++skipped) takeUntil(line, ' ');
    const std::string_view root = takeUntil(line, ' ');
    mounts.push_back({root == "/" ? "" : unescaped(root), unescaped(takeUntil(line, ' '))});
  }
  return mounts;
}

// The folders from the group's up to the mount's. In a container, namespaces may give the group one
// name in /proc/self/cgroup and another in the mount. If no mount matches, the last is taken to
// show the container's own group.
std::vector<std::string> findFolders(std::string_view membership, std::string_view mountLines,
                                     std::string_view controller) {
  const std::optional<Group> group = findGroup(membership, controller);
  if (!group) return {};
  const std::vector<Mount> mounts = findMounts(mountLines, controller, *group);
  std::vector<std::string> folders;
  for (const Mount& mount : mounts) {
    if (!group->path.starts_with(mount.root)) continue;
    std::string_view below = group->path.substr(mount.root.size());
    if ((!below.empty() && !below.starts_with('/')) || below.starts_with("/../")) continue;
    for (; !below.empty(); below = below.substr(0, below.rfind('/'))) {
      folders.push_back(mount.folder + std::string(below));
    }
    folders.push_back(mount.folder);
  }
  if (folders.empty() && !mounts.empty()) folders.push_back(mounts.back().folder);
  return folders;
}

std::optional<uint64_t> tightest(std::span<const std::string> folders,
                                 std::optional<uint64_t> (*read)(const std::string& folder)) {
  std::optional<uint64_t> least;
  for (const std::string& folder : folders) {
    if (const auto limit = read(folder)) least = std::min(*limit, least.value_or(*limit));
  }
  return least;
}

uint64_t withinContainer(uint64_t machine,
                         std::optional<uint64_t> (ControlGroups::*limit)() const) {
  if (!settings.containerSupport) return machine;
  [[clang::no_destroy]] static const ControlGroups groups("/proc/self/cgroup",
                                                          "/proc/self/mountinfo");
  return std::min(machine, (groups.*limit)().value_or(machine));
}

// Libraries ask often, and reading the quota takes several system calls.
uint64_t recentProcessorQuota() {
  constexpr std::chrono::milliseconds kLifetime{20};
  static constinit std::atomic<uint64_t> quota = 0;
  static constinit std::atomic<std::chrono::nanoseconds> expiry{};
  if (const std::chrono::nanoseconds now = uptime(); now >= expiry.load()) {
    quota = withinContainer(INT32_MAX, &ControlGroups::processorLimit);
    expiry = now + kLifetime;
  }
  return quota;
}

}  // namespace

ControlGroups::ControlGroups(const std::string& membership, const std::string& mounts) {
  const std::string groupLines = readKernelFile(membership);
  const std::string mountLines = readKernelFile(mounts);
  memoryFolders_ = findFolders(groupLines, mountLines, "memory");
  processorFolders_ = findFolders(groupLines, mountLines, "cpu");
}

std::optional<uint64_t> ControlGroups::memoryLimit() const {
  return tightest(memoryFolders_, readMemoryLimit);
}

std::optional<uint64_t> ControlGroups::processorLimit() const {
  return tightest(processorFolders_, readProcessorLimit);
}

uint64_t availableMemory() {
  return withinContainer(sysconf(_SC_PHYS_PAGES) * pageSize(), &ControlGroups::memoryLimit);
}

int32_t availableProcessors() {
  if (settings.activeProcessors > 0) return static_cast<int32_t>(settings.activeProcessors);
  cpu_set_t allowed;
  const int64_t machine = sched_getaffinity(0, sizeof(allowed), &allowed) == 0
                              ? CPU_COUNT(&allowed)
                              : sysconf(_SC_NPROCESSORS_ONLN);
  return static_cast<int32_t>(std::min<uint64_t>(machine, recentProcessorQuota()));
}

}  // namespace breve
