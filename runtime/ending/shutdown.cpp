#include "runtime/ending/shutdown.h"

#include <cstdlib>
#include <mutex>
#include <vector>

#include "runtime/cache/cache.h"
#include "runtime/ending/final_stop.h"
#include "runtime/process/configuration.h"
#include "runtime/report/recording.h"
#include "vm/base/events.h"
#include "vm/concurrency/thread_life.h"
#include "vm/library/boot_names.h"
#include "vm/objects/exceptions.h"

namespace breve::runtime {
namespace {

constinit std::vector<void (*)(Thread&)> lastSteps;

void runLastSteps(Thread& thread) {
  for (const auto step : lastSteps) guarded(thread, [&] { step(thread); });
  finishRecording(thread);
}

void announceExit() {
  static std::once_flag announced;
  std::call_once(announced, [] {
    saveWhatWasLearned();
    publish(VmExiting{});
  });
}

}  // namespace

void beforeEnding(void (*step)(Thread&)) { lastSteps.push_back(step); }

void shutDown(Thread& thread) {
  awaitLastNonDaemon(thread);
  guarded(thread, [&] { library::runShutdownHooks.call(thread); });
  runLastSteps(thread);
  stopOtherThreads(thread);
  announceExit();
}

void halt(Thread& thread, int32_t status) {
  runLastSteps(thread);
  stopOtherThreads(thread);
  announceExit();
  thread.enterSafeRegion();  // exit handlers are native code
  if (const auto hook = configuration().exitHook) hook(status);
  std::exit(status);
}

}  // namespace breve::runtime
