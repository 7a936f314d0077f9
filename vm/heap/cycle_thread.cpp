#include "vm/heap/cycle_thread.h"

#include <new>

#include "vm/base/service_thread.h"
#include "vm/threads/thread.h"

namespace breve {

void CycleThread::wake() {
  if (isWoken_.exchange(1) == 0) futexWakeAll(isWoken_);
  if (exists_.exchange(true)) return;
  const auto run = [this] {
    Thread* thread = nullptr;
    try {
      thread = &Thread::attach();
    } catch (const std::bad_alloc&) {
      exists_ = false;
      return;
    }
    body_(*thread);
  };
  if (!startServiceThread("Breve GC cycle", run)) exists_ = false;
}

bool CycleThread::sleep(Thread& thread, Timeout timeout) {
  const SafeRegion asleep(thread);
  const Deadline deadline = deadlineAfter(timeout);
  while (isWoken_.exchange(0) == 0) {
    if (!futexWait(isWoken_, 0, deadline)) return false;
  }
  return true;
}

}  // namespace breve
