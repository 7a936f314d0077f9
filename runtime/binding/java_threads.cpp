#include "runtime/binding/java_threads.h"

#include <fmt/core.h>

#include <cstdio>

#include "vm/concurrency/blocking.h"
#include "vm/concurrency/thread_life.h"
#include "vm/heap/global_roots.h"
#include "vm/library/thread_names.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/strings.h"

namespace breve::runtime {
namespace {

constexpr int32_t kNormalPriority = 5;
constexpr int32_t kSystemPriority = 9;

constinit Handle mainGroup;

// Thread's constructor copies from the current thread, which here is the one under construction.
void constructCurrentThread(Thread& thread, std::string_view name, Handle group, bool daemon) {
  const Rooted self(thread, library::javaThread.allocate(thread));
  library::threadPriority.set(self, kNormalPriority);
  bindThread(thread, self, daemon);
  if (name.empty()) {
    library::newNumberedThread.call(thread, self, group, nullptr);
  } else {
    const Rooted text(thread, newString(thread, name));
    library::newNamedThread.call(thread, self, group, text);
  }
  library::threadDaemon.set(self, daemon);
  setStatus(thread, ThreadStatus::kRunnable);  // its field may not have existed before
}

void reportFailedHandler(Thread& thread) {
  Object* name = library::threadName.get(thread.javaThread);
  fmt::print(stderr, "\nException: {} thrown from the UncaughtExceptionHandler in thread \"{}\"\n",
             takeException(thread)->type->externalName(), toModifiedUtf8(name));
}

}  // namespace

void createMainThread(Thread& thread) {
  const Rooted systemGroup(thread, library::newSystemThreadGroup.construct(thread));
  const Rooted name(thread, newString(thread, "main"));
  mainGroup = newGlobalRoot(library::newThreadGroup.construct(thread, systemGroup, name));
  // System.initPhase1 adds the main thread to its group.
  constructCurrentThread(thread, "main", mainGroup, false);
}

void createAttachedThread(Thread& thread, std::string_view name, Handle group, bool daemon) {
  if (!group) group = mainGroup;
  constructCurrentThread(thread, name, group, daemon);
  library::addToGroup(thread, group, Handle(&thread.javaThread));
}

Object* systemThreadGroup() { return library::threadGroupParent.get(mainGroup); }

void startSystemThread(Thread& thread, std::string_view name, std::function<void(Thread&)> body) {
  const Rooted group(thread, systemThreadGroup());
  const Rooted text(thread, newString(thread, name));
  const Rooted started(thread, library::newNamedThread.construct(thread, group, text));
  library::threadPriority.set(started, kSystemPriority);
  library::threadDaemon.set(started, true);
  library::addToGroup(thread, group, started);
  startThread(thread, started, 0, true, [body = std::move(body)](Thread& child) {
    guarded(child, [&] { body(child); });
    finishJavaThread(child);
  });
}

void finishJavaThread(Thread& thread) {
  const Rooted uncaught(thread, takeException(thread));
  const Handle self(&thread.javaThread);
  if (!self) return;
  if (uncaught) {
    guarded(thread, [&] { library::dispatchUncaughtException.call(thread, self, uncaught); });
    if (thread.pendingException != nullptr) reportFailedHandler(thread);
  }
  guarded(thread, [&] { library::threadExit.call(thread, self); });
  takeException(thread);
}

}  // namespace breve::runtime
