// JNI critical sections hold collections off. A thread that needs one waits until they have ended,
// and meanwhile no other begins.
#pragma once

namespace breve {

class Thread;

bool isInCriticalSection();  // of the calling thread
bool anyCriticalSection();

// While it exists no thread is in a critical section. Making one is a safepoint.
class CriticalSectionBan {
 public:
  explicit CriticalSectionBan(Thread& thread);
  CriticalSectionBan(const CriticalSectionBan&) = delete;
  CriticalSectionBan& operator=(const CriticalSectionBan&) = delete;
  ~CriticalSectionBan();
};

}  // namespace breve
