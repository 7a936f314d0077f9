#include "vm/classes/failure.h"

#include "vm/base/arena.h"
#include "vm/classes/kept_objects.h"
#include "vm/classes/loader.h"
#include "vm/heap/heap.h"
#include "vm/library/loading_names.h"
#include "vm/library/stack_names.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/strings.h"

namespace breve {
namespace {

Failure& describe(Thread& thread, Class& owner, Handle throwable) {
  Failure& failure = *owner.arena->make<Failure>();
  failure.errorClass = throwable->type;
  if (Object* message = library::throwableMessage.get(throwable)) {
    failure.message = owner.arena->copy(toModifiedUtf8(message));
  }
  if (!outlives(*failure.errorClass, owner))
    keepWithClass(thread, owner, Rooted(thread, failure.errorClass->mirror));
  return failure;
}

}  // namespace

const Failure& recordFailure(Thread& thread, Class& owner, Handle throwable) {
  Failure& failure = describe(thread, owner, throwable);
  const Rooted cause(thread, library::throwableCause.get(throwable));
  // A Throwable without a cause names itself.
  if (cause && cause.get() != throwable.get()) failure.cause = &describe(thread, owner, cause);
  return failure;
}

Object* newThrowable(Thread& thread, const Failure& failure) {
  const Rooted message(thread, failure.message ? newString(thread, *failure.message) : nullptr);
  const Rooted throwable(thread, newInstance(thread, *failure.errorClass));
  library::loading::constructThrowable.call(thread, throwable, message);
  if (failure.cause != nullptr)
    library::throwableCause.set(throwable, newThrowable(thread, *failure.cause));
  return throwable.get();
}

void raise(Thread& thread, const ClassFileError& error) {
  raise(thread, LibraryClass(error.errorClass), error.message);
}

}  // namespace breve
