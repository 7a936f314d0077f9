// JNI critical sections hold collections off, like HotSpot's GC locker. A thread that needs a
// collection waits until they have ended, and meanwhile no new one begins.
#pragma once

namespace breve {

class Thread;

bool isInCriticalSection();  // of the calling thread
bool anyCriticalSection();

// While a ban exists, no thread is in a critical section. Making one is a safepoint.
class CriticalSectionBan {
 public:
  explicit CriticalSectionBan(Thread& thread);
  CriticalSectionBan(const CriticalSectionBan&) = delete;
  CriticalSectionBan& operator=(const CriticalSectionBan&) = delete;
  ~CriticalSectionBan();
};

}  // namespace breve
