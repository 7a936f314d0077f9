#include "runtime/flight/chunk_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <system_error>
#include <tuple>

#include "runtime/flight/warnings.h"
#include "vm/base/clocks.h"
#include "vm/base/events.h"

namespace breve::runtime::flight {
namespace {

constexpr uint64_t kHeaderSize = 68;
constexpr uint64_t kGenerationOffset = 64;
constexpr uint8_t kBeingUpdated = 255;  // in place of the generation

constexpr uint64_t kMetadataEvent = 0;
constexpr uint64_t kCheckpointEvent = 1;
// The kinds of checkpoints. Those who stream over a network rebuild the header from the last.
constexpr uint8_t kEndsFlush = 1;
constexpr uint8_t kHoldsHeader = 2;

}  // namespace

ChunkFile::ChunkFile(std::string path, int64_t beginTime, std::chrono::nanoseconds begin)
    : path_(std::move(path)),
      beginTime_(beginTime),
      begin_(begin),
      descriptor_(open(path_.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR)),
      header_{kHeaderSize},
      published_{kHeaderSize} {
  if (descriptor_ < 0 || !write(encode(header_).bytes(), 0)) fail();
}

ChunkFile::~ChunkFile() {
  if (descriptor_ >= 0) close(descriptor_);
}

Encoder ChunkFile::encode(const Header& header) const {
  constexpr uint64_t kMagicAndVersion = 0x464c5200'0002'0001;  // "FLR", 2.1
  constexpr uint8_t kCompressedNumbers = 1;
  constexpr uint8_t kFinalChunk = 2;
  Encoder out;
  for (const uint64_t word : std::initializer_list<uint64_t>{
           kMagicAndVersion, header.size, header.lastCheckpoint, header.metadata,
           static_cast<uint64_t>(beginTime_), static_cast<uint64_t>(header.duration.count()),
           static_cast<uint64_t>(begin_.count()), kNanosecondsPerSecond})
    out.bigEndian(word, sizeof(word));
  out.byte(header.generation);
  out.bigEndian(kCompressedNumbers | (header.isFinal ? kFinalChunk : 0), 3);
  return out;
}

bool ChunkFile::write(std::span<const uint8_t> bytes, uint64_t position) {
  while (!bytes.empty()) {
    const ssize_t count =
        pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(position));
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) return false;
    bytes = bytes.subspan(count);
    position += count;
  }
  return true;
}

void ChunkFile::fail() {
  if (std::exchange(hasFailed_, true)) return;
  warn(fmt::format("cannot write {}: {}. Its later events are lost.", path_,
                   std::generic_category().message(errno)));
}

// Checkpoints form a list, from the newest.
Encoder ChunkFile::beginCheckpoint(uint8_t kind) const {
  Encoder body;
  body.number(kCheckpointEvent);
  body.number(uptime().count());
  body.number(0);
  body.number(header_.lastCheckpoint == 0 ? 0 : header_.lastCheckpoint - header_.size);
  body.byte(kind);
  return body;
}

void ChunkFile::appendEvent(const Encoder& body) {
  Encoder event;
  event.event(body.bytes());
  if (!hasFailed_ && !write(event.bytes(), header_.size)) fail();
  header_.size += event.size();
}

void ChunkFile::append(const Batch& batch) {
  if (!hasFailed_ && !write(batch.events.bytes(), header_.size)) fail();
  header_.size += batch.events.size();
  if (batch.pools.empty()) return;
  Encoder body = beginCheckpoint(0);
  body.number(batch.pools.size());
  for (const auto& [type, pool] : batch.pools) {
    body.number(type);
    body.number(pool.count);
    body.append(pool.entries.bytes());
  }
  header_.lastCheckpoint = header_.size;
  appendEvent(body);
}

void ChunkFile::appendEnding(const Metadata& metadata) {
  if (std::exchange(metadataNumber_, metadata.number) != metadata.number) {
    Encoder body;
    for (const uint64_t number :
         {kMetadataEvent, static_cast<uint64_t>(uptime().count()), uint64_t{0}, metadata.number})
      body.number(number);
    body.append(metadata.bytes);
    header_.metadata = header_.size;
    appendEvent(body);
  }
  Encoder body = beginCheckpoint(kHoldsHeader | kEndsFlush);
  // One pool, with one entry, whose key is 1.
  for (const uint64_t number : std::initializer_list<uint64_t>{
           1, static_cast<uint64_t>(typeNamed("jdk.types.ChunkHeader").id), 1, 1, kHeaderSize})
    body.number(number);
  header_.lastCheckpoint = header_.size;
  Header after = header_;
  after.size += 1 + body.size() + kHeaderSize;  // the event is short, so its size takes one byte
  body.append(encode(after).bytes());
  appendEvent(body);
  assert(header_.size == after.size);
}

// A reader takes the header only if it sees the same generation before and after.
void ChunkFile::publish() {
  if (!hasFailed_) published_ = header_;
  const Encoder header = encode(published_);
  if (!write({&kBeingUpdated, 1}, kGenerationOffset) ||
      !write(header.bytes().first(kGenerationOffset), 0) ||
      !write(header.bytes().subspan(kGenerationOffset), kGenerationOffset))
    fail();
}

void ChunkFile::flush(const Metadata& metadata) {
  header_.duration = uptime() - begin_;
  header_.generation = header_.generation % (kBeingUpdated - 1) + 1;
  appendEnding(metadata);
  publish();
}

void ChunkFile::finish(const Metadata& metadata, std::chrono::nanoseconds end, bool isFinal) {
  const auto tryToFinish = [&] {
    header_.duration = end - begin_;
    header_.generation = 0;
    header_.isFinal = isFinal;
    appendEnding(metadata);
  };
  tryToFinish();
  if (hasFailed_) {
    // Dropping what no flush has covered may make room for the ending.
    std::ignore = ftruncate(descriptor_, static_cast<off_t>(published_.size));
    header_ = published_;
    if (header_.metadata == 0) {
      hasFailed_ = false;
      metadataNumber_ = 0;
      tryToFinish();
    }
    published_.generation = 0;
    published_.isFinal = isFinal;
  }
  publish();
  std::ignore = ftruncate(descriptor_, static_cast<off_t>(published_.size));
}

}  // namespace breve::runtime::flight
