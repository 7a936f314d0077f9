#include "runtime/jvmti/function_table.h"

#include "vm/library/exception_names.h"

namespace breve::runtime::jvmti {

void inVm(FunctionRef<void(Thread&)> body) {
  Thread* current = Thread::current();
  // A callback for a collection or for a walk of the heap runs within the VM, which cannot nest.
  require(current != nullptr && current->isInSafeRegion(), JVMTI_ERROR_UNATTACHED_THREAD);
  Thread& thread = *current;
  const RunningRegion region(thread);
  const Rooted earlier(thread, std::exchange(thread.pendingException, nullptr));
  jvmtiError error = JVMTI_ERROR_NONE;
  guarded(thread, [&] {
    try {
      body(thread);
    } catch (const Failure& failure) {
      error = failure.error;
    }
  });
  if (Object* thrown = std::exchange(thread.pendingException, earlier.get()))
    error = library::outOfMemoryError.isInstance(thrown) ? JVMTI_ERROR_OUT_OF_MEMORY
                                                         : JVMTI_ERROR_INTERNAL;
  require(error == JVMTI_ERROR_NONE, error);
}

jvmtiError runForAgent(jvmtiEnv* env, Phases phases, Can needed,
                       FunctionRef<void(Env&)> body) noexcept {
  if ((phases >> phase & 1) == 0) return JVMTI_ERROR_WRONG_PHASE;
  auto* own = static_cast<Env*>(env);
  if (own == nullptr || own->isDisposed) return JVMTI_ERROR_INVALID_ENVIRONMENT;
  if (!own->can(needed)) return JVMTI_ERROR_MUST_POSSESS_CAPABILITY;
  try {
    body(*own);
  } catch (const Failure& failure) {
    return failure.error;
  } catch (const std::bad_alloc&) {
    return JVMTI_ERROR_OUT_OF_MEMORY;
  }
  return JVMTI_ERROR_NONE;
}

}  // namespace breve::runtime::jvmti
