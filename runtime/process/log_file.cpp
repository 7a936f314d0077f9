#include "runtime/process/log_file.h"

#include <fmt/core.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <utility>

#include "vm/base/fatal.h"

namespace breve::runtime {

namespace fs = std::filesystem;

LogFile::LogFile(std::string path, LogRotation rotation)
    : path_(std::move(path)), rotation_(rotation) {
  const bool overwrites = rotation_.fileCount == 0;
  if (!overwrites) setAside();  // what cannot be moved is added to
  file_ = std::fopen(path_.c_str(), overwrites ? "we" : "ae");
  if (file_ == nullptr) {
    refuseToStart(fmt::format("cannot write the log {}: {}", path_, std::strerror(errno)));
  }
}

// Each line is flushed, so that a crash loses none.
void LogFile::write(std::string_view line) {
  const std::scoped_lock lock(mutex_);
  size_ += std::fwrite(line.data(), 1, line.size(), file_);
  std::fflush(file_);
  if (rotation_.fileCount == 0 || rotation_.fileSize == 0 || size_ < rotation_.fileSize) return;
  size_ = 0;
  if (!setAside()) return;
  if (FILE* next = std::fopen(path_.c_str(), "ae")) std::fclose(std::exchange(file_, next));
}

// True if the name is now free. A device, a pipe or a link, such as /dev/stdout, stays where it is.
bool LogFile::setAside() {
  std::error_code error;
  const fs::file_type type = fs::symlink_status(path_, error).type();
  if (type != fs::file_type::regular) return type == fs::file_type::not_found;
  const uint32_t number = lastArchive_ ? (*lastArchive_ + 1) % rotation_.fileCount : firstArchive();
  if (std::rename(path_.c_str(), archiveName(number).c_str()) != 0) return false;
  lastArchive_ = number;
  return true;
}

std::string LogFile::archiveName(uint32_t number) const {
  return fmt::format("{}.{:0{}}", path_, number, std::to_string(rotation_.fileCount - 1).size());
}

// The first number that is free, or else that of the oldest file.
uint32_t LogFile::firstArchive() const {
  uint32_t oldest = 0;
  auto oldestTime = fs::file_time_type::max();
  for (uint32_t number = 0; number < rotation_.fileCount; ++number) {
    std::error_code error;
    const fs::file_time_type time = fs::last_write_time(archiveName(number), error);
    if (error) return number;
    if (time < oldestTime) {
      oldest = number;
      oldestTime = time;
    }
  }
  return oldest;
}

}  // namespace breve::runtime
