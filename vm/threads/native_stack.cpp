#include "vm/threads/native_stack.h"

#include <pthread.h>
#include <unistd.h>

#include "vm/base/system_calls.h"

namespace breve {

NativeStack NativeStack::ofCallingThread() {
  pthread_attr_t attributes;
  mustSucceed(pthread_getattr_np(pthread_self(), &attributes), "pthread_getattr_np");
  void* lowest = nullptr;
  size_t size = 0;
  size_t guardSize = 0;
  pthread_attr_getstack(&attributes, &lowest, &size);
  pthread_attr_getguardsize(&attributes, &guardSize);
  pthread_attr_destroy(&attributes);
  // The kernel itself guards the stack of a process's first thread.
  return {.memory = {static_cast<std::byte*>(lowest), size},
          .isGuarded = guardSize != 0 || gettid() == getpid()};
}

}  // namespace breve
