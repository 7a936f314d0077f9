// The small readers. The input stands in turn for a JDK's release file, the files of a control
// group, an entry of the cache, and the options in an argument file.
#include <filesystem>
#include <fstream>

#include "runtime/cache/store.h"
#include "runtime/installation/jdk.h"
#include "runtime/options/options.h"
#include "tests/fuzz/readers/fuzz_target.h"
#include "tools/cli/files.h"
#include "vm/heap/machine_limits.h"

namespace breve::test {
namespace {

const tools::TemporaryFolder& scratch() {
  [[clang::always_destroy]] static const tools::TemporaryFolder folder;
  return folder;
}

void put(const std::filesystem::path& path, std::string_view content) {
  std::filesystem::create_directories(path.parent_path());
  std::ofstream(path, std::ios::binary) << content;
}

void readRelease(std::string_view text) {
  put(scratch() / "jdk/lib/modules", "");
  put(scratch() / "jdk/release", text);
  runtime::jdkAt(scratch() / "jdk");
}

// The path of a group stays within the folder unless it has "..", which no kernel writes.
void readControlGroups(std::string_view text) {
  if (text.find("..") != std::string_view::npos) return;
  const size_t middle = std::min(text.find('\f'), text.size());
  put(scratch() / "membership", text.substr(middle));
  for (const char* name : {"groups/memory.max", "groups/cpu.max", "groups/cpu/cpu.cfs_quota_us"})
    put(scratch() / name, text.substr(0, middle));
  const std::string mount = "1 0 0:1 / " + (scratch() / "groups").string();
  put(scratch() / "mounts",
      mount + " rw - cgroup2 none rw\n" + mount + "/cpu rw - cgroup none cpu\n");
  const ControlGroups groups(scratch() / "membership", scratch() / "mounts");
  groups.memoryLimit();
  groups.processorLimit();
}

// Whatever is in the entry, it is not what was saved there.
void readCacheEntry(std::string_view text) {
  static const runtime::Store store = [] {
    const runtime::Store made = *runtime::Store::openIn(scratch() / "cache", 1 << 20);
    made.write("entry", {}, {});
    return made;
  }();
  static const std::string path = store.folder() + '/' + store.files().at(0).name;
  put(path, text);
  if (const auto content = store.read("entry", {}); content && !content->empty()) std::abort();
}

void readOptions(std::string_view text) {
  try {
    runtime::parseOptions(runtime::splitOptionWords(text));
  } catch (const runtime::OptionError&) {
    return;
  }
}

}  // namespace

void readInput(std::span<const uint8_t> input) {
  if (input.empty()) return;
  constexpr std::array kReaders{readRelease, readControlGroups, readCacheEntry, readOptions};
  kReaders[input[0] % kReaders.size()](
      {reinterpret_cast<const char*>(input.data()) + 1, input.size() - 1});
}

}  // namespace breve::test
