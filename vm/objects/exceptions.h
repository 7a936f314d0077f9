// The one way in which C++ raises and passes on a Java exception: the Throwable is put in
// ThreadState::pendingException, and a PendingException is thrown. No caller can overlook it, and
// none has to check. It is caught where C++ returns to Java or native code (see `guarded`).
#pragma once

#include <cstdint>
#include <new>
#include <optional>
#include <string_view>

#include "vm/library/exception_names.h"

namespace breve {

struct PendingException {};

[[noreturn]] void raise(Thread& thread, Object* throwable);
[[noreturn]] void raise(Thread& thread, const LibraryClass& type);
[[noreturn]] void raise(Thread& thread, const LibraryClass& type, std::string_view message);
[[noreturn]] void raise(Thread& thread, const LibraryClass& type, std::string_view message,
                        Handle cause);

// In a handler for PendingException: clears the exception and returns it.
Object* takeException(Thread& thread);

// Made by its constructor, with the current stack trace.
Object* newThrowable(Thread& thread, const LibraryClass& type,
                     std::optional<std::string_view> message = {});

// What instructions throw, with HotSpot's messages.
Object* newNullPointer(Thread& thread);
Object* newDivisionByZero(Thread& thread);
Object* newIndexOutOfBounds(Thread& thread, int32_t index, int32_t length);
Object* newArrayStore(Thread& thread, const Class& actual);

[[noreturn]] inline void throwNullPointer(Thread& thread) { raise(thread, newNullPointer(thread)); }
// Works on a full heap, and runs no Java code.
[[noreturn]] void throwOutOfMemory(Thread& thread, std::string_view message);

// Makes what throwOutOfMemory holds in reserve. Called once, early in the boot.
void reserveErrors(Thread& thread);
// An instance with its stack trace, made without running a constructor.
Object* newBareThrowable(Thread& thread, const LibraryClass& type);

// Sets the pending exception to an OutOfMemoryError for metadata or C++ memory.
void setNativeMemoryExhausted(Thread& thread) noexcept;

// Runs `body` at the edge of C++. If it throws, the exception is left pending and the result is a
// zero value.
template <typename Body>
auto guarded(Thread& thread, Body body) noexcept -> decltype(body()) {
  try {
    return body();
  } catch (const PendingException&) {  // NOLINT(bugprone-empty-catch): it stays pending
  } catch (const std::bad_alloc&) {
    setNativeMemoryExhausted(thread);
  }
  return decltype(body())();
}

}  // namespace breve
