#include "vm/objects/exceptions.h"

#include <fmt/core.h>

#include <array>
#include <optional>
#include <utility>

#include "vm/base/fatal.h"
#include "vm/heap/global_roots.h"
#include "vm/heap/heap.h"
#include "vm/heap/upcalls.h"
#include "vm/library/stack_names.h"
#include "vm/model/host.h"
#include "vm/objects/strings.h"
#include "vm/objects/upcalls.h"

namespace breve {
namespace {

// Making an exception may load a class, which may raise another. More levels than this mean that
// the library cannot make exceptions at all.
constexpr int kDeepestConstruction = 16;
constexpr size_t kSpareErrorCount = 4;

// For a heap too full for a new error. Each spare is used once and gets a stack trace; after them,
// all threads share one error that has none.
constinit std::array<Handle, kSpareErrorCount> spareErrors;
constinit std::atomic<size_t> sparesTaken = 0;
constinit Handle sharedError;

constinit thread_local int constructionDepth = 0;
constinit thread_local int outOfMemoryDepth = 0;

class Nesting {
 public:
  explicit Nesting(int& depth) : depth_(depth) { ++depth_; }
  Nesting(const Nesting&) = delete;
  Nesting& operator=(const Nesting&) = delete;
  ~Nesting() { --depth_; }

 private:
  int& depth_;
};

void requireWorkingLibrary(const LibraryClass& type, std::string_view message) {
  if (sharedError.place() != nullptr && constructionDepth < kDeepestConstruction) return;
  refuseToStart(fmt::format("{}{}{} (raised before the class library could make exceptions)",
                            dottedName(type.name()), message.empty() ? "" : ": ", message));
}

Handle reserveOutOfMemoryError(Thread& thread, Handle message) {
  const Handle error = newGlobalRoot(library::outOfMemoryError.allocate(thread));
  library::throwableMessage.set(error, message.get());
  return error;
}

Object* takeReservedError(Thread& thread) {
  const size_t index = sparesTaken.fetch_add(1, std::memory_order_relaxed);
  if (index >= kSpareErrorCount) return sharedError.get();
  Object* error = spareErrors[index].get();
  freeGlobalRoot(spareErrors[index]);
  fillInReservedStackTrace(thread, error);
  return error;
}

Object* outOfMemoryError(Thread& thread, std::string_view message) noexcept {
  requireWorkingLibrary(library::outOfMemoryError, message);
  host->runOutOfMemory(thread, message);
  // There is no room even for the error. The outer call catches this and takes a spare.
  if (outOfMemoryDepth != 0) return sharedError.get();
  const Nesting nesting(outOfMemoryDepth);
  Object* fresh = guarded(thread, [&] {
    const Rooted error(thread, newBareThrowable(thread, library::outOfMemoryError));
    library::throwableMessage.set(error, newString(thread, message));
    return error.get();
  });
  return fresh != nullptr ? fresh : takeReservedError(thread);
}

}  // namespace

Object* newThrowable(Thread& thread, const LibraryClass& type,
                     std::optional<std::string_view> message) {
  requireWorkingLibrary(type, message.value_or(""));
  const Nesting nesting(constructionDepth);
  thread.pendingException = nullptr;
  const Rooted text(thread, message ? newString(thread, *message) : nullptr);
  const Rooted instance(thread, type.allocate(thread));
  Method* constructor =
      instance->type->findMethod("<init>", message ? "(Ljava/lang/String;)V" : "()V");
  if (constructor == nullptr) fatal(fmt::format("{} has no suitable constructor", type.name()));
  if (message) {
    call(thread, *constructor, instance, text);
  } else {
    call(thread, *constructor, instance);
  }
  return instance.get();
}

void raise(Thread& thread, Object* throwable) {
  thread.assertMayReachSafepoint();
  thread.pendingException = throwable;
  throw PendingException();
}

void raise(Thread& thread, const LibraryClass& type) { raise(thread, newThrowable(thread, type)); }

void raise(Thread& thread, const LibraryClass& type, std::string_view message) {
  raise(thread, newThrowable(thread, type, message));
}

void raise(Thread& thread, const LibraryClass& type, std::string_view message, Handle cause) {
  Object* throwable = newThrowable(thread, type, message);
  if (cause) library::throwableCause.set(throwable, cause.get());
  raise(thread, throwable);
}

Object* takeException(Thread& thread) { return std::exchange(thread.pendingException, nullptr); }

Object* newNullPointer(Thread& thread) {
  return newThrowable(thread, library::nullPointerException);
}

Object* newDivisionByZero(Thread& thread) {
  return newThrowable(thread, library::arithmeticException, "/ by zero");
}

Object* newIndexOutOfBounds(Thread& thread, int32_t index, int32_t length) {
  return newThrowable(thread, library::arrayIndexOutOfBoundsException,
                      fmt::format("Index {} out of bounds for length {}", index, length));
}

Object* newArrayStore(Thread& thread, const Class& actual) {
  return newThrowable(thread, library::arrayStoreException, actual.externalName());
}

void throwOutOfMemory(Thread& thread, std::string_view message) {
  raise(thread, outOfMemoryError(thread, message));
}

void throwHeapIsFull(Thread& thread) { throwOutOfMemory(thread, "Java heap space"); }

void throwBadArrayLength(Thread& thread, int32_t length) {
  if (length < 0) raise(thread, library::negativeArraySizeException, std::to_string(length));
  throwOutOfMemory(thread, "Requested array size exceeds VM limit");
}

void setNativeMemoryExhausted(Thread& thread) noexcept {
  thread.pendingException = outOfMemoryError(thread, "Metaspace");
}

void reserveErrors(Thread& thread) {
  library::stackOverflowError.initialized(thread);
  const Rooted message(thread, newString(thread, "Java heap space"));
  for (Handle& spare : spareErrors) {
    spare = reserveOutOfMemoryError(thread, message);
    reserveStackTrace(thread, spare);
  }
  sharedError = reserveOutOfMemoryError(thread, message);
}

Object* newBareThrowable(Thread& thread, const LibraryClass& type) {
  requireWorkingLibrary(type, {});
  const Rooted throwable(thread, type.allocate(thread));
  fillInStackTrace(thread, throwable);
  return throwable.get();
}

}  // namespace breve
