#include "vm/heap/machine_limits.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "vm/base/address_space.h"
#include "vm/base/settings.h"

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

// Removes and returns what comes before the first `separator`.
std::string_view takeField(std::string_view& text, char separator) {
  const std::string_view field = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(field.size() + 1, text.size()));
  return field;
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
  const std::optional<uint64_t> quota = leadingNumber(takeField(rest, ' '));
  const std::optional<uint64_t> period = leadingNumber(rest);
  if (!quota || !period) return std::nullopt;
  return (*quota + *period - 1) / *period;
}

uint64_t withinContainer(uint64_t machine,
                         std::optional<uint64_t> (ControlGroups::*limit)() const) {
  if (!settings.containerSupport) return machine;
  static const ControlGroups groups("/proc/self/cgroup", "/sys/fs/cgroup");
  return std::min(machine, (groups.*limit)().value_or(machine));
}

}  // namespace

ControlGroups::ControlGroups(const std::string& membership, std::string mount)
    : membership_(readKernelFile(membership)), mount_(std::move(mount)) {}

// A line is "id:controllers:path", with no controllers in version 2. Inside a container, the mount
// may show the group itself, which the walk then finds as the last ancestor.
std::optional<uint64_t> ControlGroups::tightest(std::string_view controller, Reader read) const {
  std::optional<uint64_t> tightest;
  for (std::string_view lines = membership_; !lines.empty();) {
    std::string_view path = takeField(lines, '\n');
    takeField(path, ':');
    const std::string_view controllers = takeField(path, ':');
    bool applies = controllers.empty();
    for (std::string_view names = controllers; !names.empty();) {
      applies |= takeField(names, ',') == controller;
    }
    if (path == "/") path = {};
    while (applies) {
      if (const auto limit = read(fmt::format("{}/{}{}", mount_, controllers, path))) {
        tightest = std::min(*limit, tightest.value_or(*limit));
      }
      applies = path.starts_with('/');
      path = path.substr(0, path.rfind('/'));
    }
  }
  return tightest;
}

std::optional<uint64_t> ControlGroups::memoryLimit() const {
  return tightest("memory", readMemoryLimit);
}

std::optional<uint64_t> ControlGroups::processorLimit() const {
  return tightest("cpu", readProcessorLimit);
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
  // Libraries ask often, and reading the quota takes several system calls.
  static const uint64_t quota = withinContainer(INT32_MAX, &ControlGroups::processorLimit);
  return static_cast<int32_t>(std::min<uint64_t>(machine, quota));
}

}  // namespace breve
