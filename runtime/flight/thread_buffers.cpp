#include "runtime/flight/thread_buffers.h"

#include <algorithm>
#include <list>
#include <memory>

#include "runtime/flight/output.h"
#include "vm/heap/global_roots.h"
#include "vm/library/flight_names.h"
#include "vm/library/thread_names.h"

namespace breve::runtime::flight {
namespace {

namespace names = library::flight;

constexpr size_t kLargestEvent = 256 * kMiB;

// Other threads use only the first four members, and hold the journal's lock for that.
struct ThreadBuffer {
  std::vector<uint8_t> memory;
  uint8_t* drained = nullptr;
  std::atomic<uint8_t*> committed = nullptr;  // JDK 17 stores here directly
  bool isExcluded = false;

  Handle writer;
  int64_t threadId = 0;  // these two say what the writer was last made ready for
  uint64_t revision = 0;
  bool mustRestart = false;  // set while the world is stopped

  void drain(const LockedJournal& journal) {
    uint8_t* end = committed.load(std::memory_order_acquire);
    if (!isExcluded) journal->addEvents({drained, end});
    drained = end;
  }
};

// Guarded by the journal's lock.
struct Threads {
  std::list<ThreadBuffer> buffers;
  std::unordered_set<int64_t> excluded;
};

Threads& threads(const LockedJournal& /*journal*/) {
  static Threads& instance = *new Threads;
  return instance;
}

// Goes up with each epoch, and when a thread is excluded or included.
constinit std::atomic<uint64_t> revision = 1;
constinit std::atomic<size_t> usualSize = 8 * kKiB;
constinit thread_local ThreadBuffer* own = nullptr;
constinit thread_local std::optional<std::list<ThreadBuffer>::iterator> ownEntry;

int64_t addressOf(const void* place) { return reinterpret_cast<int64_t>(place); }

void prepareWriter(Thread& thread) {
  const LockedJournal journal;
  own->drain(journal);
  own->revision = revision;
  own->threadId = library::threadId.get(thread.currentThread);
  own->isExcluded = isExcluded(journal, thread.currentThread);
  if (!own->isExcluded) journal->keyOf(thread.currentThread);
  const names::WriterNames& fields = names::writer();
  fields.threadId.set(own->writer, own->threadId);
  if (library::since(21)) fields.isExcluded.set(own->writer, own->isExcluded);
  if (library::since(25))
    fields.pinsThread.set(own->writer, thread.currentThread != thread.javaThread);
}

// Moves the unfinished event to the start of a buffer of that size.
void renewBuffer(size_t size, size_t used) {
  const LockedJournal journal;
  own->drain(journal);
  if (size == own->memory.size()) {
    std::copy_n(own->drained, used, own->memory.data());
  } else {
    std::vector<uint8_t> memory(size);
    std::copy_n(own->drained, used, memory.data());
    own->memory = std::move(memory);
  }
  own->committed = own->drained = own->memory.data();
  const names::WriterNames& fields = names::writer();
  fields.start.set(own->writer, addressOf(own->drained));
  fields.position.set(own->writer, addressOf(own->drained + used));
  fields.end.set(own->writer, addressOf(own->drained + size));
}

}  // namespace

Object* currentWriter(Thread& thread) {
  if (own == nullptr) return nullptr;
  if (own->revision != revision.load(std::memory_order_relaxed) ||
      own->threadId != library::threadId.get(thread.currentThread))
    prepareWriter(thread);
  own->mustRestart = false;
  return own->writer.get();
}

Object* newWriter(Thread& thread) {
  const names::WriterNames& fields = names::writer();
  Object* writer = fields.type.allocate(thread);
  if (own != nullptr) return currentWriter(thread);  // initializing the class has recorded an event
  {
    const LockedJournal journal;
    std::list<ThreadBuffer>& buffers = threads(journal).buffers;
    ownEntry = buffers.emplace(buffers.end());
    own = &buffers.back();
    own->writer = newGlobalRoot(writer);
  }
  fields.isValid.set(writer, true);
  if (!library::since(21)) fields.placeOfStart.set(writer, addressOf(&own->committed));
  renewBuffer(usualSize, 0);
  return currentWriter(thread);
}

void makeRoom(Thread& thread, int32_t used, int32_t requested) {
  const size_t needed = static_cast<size_t>(used) + static_cast<size_t>(requested);
  if (needed > kLargestEvent) {
    names::writer().isValid.set(own->writer, false);
    return;
  }
  renewBuffer(needed <= usualSize ? usualSize.load() : needed + (needed / 2), used);
  keepUp(thread);
}

int64_t commitEvent(Thread& thread, int64_t end) {
  if (own->mustRestart) {
    currentWriter(thread);
    return addressOf(own->committed);
  }
  own->committed.store(reinterpret_cast<uint8_t*>(end), std::memory_order_release);
  return end;
}

void freeThreadBuffer() {
  if (!ownEntry) return;
  const LockedJournal journal;
  own->drain(journal);
  freeGlobalRoot(own->writer);
  threads(journal).buffers.erase(*ownEntry);
  ownEntry.reset();
  own = nullptr;
}

void setThreadBufferSize(size_t bytes) { usualSize = std::clamp(bytes, 4 * kKiB, kLargestEvent); }

void drainThreadBuffers(const LockedJournal& journal) {
  for (ThreadBuffer& buffer : threads(journal).buffers) buffer.drain(journal);
}

void restartThreadBuffers(const LockedJournal& journal) {
  assertWorldStopped();
  ++revision;
  for (ThreadBuffer& buffer : threads(journal).buffers) {
    buffer.mustRestart = true;
    if (!library::since(21)) {
      names::writer().isNotified.set(buffer.writer, true);
      // A writer that has looked at that already has moved its start, and is about to commit.
      buffer.committed = reinterpret_cast<uint8_t*>(names::writer().start.get(buffer.writer));
    }
    buffer.drain(journal);
  }
  const Class* pool = names::stringPool.ifLoaded();
  if (library::since(21) && pool != nullptr && pool->isInitialized())
    names::stringGeneration.setStatic(
        static_cast<int16_t>(names::stringGeneration.getStatic() + 1));
}

void setExcluded(Object* javaThread, bool isExcluded) {
  const LockedJournal journal;
  const int64_t id = library::threadId.get(javaThread);
  if (isExcluded) {
    threads(journal).excluded.insert(id);
  } else {
    threads(journal).excluded.erase(id);
  }
  ++revision;
}

bool isExcluded(const LockedJournal& journal, Object* javaThread) {
  return threads(journal).excluded.contains(library::threadId.get(javaThread));
}

}  // namespace breve::runtime::flight
