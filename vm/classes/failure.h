// Errors that must be thrown again at each further attempt (JVMS 5.4.3, 5.5).
//
// What is kept is a description and not the Throwable, whose stack trace would keep the classes of
// unrelated callers loaded.
#pragma once

#include <optional>
#include <string_view>

#include "vm/model/class.h"

namespace breve {

// Lies in the arena of the class that failed.
struct Failure {
  Class* errorClass = nullptr;
  std::optional<std::string_view> message;
  const Failure* cause = nullptr;
};

// Describes a Throwable and its direct cause. A safepoint.
const Failure& recordFailure(Thread& thread, Class& owner, Handle throwable);
// A new Throwable of that description, with the present stack trace.
Object* newThrowable(Thread& thread, const Failure& failure);

// Turns what the parser or the verifier found into a Java exception.
[[noreturn]] void raise(Thread& thread, const ClassFileError& error);

}  // namespace breve
