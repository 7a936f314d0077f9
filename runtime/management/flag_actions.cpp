#include "runtime/management/flag_actions.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <mutex>
#include <thread>

#include "runtime/management/heap_dump.h"
#include "runtime/options/values.h"
#include "runtime/process/configuration.h"
#include "runtime/process/helper_threads.h"
#include "runtime/process/messages.h"
#include "runtime/process/shell_commands.h"
#include "runtime/report/crash_report.h"
#include "runtime/report/recording.h"
#include "vm/base/events.h"
#include "vm/base/mutex.h"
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

constexpr std::string_view kDumpsOnOutOfMemory = "HeapDumpOnOutOfMemoryError";
constexpr std::string_view kDumpPath = "HeapDumpPath";
constexpr std::string_view kDumpLevel = "HeapDumpGzipLevel";

constinit Mutex<LockRank::kWritableFlags> writtenMutex;
constinit std::optional<HeapDumpRequest> writtenRequest;

HeapDumpRequest heapDumpRequest() {
  const std::scoped_lock lock(writtenMutex);
  return writtenRequest.value_or(configuration().options.heapDumps);
}

void dumpAtFirstOutOfMemory(Thread& thread, std::string_view message) {
  static constinit std::atomic<bool> hasDumped = false;
  const HeapDumpRequest request = heapDumpRequest();
  if (!request.onOutOfMemory || hasDumped.exchange(true)) return;
  std::filesystem::path path = expandFileName(request.path);
  std::error_code error;
  if (path.empty() || std::filesystem::is_directory(path, error))
    path /= fmt::format("java_pid{}.hprof{}", getpid(), request.gzipLevel == 0 ? "" : ".gz");
  writeMessage(vmOutput(), fmt::format("java.lang.OutOfMemoryError: {}\nDumping heap to {} ...\n",
                                       message, path.native()));
  try {
    writeMessage(vmOutput(), dumpHeap(thread, {path, false, request.gzipLevel}));
  } catch (const std::exception& failure) {
    writeMessage(vmOutput(), fmt::format("{}\n", failure.what()));
  }
}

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
  std::vector<FlagValue> values =
      finalFlagValues(library::release.feature, configuration().options,
                      {heap.initial, heap.max, Thread::defaultStackSize(), objectAlignment()});
  const HeapDumpRequest request = heapDumpRequest();
  for (FlagValue& known : values) {
    if (!isWritableFlag(known.flag.name)) continue;
    const std::string now = known.flag.name == kDumpPath ? request.path
                            : known.flag.name == kDumpLevel
                                ? std::to_string(request.gzipLevel)
                                : fmt::format("{}", request.onOutOfMemory);
    if (std::exchange(known.value, now) != now) known.origin = FlagOrigin::kManagement;
  }
  return values;
}

bool isWritableFlag(std::string_view name) {
  return name == kDumpsOnOutOfMemory || name == kDumpPath || name == kDumpLevel;
}

std::string setFlag(std::string_view name, std::string_view value) {
  if (!isWritableFlag(name)) return fmt::format("flag '{}' cannot be changed", name);
  HeapDumpRequest request = heapDumpRequest();
  if (name == kDumpPath) {
    request.path = value;
  } else if (name == kDumpLevel) {
    if (value.size() != 1 || std::isdigit(value[0]) == 0) return "the value must be from 0 to 9";
    request.gzipLevel = value[0] - '0';
  } else {
    request.onOutOfMemory = value == "true" || value == "1";
    if (!request.onOutOfMemory && value != "false" && value != "0")
      return "the value must be true, false, 1 or 0";
  }
  const std::scoped_lock lock(writtenMutex);
  writtenRequest = request;
  return {};
}

void actOnOutOfMemory(Thread& thread, std::string_view message) {
  dumpAtFirstOutOfMemory(thread, message);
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
