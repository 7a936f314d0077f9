// Who holds an object's monitor, and who waits for it.

#include <algorithm>

#include "runtime/jvmti/agent_threads.h"
#include "runtime/jvmti/function_table.h"
#include "runtime/management/lock_depths.h"
#include "vm/heap/heap.h"
#include "vm/library/names.h"
#include "vm/threads/safepoint.h"

namespace breve::runtime::jvmti {
namespace {

// Newest first, each at the depth of the frame that entered it first.
std::vector<jvmtiMonitorStackDepthInfo> ownedMonitors(Call& call, Handle named) {
  std::vector<jvmtiMonitorStackDepthInfo> owned;
  inspect(call.thread, liveThread(call.thread, named), [&](const ThreadView& view) {
    const std::vector<Object*> locks = view.locks();
    const std::vector<int32_t> depths = depthsOfLocks(view, HiddenFrames::kCounted);
    for (size_t i = locks.size(); i-- > 0;) {
      if (locks[i] != view.awaitedMonitor() &&
          std::ranges::find(locks, locks[i]) == locks.begin() + static_cast<ptrdiff_t>(i))
        owned.push_back({call.local(locks[i]), depths[i]});
    }
  });
  return owned;
}

void getOwnedMonitors(Call& call, Handle named, jint& count, jobject*& result) {
  std::vector<jobject> objects;
  for (const jvmtiMonitorStackDepthInfo& owned : ownedMonitors(call, named))
    objects.push_back(owned.monitor);
  giveAll(objects, count, result);
}

void getMonitorDepths(Call& call, Handle named, jint& count, jvmtiMonitorStackDepthInfo*& result) {
  giveAll(ownedMonitors(call, named), count, result);
}

bool isBlocked(const ThreadView& view) { return view.activity().status == ThreadStatus::kBlocked; }

// JDK 23 began to tell a thread that waits for a notification from one that contends.
bool contends(const ThreadView& view) {
  constexpr int kTellsThemApart = 23;
  return isBlocked(view) || !library::since(kTellsThemApart);
}

void getContendedMonitor(Call& call, Handle named, jobject& result) {
  inspect(call.thread, liveThread(call.thread, named), [&](const ThreadView& view) {
    result = contends(view) ? call.local(view.awaitedMonitor()) : nullptr;
  });
}

void getMonitorUsage(Call& call, Handle object, jvmtiMonitorUsage& usage) {
  require(object.get() != nullptr, JVMTI_ERROR_INVALID_OBJECT);
  usage = {};
  std::vector<jthread> contenders;
  std::vector<jthread> waiters;
  StoppedWorld(call.thread).forEachThread([&](Thread& thread) {
    if (thread.javaThread == nullptr) return;
    const ThreadView view = ThreadView::ofPlatformThread(thread);
    if (view.awaitedMonitor() == object.get()) {
      if (contends(view)) contenders.push_back(call.local(view.javaThread()));
      if (!isBlocked(view)) waiters.push_back(call.local(view.javaThread()));
    } else if (const auto entries = std::ranges::count(view.locks(), object.get()); entries != 0) {
      usage.owner = call.local(view.javaThread());
      usage.entry_count = static_cast<jint>(entries);
    }
  });
  giveAll(contenders, usage.waiter_count, usage.waiters);
  giveAll(waiters, usage.notify_waiter_count, usage.notify_waiters);
}

}  // namespace

void addMonitorFunctions(FunctionTable& table) {
  expose<getOwnedMonitors, kLive, Can::kGetOwnedMonitors>(table.GetOwnedMonitorInfo);
  expose<getMonitorDepths, kLive, Can::kGetMonitorDepths>(table.GetOwnedMonitorStackDepthInfo);
  expose<getContendedMonitor, kLive, Can::kGetContendedMonitor>(table.GetCurrentContendedMonitor);
  expose<getMonitorUsage, kLive, Can::kGetMonitorUsage>(table.GetObjectMonitorUsage);
}

}  // namespace breve::runtime::jvmti
