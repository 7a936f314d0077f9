// The threads that are blocked on a monitor or wait on one, in a global table.
//
// An exit that finds the `contended` bit clears it and wakes one entrant, the heir, which competes
// for the monitor like any other thread. Whether it wins or queues again, the heir sets the bit
// again for those behind it. Until then exits take the fast path, so few wakeups are under way.
// Platform threads and unmounted virtual ones each get an heir, since one of the second kind may
// need a carrier that is among the first.
//
// Each of their objects has an identity hash already. The table is used only by running threads,
// and no function here is a safepoint. So the handles in it can be compared, and no thread in it
// can be deleted.
#pragma once

#include <list>

#include "vm/threads/thread.h"

namespace breve {

// One thread's claim on one monitor. It has either a `thread` or a `virtualThread`.
struct Contender {
  enum class Place : uint8_t { kNone, kWaiting, kEntering };

  Handle object;
  Thread* thread = nullptr;
  Handle virtualThread;

  // These change under the table's lock.
  Place place = Place::kNone;
  bool isNotified = false;
  std::list<Contender*>::iterator position;
};

bool lockBySpinning(Object* object);
// Returns whether the monitor was taken. If not, the contender is woken when it is the heir.
bool lockOrJoinEntrants(Thread& thread, Contender& contender, bool isHeir);
void unlockMonitor(Thread& thread, Object* object);

void joinWaiters(Thread& thread, Contender& contender);
// Takes the contender out of the wait set, if it is still there. Returns where it was.
Contender::Place leaveWaiters(Thread& thread, Contender& contender);
// A notified thread is not woken, since it could only block again: it becomes an entrant.
void notifyWaiters(Thread& thread, Object* object, size_t count);

}  // namespace breve
