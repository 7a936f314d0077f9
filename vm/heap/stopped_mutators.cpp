#include "vm/heap/stopped_mutators.h"

#include "vm/heap/upcalls.h"
#include "vm/threads/safepoint.h"

namespace breve {

using Frames = Thread::Frames;

void StoppedMutators::visitRoots(RootVisitor visit) {
  world_.forEachThread([&](Thread& thread) {
    thread.visitRoots(visit);
    visitFrameRoots(thread, visit);
  });
}

void StoppedMutators::visitRecentRoots(FunctionRef<bool(Object*&)> visit, bool marks) {
  world_.forEachThread([&](Thread& thread) {
    thread.visitRoots([&](Object*& root) { visit(root); });
    if (thread.frames != Frames::kChanging) return;
    bool isAnyYoung = false;
    visitFrameRoots(thread, [&](Object*& root) { isAnyYoung |= visit(root); });
    // The thread that has stopped the world goes on without leaving a SafeRegion.
    if (isAnyYoung || &thread == Thread::current()) return;
    thread.frames = marks ? Frames::kMarked : Frames::kTenured;
  });
}

bool StoppedMutators::markIdleFrames(RootVisitor visit, TimeIsUp timeIsUp) {
  bool hasTime = true;
  bool isDone = true;
  world_.forEachThread([&](Thread& thread) {
    if (thread.frames != Frames::kTenured) return;
    isDone = hasTime;
    if (!hasTime) return;
    visitFrameRoots(thread, visit);
    thread.frames = Frames::kMarked;
    hasTime = !timeIsUp();
  });
  return isDone;
}

void StoppedMutators::forgetMarkedFrames() {
  world_.forEachThread([](Thread& thread) {
    if (thread.frames == Frames::kMarked) thread.frames = Frames::kTenured;
  });
}

void StoppedMutators::forEachPinnedArray(FunctionRef<void(Object*)> visit) {
  world_.forEachThread([&](const Thread& thread) {
    for (Object* array : thread.pinnedArrays) visit(array);
  });
}

void StoppedMutators::unloadClasses(FunctionRef<bool(Object*)> isLive) {
  breve::unloadClasses(isLive);
}

}  // namespace breve
