// A log file with rotation. An earlier run's file, and one that has grown to its limit, is renamed
// to NAME.0, NAME.1 and so on, in place of the oldest of those once there are enough.
#pragma once

#include <cstdio>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/options/log_options.h"
#include "vm/base/mutex.h"

namespace breve::runtime {

class LogFile {
 public:
  // Refuses to start if the file cannot be opened.
  LogFile(std::string path, LogRotation rotation);

  // Any thread may call. A full disk is not an error.
  void write(std::string_view line);

 private:
  bool setAside();
  std::string archiveName(uint32_t number) const;
  uint32_t firstArchive() const;

  Mutex<LockRank::kLogFile> mutex_;
  std::string path_;
  LogRotation rotation_;
  FILE* file_ = nullptr;
  size_t size_ = 0;
  std::optional<uint32_t> lastArchive_;
};

}  // namespace breve::runtime
