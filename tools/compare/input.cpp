#include "tools/compare/input.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <memory>

#include "tools/cli/files.h"

namespace breve::tools {
namespace {

namespace fs = std::filesystem;

// A pipe may have no end, and must not fill the disk.
constexpr size_t kLargestCopy = size_t{1} << 30;

using File = std::unique_ptr<FILE, decltype(&std::fclose)>;

int duplicate(int descriptor) { return fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1); }

// Copies `source` into a file with no name, so that nothing is left if the tool is killed.
int copyOf(FILE* source, const fs::path& name) {
  const File copy = [] {
    const TemporaryFolder folder;
    return File(std::fopen((folder / "input").c_str(), "we"), std::fclose);
  }();
  if (copy == nullptr) failTo("keep a copy of", name);
  std::vector<char> buffer(size_t{64} * 1024);
  size_t total = 0;
  while (std::feof(source) == 0) {
    const size_t size = std::fread(buffer.data(), 1, buffer.size(), source);
    if (std::ferror(source) != 0) failTo("read", name);
    if (std::fwrite(buffer.data(), 1, size, copy.get()) != size) failTo("keep a copy of", name);
    total += size;
    if (total > kLargestCopy) {
      throw std::runtime_error(fmt::format(
          "{} gives over 1 GiB. Save the input in a file, and name that", name.native()));
    }
  }
  if (std::fflush(copy.get()) != 0) failTo("keep a copy of", name);
  return duplicate(fileno(copy.get()));
}

int openRepeatably(const fs::path& name) {
  // Standard input may be a socket, which cannot be opened by its name.
  const File source(
      name == "/dev/stdin" ? fdopen(duplicate(STDIN_FILENO), "r") : std::fopen(name.c_str(), "re"),
      std::fclose);
  struct stat status{};
  if (source == nullptr || fstat(fileno(source.get()), &status) != 0) failTo("read", name);
  const int descriptor = fileno(source.get());
  const bool isRepeatable = S_ISREG(status.st_mode)
                                ? lseek(descriptor, 0, SEEK_CUR) == 0
                                : S_ISCHR(status.st_mode) && isatty(descriptor) == 0;
  return isRepeatable ? duplicate(descriptor) : copyOf(source.get(), name);
}

}  // namespace

RepeatableInput::RepeatableInput(const fs::path& source) : descriptor_(openRepeatably(source)) {
  if (descriptor_ < 0) failTo("read", source);
}

RepeatableInput::~RepeatableInput() { close(descriptor_); }

fs::path RepeatableInput::path() const { return fmt::format("/proc/self/fd/{}", descriptor_); }

bool hasUnreadInput() {
  int bytes = 0;
  return isatty(STDIN_FILENO) == 0 && ioctl(STDIN_FILENO, FIONREAD, &bytes) == 0 && bytes > 0;
}

}  // namespace breve::tools
