#include "runtime/flight/output.h"

#include <deque>
#include <memory>

#include "runtime/flight/chunk_file.h"
#include "runtime/flight/thread_buffers.h"
#include "vm/base/clocks.h"
#include "vm/base/events.h"
#include "vm/threads/safepoint.h"

namespace breve::runtime::flight {
namespace {

constexpr size_t kLargeJournal = 256 * kKiB;
// The ring drops a whole epoch at a time.
constexpr size_t kEpochsInRing = 8;

constinit std::atomic<bool> isOn = false;
constinit std::atomic<bool> isFinalChunk = false;
constinit std::atomic<uint64_t> memorySize = 10 * kMiB;
constinit std::atomic<uint64_t> chunkSize = 12 * kMiB;
constinit std::atomic<uint64_t> writtenSize = 0;
constinit std::atomic<int64_t> beginTime = 0;

class Output {
 public:
  explicit Output(Thread& thread) : thread_(thread), lock_(thread, mutex) {}

  void rotate(const std::optional<std::string>& path) {
    Batch last = endEpoch();
    const std::chrono::nanoseconds now = uptime();
    beginTime = std::max(timeNow(), beginTime + 1);
    const SafeRegion safe(thread_);
    store(std::move(last));
    if (state_.chunk) state_.chunk->finish(state_.metadata, now, isFinalChunk.exchange(false));
    state_.chunk.reset();
    writtenSize = 0;
    if (!path) return;
    state_.chunk.emplace(*path, beginTime, now);
    for (const Batch& batch : std::exchange(state_.ring, {})) state_.chunk->append(batch);
  }

  void end() {
    if (state_.chunk) rotate(std::nullopt);
    endEpoch();
    state_.ring.clear();
  }

  void flush() {
    if (!state_.chunk) return;
    Batch batch = takeAll();
    const SafeRegion safe(thread_);
    store(std::move(batch));
    state_.chunk->flush(state_.metadata);
  }

  void keepUp() {
    if (LockedJournal()->size() < largeSize()) return;
    Batch batch = state_.chunk ? LockedJournal()->take() : endEpoch();
    const SafeRegion safe(thread_);
    store(std::move(batch));
  }

  void setMetadata(std::vector<uint8_t> bytes) {
    state_.metadata = {state_.metadata.number + 1, std::move(bytes)};
  }

 private:
  struct State {
    std::optional<ChunkFile> chunk;
    std::deque<Batch> ring;  // of whole epochs
    Metadata metadata;
  };

  static State& state() {
    static State& instance = *new State;
    return instance;
  }

  static Batch takeAll() {
    const LockedJournal journal;
    drainThreadBuffers(journal);
    return journal->take();
  }

  size_t largeSize() const { return state_.chunk ? kLargeJournal : memorySize / kEpochsInRing; }

  // With the world stopped, no event is half way between getting a key and being added.
  Batch endEpoch() {
    const StoppedWorld stopped(thread_);
    const LockedJournal journal;
    restartThreadBuffers(journal);
    journal->beginEpoch();
    return journal->take();
  }

  void store(Batch batch) {
    if (state_.chunk) {
      state_.chunk->append(batch);
      writtenSize = state_.chunk->size();
    } else if (isOn) {
      state_.ring.push_back(std::move(batch));
      size_t total = 0;
      for (const Batch& each : state_.ring) total += each.size();
      for (; total > memorySize && state_.ring.size() > 1; state_.ring.pop_front())
        total -= state_.ring.front().size();
    }
  }

  static inline constinit Mutex<LockRank::kFlightOutput> mutex;

  Thread& thread_;
  SafepointLock<LockRank::kFlightOutput> lock_;
  State& state_ = state();
};

}  // namespace

bool isRecording() { return isOn; }
void beginRecording() { isOn = true; }

void endRecording(Thread& thread) {
  Output(thread).end();
  isOn = false;
}

void setOutput(Thread& thread, const std::optional<std::string>& path) {
  Output(thread).rotate(path);
}

void markChunkFinal() { isFinalChunk = true; }

void setMetadata(Thread& thread, std::vector<uint8_t> bytes) {
  Output(thread).setMetadata(std::move(bytes));
}

void flush(Thread& thread) { Output(thread).flush(); }

void keepUp(Thread& thread) {
  if (LockedJournal()->size() >= std::min<size_t>(kLargeJournal, memorySize / kEpochsInRing))
    Output(thread).keepUp();
}

int64_t chunkBeginTime() { return beginTime; }

int64_t timeNow() {
  const timespec now = readClock(CLOCK_REALTIME);
  return now.tv_sec * kNanosecondsPerSecond + now.tv_nsec;
}

void setMemorySize(uint64_t bytes) { memorySize = std::max<uint64_t>(bytes, kMiB); }
void setChunkSize(uint64_t bytes) { chunkSize = bytes; }
bool isChunkFull() { return writtenSize > chunkSize; }

}  // namespace breve::runtime::flight
