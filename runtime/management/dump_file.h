// A new file that only its user can read, written in blocks and perhaps compressed.
#pragma once

#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "runtime/jni/jdk_library.h"

namespace breve::runtime {

struct DumpError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// All members throw DumpError. The file is removed again unless it is finished.
class DumpFile {
 public:
  // A `gzipLevel` of zero leaves it plain.
  DumpFile(std::string path, uint32_t gzipLevel);
  DumpFile(const DumpFile&) = delete;
  DumpFile& operator=(const DumpFile&) = delete;
  ~DumpFile();

  void write(std::span<const uint8_t> bytes);

  // Returns the file's size.
  uint64_t finish();

 private:
  using Compress = size_t(const uint8_t* from, size_t size, uint8_t* to, size_t room,
                          uint8_t* scratch, size_t scratchSize, int level, char* comment,
                          const char** error);

  void flush();
  [[noreturn]] void fail(std::string_view action) const;

  std::string path_;
  int level_;
  int descriptor_ = -1;
  uint64_t size_ = 0;
  Compress* compress_ = nullptr;
  std::vector<uint8_t> block_;
  std::vector<uint8_t> compressed_;
  std::vector<uint8_t> scratch_;
};

}  // namespace breve::runtime
