#include "runtime/management/flag_actions.h"

#include <fmt/core.h>

#include <cstdlib>
#include <mutex>
#include <thread>

#include "runtime/process/configuration.h"
#include "runtime/process/helper_threads.h"
#include "runtime/process/messages.h"
#include "runtime/process/shell_commands.h"
#include "runtime/report/crash_report.h"
#include "runtime/report/recording.h"
#include "vm/base/events.h"
#include "vm/classes/loader.h"
#include "vm/heap/global_roots.h"
#include "vm/heap/heap.h"
#include "vm/model/class.h"
#include "vm/threads/thread.h"

namespace breve::runtime {
namespace {

// The exit statuses are HotSpot's.
constexpr int kOutOfMemoryStatus = 3;
constexpr int kTimeLimitStatus = 255;

void printListings(const Options& options) {
  const FlagListings& listings = options.listings;
  if (listings.options) {
    for (const std::string_view word : options.inputArguments) {
      if (!word.starts_with("-XX:")) continue;
      writeMessage(vmOutput(), fmt::format("VM option '{}'\n", word.substr(word.find(':') + 1)));
    }
  }
  if (listings.initialValues) {
    writeMessage(vmOutput(), formatFlagTable(initialFlagValues(library::release.feature)));
    std::_Exit(0);
  }
  if (listings.changedValues) writeMessage(vmOutput(), formatChangedFlags(currentFlagValues()));
  if (listings.finalValues) writeMessage(vmOutput(), formatFlagTable(currentFlagValues()));
}

void keepEveryClass() {
  subscribe([](const Event& event) {
    const auto* loading = std::get_if<ClassLoaded>(&event);
    if (loading != nullptr && !isPermanent(*loading->loaded)) {
      newGlobalRoot(loading->loaded->mirror);
    }
  });
}

void endProcessAfter(std::chrono::duration<double> time) {
  startHelperThread([time] {
    std::this_thread::sleep_for(time);
    writeMessage(stderr, "Terminating due to -XX:SelfDestructTimer\n");
    std::_Exit(kTimeLimitStatus);
  });
}

}  // namespace

void startFlagActions() {
  const Options& options = configuration().options;
  printListings(options);
  if (!settings.unloadsClasses) keepEveryClass();
  if (options.timeLimit.count() > 0) endProcessAfter(options.timeLimit);
}

std::vector<FlagValue> currentFlagValues() {
  const SpaceUsage heap = heapStatistics().whole;
  return finalFlagValues(library::release.feature, configuration().options,
                         {heap.initial, heap.max, Thread::defaultStackSize(), objectAlignment()});
}

void actOnOutOfMemory(Thread& thread, std::string_view message) {
  const OutOfMemoryActions& actions = configuration().options.onOutOfMemory;
  if (actions.commands.empty() && !actions.crashes && !actions.exits) return;
  const std::string error = fmt::format("java.lang.OutOfMemoryError: {}", message);
  if (!actions.commands.empty()) {
    // Other threads that run out of memory wait here too, since a command may end the process.
    const SafeRegion waiting(thread);
    static std::once_flag ran;
    std::call_once(ran, [&] {
      writeMessage(stderr, fmt::format("breve: {}\n", error));
      runShellCommands(actions.commands);
    });
  }
  if (actions.crashes) crashBecauseOf(error);
  if (actions.exits) {
    writeMessage(stderr, fmt::format("Terminating due to {}\n", error));
    cutRecordingShort(thread);
    std::_Exit(kOutOfMemoryStatus);
  }
}

}  // namespace breve::runtime
