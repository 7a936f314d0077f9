// The layout is jstack's, which tools for reading dumps expect.
#include "runtime/management/thread_dump.h"

#include <fmt/chrono.h>
#include <fmt/core.h>

#include <ctime>

#include "runtime/management/snapshot.h"
#include "runtime/process/frame_line.h"
#include "vm/library/thread_names.h"
#include "vm/objects/strings.h"
#include "vm/traces/stack_trace.h"

namespace breve::runtime {
namespace {

std::string_view stateName(ThreadStatus status) {
  using enum ThreadStatus;
  switch (status) {
    case kNew: return "NEW";
    case kTerminated: return "TERMINATED";
    case kRunnable: return "RUNNABLE";
    case kSleeping: return "TIMED_WAITING (sleeping)";
    case kWaiting: return "WAITING (on object monitor)";
    case kTimedWaiting: return "TIMED_WAITING (on object monitor)";
    case kParked: return "WAITING (parking)";
    case kTimedParked: return "TIMED_WAITING (parking)";
    case kBlocked: return "BLOCKED (on object monitor)";
  }
  return {};
}

std::string describeLock(Handle object) {
  return fmt::format("<{:#018x}> (a {})", reinterpret_cast<uintptr_t>(object.get()),
                     object->type->externalName());
}

std::string nameOf(Handle javaThread) {
  return toModifiedUtf8(library::threadName.get(javaThread));
}

std::string_view relationToObstacle(ThreadStatus status) {
  if (status == ThreadStatus::kBlocked) return "waiting to lock";
  return isParked(status) ? "parking to wait for " : "waiting on";
}

std::string heading(const ThreadSnapshot& thread) {
  const Handle self = thread.javaThread;
  return fmt::format("\"{}\" #{}{} prio={} cpu={:.2f}ms nid={:#x}\n   java.lang.Thread.State: {}\n",
                     nameOf(self), thread.id, library::threadDaemon.get(self) ? " daemon" : "",
                     library::threadPriority.get(self),
                     std::chrono::duration<double, std::milli>(thread.cpuTime).count(),
                     thread.systemId, stateName(thread.activity.status));
}

std::string describeThread(const ThreadSnapshot& thread) {
  // The lines about locks, for each frame. The last element is for the monitors of no listed frame.
  std::vector<std::string> locks(thread.frames.size() + 1);
  if (thread.obstacle) {
    locks[0] = fmt::format("\t- {} {}\n", relationToObstacle(thread.activity.status),
                           describeLock(thread.obstacle));
  }
  for (const auto& [object, depth] : thread.monitors) {
    (depth < 0 ? locks.back() : locks[depth]) +=
        fmt::format("\t- locked {}\n", describeLock(object));
  }
  std::string text = heading(thread);
  for (size_t i = 0; i < thread.frames.size(); ++i)
    text += stackTraceLine(thread.frames[i]) + locks[i];
  return text + locks.back();
}

std::string describeSynchronizers(const ThreadSnapshot& thread) {
  std::string text = "\n   Locked ownable synchronizers:\n";
  for (const Handle lock : thread.synchronizers)
    text += fmt::format("\t- {}\n", describeLock(lock));
  return thread.synchronizers.empty() ? text + "\t- None\n" : text;
}

std::string describeDeadlock(const Deadlock& deadlock) {
  std::string text = "Found one Java-level deadlock:\n=============================\n";
  for (const ThreadSnapshot* thread : deadlock) {
    text += fmt::format("\"{}\":\n  {} {},\n  which is held by \"{}\"\n",
                        nameOf(thread->javaThread), relationToObstacle(thread->activity.status),
                        describeLock(thread->obstacle), nameOf(thread->obstacleOwner));
  }
  return text;
}

}  // namespace

std::string threadDump(Thread& thread, bool listsSynchronizers) {
  const Snapshot snapshot(
      thread, {.depth = traceDepthLimit(), .monitors = true, .synchronizers = listsSynchronizers});
  std::string dump =
      fmt::format("{:%F %T}\nFull thread dump Breve:\n\n", fmt::localtime(std::time(nullptr)));
  for (const ThreadSnapshot& other : snapshot.threads())
    dump += describeThread(other) + (listsSynchronizers ? describeSynchronizers(other) : "") + "\n";
  const std::vector<Deadlock> deadlocks = snapshot.deadlocks(/*includeSynchronizers=*/true);
  for (const Deadlock& deadlock : deadlocks) dump += describeDeadlock(deadlock) + "\n";
  if (!deadlocks.empty())
    dump +=
        fmt::format("Found {} deadlock{}.\n\n", deadlocks.size(), deadlocks.size() == 1 ? "" : "s");
  return dump;
}

}  // namespace breve::runtime
