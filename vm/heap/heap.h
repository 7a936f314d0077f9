// Allocation and collection. Every function that takes a Thread is a safepoint, and an allocation
// throws OutOfMemoryError. New objects are zeroed.
//
// A thread allocates from its own buffer (TLAB), which is zeroed in advance: the interpreter and
// compiled code bump ThreadState::allocationTop, and store the class word and an array's length.
#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "vm/base/events.h"
#include "vm/model/handle.h"

namespace breve {

class Thread;

// Reserves the heap as `settings` asks, or refuses to start.
void initializeHeap();

// The class must be linked; it need not be initialized.
Object* newInstance(Thread& thread, Class& type);
// These also throw NegativeArraySizeException.
Array* newArray(Thread& thread, Class& arrayType, int32_t length);
Array* newArray(Thread& thread, BasicType primitive, int32_t length);
Array* newMultiArray(Thread& thread, Class& arrayType, std::span<const int32_t> lengths);

// Objects that never move and have near addresses. A mirror's size includes its class's statics.
Object* newMirror(Thread& thread, Class& type, const Class& mirrored);
Array* newPinnedArray(Thread& thread, Class& arrayType, int32_t length);

// A shallow copy.
Object* copyObject(Thread& thread, Handle original);
size_t sizeOf(Object* object);

// If not, only a full collection can move or free the object, or a cycle free it.
bool isYoung(const Object* object);

// Never zero. An object that has one never gets a bias (vm/threads/lock_bias.h).
int32_t identityHash(Thread& thread, Handle object);
// Not a safepoint, and so zero if the object has a bias.
int32_t tryIdentityHash(ThreadState& thread, Object* object);
// Gives `object` the identity hash that its counterpart had in an earlier run. False if it already
// has another, or a bias.
bool adoptIdentityHash(Object* object, uint32_t hash);

// The write barrier for a run of elements.
void dirtyCards(std::span<const Reference> places);

// A full collection.
void collectGarbage(Thread& thread, std::string_view cause);
// Returns when a concurrent cycle has found what is dead now. `cause` is a literal.
void collectConcurrently(Thread& thread, std::string_view cause);

// Between these calls the array of primitives does not move (JNI critical sections). They nest.
void enterCritical(Thread& thread, Handle object);
void leaveCritical(Thread& thread, Handle object);

// The java.lang.ref.References that collections have cleared, linked through `discovered`.
Object* takePendingReferences();
bool hasPendingReferences();
void waitForPendingReferences(Thread& thread);

struct SpaceUsage {
  size_t initial;
  size_t used;
  size_t committed;
  size_t max;
};

struct CollectorTotals {
  uint64_t collections;
  std::chrono::nanoseconds time;
};

struct HeapStatistics {
  SpaceUsage whole;
  SpaceUsage young;
  SpaceUsage old;
  std::array<CollectorTotals, kCollectionKinds> totals;
};

HeapStatistics heapStatistics();

// While a ReserveAccess exists, its thread may allocate beyond the heap's limit, up to the end of
// the reserved address space.
class ReserveAccess {
 public:
  ReserveAccess();
  ReserveAccess(const ReserveAccess&) = delete;
  ReserveAccess& operator=(const ReserveAccess&) = delete;
  ~ReserveAccess();

 private:
  bool hadAccess_;
};

}  // namespace breve
