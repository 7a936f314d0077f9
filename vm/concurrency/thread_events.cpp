#include "vm/model/thread_events.h"

#include <algorithm>
#include <array>
#include <mutex>

#include "vm/base/mutex.h"
#include "vm/objects/exceptions.h"
#include "vm/threads/thread.h"

namespace breve {
namespace {

struct Subscription {
  std::atomic<ThreadEventListener> listener;
  std::atomic<ThreadEventSet> wanted;
};

// For the agents, and for Flight Recorder.
constinit std::array<Subscription, 2> subscriptions{};
constinit Mutex<LockRank::kThreadEventListeners> subscribing;

}  // namespace

void listen(ThreadEventListener listener, ThreadEventSet wanted) {
  const std::scoped_lock lock(subscribing);
  auto* own = std::ranges::find_if(subscriptions, [&](const Subscription& each) {
    return each.listener == listener || each.listener == nullptr;
  });
  assert(own != subscriptions.end());
  own->listener = listener;
  own->wanted = wanted;
  ThreadEventSet all = 0;
  for (const Subscription& each : subscriptions) all |= each.wanted;
  wantedThreadEvents = all;
}

Object* deliverAllocation(Thread& thread, Object* object) {
  const Rooted made(thread, object);
  deliverThreadEvent(thread, AllocatedForNative{made});
  return made.get();
}

void deliverThreadEvent(Thread& thread, const ThreadEvent& event) noexcept {
  thread.assertMayReachSafepoint();
  const Pinned pinned(thread);
  const Rooted pending(thread, std::exchange(thread.pendingException, nullptr));
  const Rooted announced(thread, thread.announcedException);
  for (const Subscription& each : subscriptions) {
    if ((each.wanted >> event.index() & 1) == 0) continue;
    guarded(thread, [&] { each.listener.load()(thread, event); });
    thread.pendingException = nullptr;
  }
  thread.pendingException = pending.get();
  thread.announcedException = announced.get();
}

}  // namespace breve
