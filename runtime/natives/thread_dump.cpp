// The layout is jstack's, which tools for reading dumps expect.
#include "runtime/natives/thread_dump.h"

#include <fmt/core.h>

#include <ranges>
#include <vector>

#include "vm/classes/modules.h"
#include "vm/library/stack_trace.h"
#include "vm/library/strings.h"
#include "vm/library/thread_names.h"
#include "vm/threads/monitor.h"
#include "vm/threads/safepoint.h"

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

std::string lockLine(std::string_view relation, Object* object) {
  return fmt::format("\t- {} <{:#018x}> (a {})\n", relation, reinterpret_cast<uintptr_t>(object),
                     object->type->externalName());
}

// Empty if the thread is not held up by any object.
std::string obstacleLine(const Thread& thread) {
  const ThreadStatus status = thread.activity.status;
  if (Object* monitor = thread.activity.monitor.get()) {
    return lockLine(status == ThreadStatus::kBlocked ? "waiting to lock" : "waiting on", monitor);
  }
  Object* blocker = library::threadParkBlocker.get(thread.javaThread);
  const bool isParked = status == ThreadStatus::kParked || status == ThreadStatus::kTimedParked;
  return isParked && blocker != nullptr ? lockLine("parking to wait for ", blocker) : "";
}

std::string frameLine(const Frame& frame) {
  const Class& holder = *frame.method->holder;
  const std::string& module = holder.module().name;
  std::string place = "Native Method";
  if (!frame.method->flags.isNative()) {
    const std::string_view file = sourceFileName(holder);
    const int32_t line = lineNumberAt(*frame.method, frame.bci);
    place = file.empty() ? "Unknown Source" : file;
    if (!file.empty() && line >= 0) place += fmt::format(":{}", line);
  }
  return fmt::format("\tat {}.{}({}{}{})\n", holder.externalName(), frame.method->name(), module,
                     module.empty() ? "" : "/", place);
}

std::string heading(const Thread& thread) {
  Object* self = thread.javaThread;
  Object* name = library::threadName.get(self);
  return fmt::format("\"{}\" #{}{} prio={} cpu={:.2f}ms nid={:#x}\n   java.lang.Thread.State: {}\n",
                     name == nullptr ? "" : toModifiedUtf8(name), library::threadId.get(self),
                     thread.isDaemon() ? " daemon" : "", library::threadPriority.get(self),
                     std::chrono::duration<double, std::milli>(thread.cpuTime()).count(),
                     thread.systemId(), stateName(thread.activity.status));
}

std::string describeThread(Thread& thread) {
  std::string text = heading(thread);
  uint32_t depth = 0;
  forEachFrame(thread, [&](const Frame& frame) {
    if (isHiddenFrame(*frame.method)) return true;
    text += frameLine(frame);
    if (depth == 0) text += obstacleLine(thread);
    return ++depth != settings.maxStackTraceDepth;
  });
  for (const uintptr_t entry : std::views::reverse(thread.heldLocks())) {
    Object* object = lockedObject(entry);
    if ((entry & ThreadState::kReentered) == 0 && object != thread.activity.monitor.get()) {
      text += lockLine("locked", object);
    }
  }
  return text;
}

}  // namespace

std::string threadDump(Thread& thread) {
  std::vector<std::string> newestFirst;
  StoppedWorld(thread).forEachThread([&](Thread& other) {
    if (other.javaThread != nullptr) newestFirst.push_back(describeThread(other));
  });
  std::string dump = "Full thread dump Breve:\n\n";
  for (const std::string& text : std::views::reverse(newestFirst)) dump += text + "\n";
  return dump;
}

}  // namespace breve::runtime
