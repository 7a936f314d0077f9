#include "vm/base/no_safepoint.h"
#include "vm/heap/heap.h"
#include "vm/threads/lock_bias.h"

namespace breve {
namespace {

// Marsaglia's xorshift, on a stream of the thread's own.
uint32_t nextHash(ThreadState& thread) {
  uint32_t& state = thread.hashState;
  do {
    state ^= state << 13;
    state ^= state >> 17;
    state ^= state << 5;
  } while (state >> Object::kHashShift == 0);
  return state >> Object::kHashShift;
}

// Returns the object's hash, which another thread may have set first, or zero if it has a bias.
template <typename Source>
uint32_t hashOnce(Object* object, Source newHash) {
  uint32_t status = object->status.load(std::memory_order_relaxed);
  while (status >> Object::kHashShift == 0) {
    const uint32_t hashed = status | newHash() << Object::kHashShift;
    if (object->status.compare_exchange_weak(status, hashed, std::memory_order_relaxed)) {
      status = hashed;
    }
  }
  return Object::isBiased(status) ? 0 : status >> Object::kHashShift;
}

}  // namespace

int32_t identityHash(Thread& thread, Handle object) {
  thread.assertMayReachSafepoint();
  while (tryIdentityHash(thread, object.get()) == 0) revokeBias(thread, object);
  return static_cast<int32_t>(object->hash());
}

int32_t tryIdentityHash(ThreadState& thread, Object* object) {
  const NoSafepoint noSafepoint;
  return static_cast<int32_t>(hashOnce(object, [&] { return nextHash(thread); }));
}

bool adoptIdentityHash(Object* object, uint32_t hash) {
  return hashOnce(object, [&] { return hash; }) == hash;
}

}  // namespace breve
