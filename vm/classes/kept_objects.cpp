#include "vm/classes/kept_objects.h"

#include <algorithm>

#include "vm/base/mutex.h"
#include "vm/classes/loader.h"
#include "vm/heap/heap.h"
#include "vm/library/loading_names.h"

namespace breve {
namespace {

// Kept objects lie in a chain of pinned arrays, each of which refers to the one before in its first
// element. Their sizes double from 32 bytes, as most classes keep little, up to 1 KiB.
constexpr int32_t kHeaderElements = kArrayBaseOffset / sizeof(Reference);
constexpr int32_t kFirstChunkLength = 8 - kHeaderElements;
constexpr int32_t kLongestChunk = 256 - kHeaderElements;

constinit Mutex<LockRank::kKeptObjects> keepMutex;

Array* newestChunk(const Class& type) {
  return static_cast<Array*>(library::loading::mirrorKept.get(type.mirror.get()));
}

bool hasRoom(const Class& type) {
  const Array* chunk = newestChunk(type);
  return chunk != nullptr && type.keptCount < chunk->length;
}

int32_t nextChunkLength(const Array* chunk) {
  if (chunk == nullptr) return kFirstChunkLength;
  return std::min((2 * chunk->length) + kHeaderElements, kLongestChunk);
}

}  // namespace

const Reference* keepWithClass(Thread& thread, Class& type, Handle object) {
  thread.assertMayReachSafepoint();
  std::unique_lock lock(keepMutex);
  if (!hasRoom(type)) {
    const int32_t length = nextChunkLength(newestChunk(type));
    lock.unlock();
    Array* fresh =
        newPinnedArray(thread, arrayClassOf(thread, library::object.load(thread)), length);
    lock.lock();
    if (!hasRoom(type)) {
      fresh->put(0, newestChunk(type));
      library::loading::mirrorKept.set(type.mirror.get(), fresh);
      type.keptCount = 1;
    }
  }
  Array* chunk = newestChunk(type);
  chunk->put(type.keptCount, object.get());
  return &chunk->elements<Reference>()[type.keptCount++];
}

}  // namespace breve
