// The java.lang.Class of a class, and the objects that it keeps alive for the class.
#include <algorithm>

#include "vm/base/mutex.h"
#include "vm/classes/creation.h"
#include "vm/classes/modules.h"
#include "vm/classes/source_modifiers.h"
#include "vm/heap/heap.h"
#include "vm/library/loading_names.h"

namespace breve {
namespace {

// Kept objects lie in pinned arrays, each of which names the one before in its first element.
// Their sizes double from 32 bytes, as most classes keep little, up to 1 KiB.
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

Object* createMirror(Thread& thread, Class& type) {
  layOutStatics(type);
  Object* mirror = newMirror(thread, type);
  mirror->set<uint32_t>(mirroredClassOffset, nearAddress(&type));
  type.mirror = mirror;
  library::mirrorLoader.set(mirror, type.loader->javaLoader());
  library::mirrorModule.set(mirror, type.module().javaModule.get());
  library::mirrorModifiers.set(mirror, sourceModifiers(type));
  library::mirrorIsPrimitive.set(mirror, type.isPrimitive());
  if (type.isArray()) library::mirrorComponentType.set(mirror, type.component->mirror);
  return mirror;
}

const Reference* Class::keep(Thread& thread, Handle object) {
  thread.assertMayReachSafepoint();
  std::unique_lock lock(keepMutex);
  if (!hasRoom(*this)) {
    const int32_t length = nextChunkLength(newestChunk(*this));
    lock.unlock();
    Array* fresh =
        newPinnedArray(thread, arrayClassOf(thread, library::object.load(thread)), length);
    lock.lock();
    if (!hasRoom(*this)) {
      fresh->put(0, newestChunk(*this));
      library::loading::mirrorKept.set(mirror.get(), fresh);
      keptCount = 1;
    }
  }
  Array* chunk = newestChunk(*this);
  chunk->put(keptCount, object.get());
  return &chunk->elements<Reference>()[keptCount++];
}

}  // namespace breve
