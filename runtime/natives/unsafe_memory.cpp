// jdk.internal.misc.Unsafe: loads, stores, atomics and blocks of memory. A place is an object and
// an offset into it, or null and an address. Only a failure is a safepoint.
#include <cstdlib>

#include "jit/routines/raw_memory.h"
#include "runtime/binding/builtin.h"

namespace breve::runtime {
namespace {

constexpr auto kPlain = std::memory_order_relaxed;
constexpr auto kVolatile = std::memory_order_seq_cst;

// How a value of type T, a primitive or Object*, arrives in a builtin.
template <typename T>
using Argument = std::conditional_t<std::is_pointer_v<T>, Handle, T>;

std::byte* placeOf(Handle base, int64_t offset) {
  return reinterpret_cast<std::byte*>(reinterpret_cast<uintptr_t>(base.get()) +
                                      static_cast<uintptr_t>(offset));
}

template <typename T, std::memory_order kOrder>
T get(Thread& /*thread*/, Handle /*unsafe*/, Handle base, int64_t offset) {
  if constexpr (std::is_same_v<T, bool>) {
    return loadAt<uint8_t>(placeOf(base, offset), kOrder) != 0;  // the byte may hold anything
  } else {
    return loadAt<T>(placeOf(base, offset), kOrder);
  }
}

template <typename T, std::memory_order kOrder>
void put(Thread& /*thread*/, Handle /*unsafe*/, Handle base, int64_t offset, Argument<T> value) {
  if constexpr (std::is_pointer_v<T>) {
    storeAt<T>(placeOf(base, offset), value.get(), kOrder);
  } else {
    storeAt<T>(placeOf(base, offset), value, kOrder);
  }
}

// Returns the value that was found.
template <typename T>
T compareAndExchange(Thread& /*thread*/, Handle /*unsafe*/, Handle base, int64_t offset,
                     Argument<T> expected, Argument<T> value) {
  if constexpr (std::is_pointer_v<T>) {
    auto* place = reinterpret_cast<Reference*>(placeOf(base, offset));
    Reference found = compress(expected.get());
    if (std::atomic_ref(*place).compare_exchange_strong(found, compress(value.get()))) {
      dirtyCard(place);
    }
    return expand(found);
  } else {
    std::atomic_ref(*reinterpret_cast<T*>(placeOf(base, offset)))
        .compare_exchange_strong(expected, value);
    return expected;
  }
}

template <typename T>
bool compareAndSet(Thread& thread, Handle unsafe, Handle base, int64_t offset, Argument<T> expected,
                   Argument<T> value) {
  const T found = compareAndExchange<T>(thread, unsafe, base, offset, expected, value);
  if constexpr (std::is_pointer_v<T>) {
    return found == expected.get();
  } else {
    return found == expected;
  }
}

template <std::memory_order kOrder>
void fence(Thread& /*thread*/, Handle /*unsafe*/) {
  std::atomic_thread_fence(kOrder);
}

Object* getUncompressedObject(Thread& /*thread*/, Handle /*unsafe*/, int64_t address) {
  return *reinterpret_cast<Object**>(address);
}

// For these two, the library turns a zero into an OutOfMemoryError.
int64_t allocateMemory(Thread& /*thread*/, Handle /*unsafe*/, int64_t size) {
  return reinterpret_cast<int64_t>(std::malloc(size));
}

int64_t reallocateMemory(Thread& /*thread*/, Handle /*unsafe*/, int64_t address, int64_t size) {
  return reinterpret_cast<int64_t>(std::realloc(reinterpret_cast<void*>(address), size));
}

void freeMemory(Thread& /*thread*/, Handle /*unsafe*/, int64_t address) {
  std::free(reinterpret_cast<void*>(address));
}

void throwUnless(Thread& thread, bool isDone) {
  if (!isDone)
    raise(thread, library::internalError, "a fault occurred in an unsafe memory access operation");
}

void setMemory(Thread& thread, Handle /*unsafe*/, Handle base, int64_t offset, int64_t size,
               uint8_t value) {
  throwUnless(thread, jit::trySetMemory(base.get(), offset, size, value));
}

void copyMemory(Thread& thread, Handle /*unsafe*/, Handle source, int64_t sourceOffset,
                Handle target, int64_t targetOffset, int64_t size) {
  throwUnless(thread,
              jit::tryCopyMemory(source.get(), sourceOffset, target.get(), targetOffset, size));
}

void copySwapMemory(Thread& thread, Handle /*unsafe*/, Handle source, int64_t sourceOffset,
                    Handle target, int64_t targetOffset, int64_t size, int64_t elementSize) {
  throwUnless(thread, jit::tryCopySwapMemory(source.get(), sourceOffset, target.get(), targetOffset,
                                             size, elementSize));
}

// The library does not call these while UnsafeConstants gives no size for a cache line.
Builtin writeBack(std::string_view name) {
  return {name, {}, [](Thread& thread, Method&, Slot*) -> Slot {
            raise(thread, library::unsupportedOperationException,
                  "Breve does not support writing back cache lines");
          }};
}

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type
#define BREVE_ACCESSORS(Name, Type)                                                 \
  builtin<get<Type, kPlain>>("get" #Name), builtin<put<Type, kPlain>>("put" #Name), \
      builtin<get<Type, kVolatile>>("get" #Name "Volatile"),                        \
      builtin<put<Type, kVolatile>>("put" #Name "Volatile")

#define BREVE_ATOMICS(Name, Type)                      \
  builtin<compareAndSet<Type>>("compareAndSet" #Name), \
      builtin<compareAndExchange<Type>>("compareAndExchange" #Name)
// NOLINTEND(bugprone-macro-parentheses)

const Builtins accessBuiltins{
    "jdk/internal/misc/Unsafe",
    {BREVE_ACCESSORS(Boolean, bool), BREVE_ACCESSORS(Byte, int8_t), BREVE_ACCESSORS(Short, int16_t),
     BREVE_ACCESSORS(Char, uint16_t), BREVE_ACCESSORS(Int, int32_t), BREVE_ACCESSORS(Long, int64_t),
     BREVE_ACCESSORS(Float, float), BREVE_ACCESSORS(Double, double),
     BREVE_ACCESSORS(Reference, Object*), BREVE_ATOMICS(Int, int32_t), BREVE_ATOMICS(Long, int64_t),
     BREVE_ATOMICS(Reference, Object*), builtin<fence<std::memory_order_acquire>>("loadFence"),
     builtin<fence<std::memory_order_release>>("storeFence"),
     builtin<fence<std::memory_order_seq_cst>>("fullFence"),
     builtin<getUncompressedObject>("getUncompressedObject")}};

const Builtins blockBuiltins{
    "jdk/internal/misc/Unsafe",
    {builtin<allocateMemory>("allocateMemory0"), builtin<reallocateMemory>("reallocateMemory0"),
     builtin<freeMemory>("freeMemory0"), builtin<setMemory>("setMemory0"),
     builtin<copyMemory>("copyMemory0"), builtin<copySwapMemory>("copySwapMemory0"),
     writeBack("writeback0"), writeBack("writebackPreSync0"), writeBack("writebackPostSync0")}};

bool hasLongAtomics(Thread& /*thread*/) { return std::atomic<int64_t>::is_always_lock_free; }

const Builtins atomicLongBuiltins{"java/util/concurrent/atomic/AtomicLong",
                                  {builtin<hasLongAtomics>("VMSupportsCS8")}};

}  // namespace
}  // namespace breve::runtime
