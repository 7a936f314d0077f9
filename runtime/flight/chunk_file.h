// One chunk of a recording, which readers may follow while it grows. They trust only what its
// header covers.
#pragma once

#include <chrono>
#include <string>

#include "runtime/flight/journal.h"

namespace breve::runtime::flight {

// The library's description of all types. Its number changes with it.
struct Metadata {
  uint64_t number = 0;
  std::vector<uint8_t> bytes;
};

// If the file cannot be written, that is reported once, and the chunk ends at its last flush.
class ChunkFile {
 public:
  // `beginTime` is in nanoseconds since 1970, at the uptime `begin`.
  ChunkFile(std::string path, int64_t beginTime, std::chrono::nanoseconds begin);
  ChunkFile(const ChunkFile&) = delete;
  ChunkFile& operator=(const ChunkFile&) = delete;
  ~ChunkFile();

  void append(const Batch& batch);
  // Lets readers see all that has been appended.
  void flush(const Metadata& metadata);
  // `isFinal` tells readers that no chunk will follow.
  void finish(const Metadata& metadata, std::chrono::nanoseconds end, bool isFinal);

  uint64_t size() const { return header_.size; }

 private:
  struct Header {
    uint64_t size;
    uint64_t lastCheckpoint = 0;
    uint64_t metadata = 0;
    std::chrono::nanoseconds duration{};
    uint8_t generation = 1;  // zero once the chunk is finished
    bool isFinal = false;
  };

  Encoder encode(const Header& header) const;
  Encoder beginCheckpoint(uint8_t kind) const;
  void appendEvent(const Encoder& body);
  void appendEnding(const Metadata& metadata);
  void publish();
  bool write(std::span<const uint8_t> bytes, uint64_t position);
  void fail();

  std::string path_;
  int64_t beginTime_;
  std::chrono::nanoseconds begin_;
  int descriptor_;
  bool hasFailed_ = false;
  uint64_t metadataNumber_ = 0;
  Header header_;
  Header published_;
};

}  // namespace breve::runtime::flight
