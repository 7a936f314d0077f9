#include "runtime/management/dump_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <system_error>
#include <utility>

namespace breve::runtime {
namespace {

constexpr size_t kBlockSize = size_t{1} << 20;
constexpr uint32_t kHighestLevel = 9;

}  // namespace

DumpFile::DumpFile(std::string path, uint32_t gzipLevel)
    : path_(std::move(path)), level_(static_cast<int>(gzipLevel)) {
  if (gzipLevel > kHighestLevel) throw DumpError("the level of compression must be from 1 to 9");
  block_.reserve(kBlockSize);
  if (gzipLevel != 0) {
    // The JDK's own zlib. Each block becomes one member of the gzip file.
    static const JdkLibrary zip("zip");
    size_t room = 0;
    size_t scratchSize = 0;
    if (const char* error = zip.require<const char*(size_t, size_t*, size_t*, int)>(
            "ZIP_GZip_InitParams")(kBlockSize, &room, &scratchSize, level_))
      throw DumpError(error);
    compress_ = zip.require<Compress>("ZIP_GZip_Fully");
    compressed_.resize(room);
    scratch_.resize(scratchSize);
  }
  descriptor_ = open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (descriptor_ < 0) fail("create");
}

DumpFile::~DumpFile() {
  if (descriptor_ < 0) return;
  close(descriptor_);
  unlink(path_.c_str());
}

void DumpFile::fail(std::string_view action) const {
  throw DumpError(
      fmt::format("Unable to {} {}: {}", action, path_, std::generic_category().message(errno)));
}

void DumpFile::write(std::span<const uint8_t> bytes) {
  while (!bytes.empty()) {
    const std::span part = bytes.first(std::min(bytes.size(), kBlockSize - block_.size()));
    block_.insert(block_.end(), part.begin(), part.end());
    bytes = bytes.subspan(part.size());
    if (block_.size() == kBlockSize) flush();
  }
}

void DumpFile::flush() {
  std::span<const uint8_t> rest = block_;
  if (compress_ != nullptr && !block_.empty()) {
    const char* error = nullptr;
    rest = {compressed_.data(),
            compress_(block_.data(), block_.size(), compressed_.data(), compressed_.size(),
                      scratch_.data(), scratch_.size(), level_, nullptr, &error)};
    if (error != nullptr) throw DumpError(error);
  }
  size_ += rest.size();
  while (!rest.empty()) {
    const ssize_t written = TEMP_FAILURE_RETRY(::write(descriptor_, rest.data(), rest.size()));
    if (written < 0) fail("write");
    rest = rest.subspan(written);
  }
  block_.clear();
}

uint64_t DumpFile::finish() {
  flush();
  if (close(std::exchange(descriptor_, -1)) == 0) return size_;
  const int error = errno;
  unlink(path_.c_str());
  errno = error;
  fail("write");
}

}  // namespace breve::runtime
