#include "vm/interpreter/unstructured_locking.h"

#include "vm/concurrency/monitor.h"
#include "vm/library/core_names.h"
#include "vm/objects/exceptions.h"

namespace breve::interpreter {
namespace {

// The indices in each two-element array of the list.
constexpr size_t kMonitor = 0;
constexpr size_t kNext = 1;

Object*& listOf(const InterpreterFrame& frame) {
  return frame.locals[frame.body->heldMonitorsLocal()].reference();
}

// A synchronized method may release its own monitor, if it takes it again before it ends.
bool lacksOwnMonitor(const InterpreterFrame& frame) {
  return frame.method->flags.isSynchronized() && frame.locked == nullptr;
}

bool isBalanced(const InterpreterFrame& frame) {
  return listOf(frame) == nullptr && !lacksOwnMonitor(frame);
}

// False if the object is not in the list.
bool unlist(const InterpreterFrame& frame, const Object* object) {
  Array* previous = nullptr;
  for (Object* link = listOf(frame); link != nullptr; link = previous->at(kNext)) {
    if (link->asArray()->at(kMonitor) != object) {
      previous = link->asArray();
      continue;
    }
    Object* rest = link->asArray()->at(kNext);
    if (previous == nullptr) {
      listOf(frame) = rest;
    } else {
      previous->put(kNext, rest);
    }
    return true;
  }
  return false;
}

}  // namespace

void enterListedMonitor(Thread& thread, InterpreterFrame& frame) {
  const Handle object(&frame.top[-1].reference());
  if (lacksOwnMonitor(frame)) {
    frame.locked = object.get();
  } else {
    Array* link = library::object.newArray(thread, 2);
    link->put(kMonitor, object.get());
    link->put(kNext, std::exchange(listOf(frame), link));
  }
  enterMonitor(thread, object);
}

void exitListedMonitor(Thread& thread, InterpreterFrame& frame) {
  auto* object = frame.top[-1].as<Object*>();
  if (!unlist(frame, object)) {
    if (object != frame.locked) raise(thread, library::illegalMonitorStateException);
    frame.locked = nullptr;
  }
  exitMonitor(thread, object);
}

std::vector<Object*> listedMonitors(Object* list) {
  std::vector<Object*> monitors;
  for (; list != nullptr; list = list->asArray()->at(kNext))
    monitors.insert(monitors.begin(), list->asArray()->at(kMonitor));
  return monitors;
}

void requireBalancedMonitors(Thread& thread, const InterpreterFrame& frame) {
  if (!isBalanced(frame)) raise(thread, library::illegalMonitorStateException);
}

void releaseListedMonitors(Thread& thread, InterpreterFrame& frame) noexcept {
  if (isBalanced(frame)) return;
  for (Object*& list = listOf(frame); list != nullptr; list = list->asArray()->at(kNext))
    static_cast<void>(releaseMonitor(thread, list->asArray()->at(kMonitor)));
  takeException(thread);
  guarded(thread, [&] { raise(thread, library::illegalMonitorStateException); });
}

}  // namespace breve::interpreter
