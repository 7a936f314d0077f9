// The events that the library asks for from time to time, or once in each chunk.

#include <fmt/format.h>
#include <link.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <numeric>

#include "runtime/flight/binding.h"
#include "runtime/flight/journal.h"
#include "runtime/flight/output.h"
#include "runtime/management/history.h"
#include "runtime/management/thread_dump.h"
#include "runtime/process/configuration.h"
#include "runtime/process/properties.h"
#include "vm/base/text.h"
#include "vm/classes/loader.h"
#include "vm/concurrency/thread_life.h"
#include "vm/heap/machine_limits.h"
#include "vm/library/flight_names.h"
#include "vm/threads/safepoint.h"

namespace breve::runtime::flight {
namespace {

using namespace std::chrono_literals;
using std::chrono::nanoseconds;

struct Emitter {
  Thread& thread;
  const Type& type;
  int64_t time;

  void operator()(Fields fields) const {
    LockedJournal()->addEvent(type, {{"startTime", time}}, fields);
  }
};

void vmInformation(const Emitter& emit) {
  const Options& options = configuration().options;
  auto properties = systemProperties();
  emit({{"jvmName", properties["java.vm.name"]},
        {"jvmVersion", properties["java.vm.name"] + ' ' + properties["java.vm.version"]},
        {"jvmArguments", fmt::format("{}", fmt::join(options.inputArguments, " "))},
        {"javaArguments", options.command()},
        {"jvmStartTime", (nanoseconds(timeNow()) - uptime()) / 1ms},
        {"pid", getpid()}});
}

void systemInformation(const Emitter& emit) {
  utsname system{};
  uname(&system);
  emit({{"osVersion", fmt::format("uname: {} {} {} {}", system.sysname, system.release,
                                  system.version, system.machine)}});
}

void processorInformation(const Emitter& emit) {
  utsname system{};
  uname(&system);
  emit({{"cpu", std::string_view(system.machine)}, {"hwThreads", get_nprocs()}});
}

void initialProperties(const Emitter& emit) {
  for (const auto& [key, value] : systemProperties()) emit({{"key", key}, {"value", value}});
}

void environment(const Emitter& emit) {
  for (char** entry = environ; *entry != nullptr; ++entry) {
    std::string_view value = *entry;
    const std::string_view key = takeUntil(value, '=');
    emit({{"key", key}, {"value", value}});
  }
}

void nativeLibraries(const Emitter& emit) {
  struct Library {
    std::string name;
    uintptr_t base;
    uintptr_t top;
  };
  std::vector<Library> libraries;
  dl_iterate_phdr(
      [](dl_phdr_info* each, size_t /*size*/, void* found) {
        uintptr_t size = 0;
        for (const auto& segment : std::span(each->dlpi_phdr, each->dlpi_phnum))
          size = std::max(size, segment.p_vaddr + segment.p_memsz);
        static_cast<std::vector<Library>*>(found)->push_back(
            {each->dlpi_name, each->dlpi_addr, each->dlpi_addr + size});
        return 0;
      },
      &libraries);
  for (const auto& [name, base, top] : libraries) {
    if (!name.empty()) emit({{"name", name}, {"baseAddress", base}, {"topAddress", top}});
  }
}

// Processor time that has been used, in seconds.
struct Usage {
  double user = 0;
  double system = 0;
  double machine = 0;
  double available = 0;  // to the whole machine
};

Usage usageSoFar() {
  const auto seconds = [](timeval time) {
    return std::chrono::duration<double>(time.tv_sec * 1s + time.tv_usec * 1us).count();
  };
  rusage own{};
  getrusage(RUSAGE_SELF, &own);
  // User, nice, system, idle, waiting, two for interrupts, and stolen.
  std::array<double, 8> ticks{};
  std::ifstream totals("/proc/stat");
  totals.ignore(4, ' ');
  for (double& count : ticks) totals >> count;
  const double all = std::reduce(ticks.begin(), ticks.end());
  const auto perSecond = static_cast<double>(sysconf(_SC_CLK_TCK));
  return {seconds(own.ru_utime), seconds(own.ru_stime), (all - ticks[3] - ticks[4]) / perSecond,
          all / perSecond};
}

float shareOf(double part, double whole) {
  return static_cast<float>(std::clamp(part / whole, 0.0, 1.0));
}

// The library asks for one event at a time.
void processorLoad(const Emitter& emit) {
  static constinit Usage last{};
  const Usage now = usageSoFar();
  const Usage before = std::exchange(last, now);
  const double whole = now.available - before.available;
  if (before.available == 0 || whole <= 0) return;
  const float user = shareOf(now.user - before.user, whole);
  const float system = shareOf(now.system - before.system, whole);
  const float machine = shareOf(now.machine - before.machine, whole);
  emit({{"jvmUser", user},
        {"jvmSystem", system},
        {"machineTotal", std::clamp(user + system, machine, 1.0F)}});
}

void threadLoads(const Emitter& emit) {
  struct Times {
    nanoseconds at, total, user;
  };
  static auto& last = *new std::unordered_map<int32_t, Times>;
  const std::unordered_map<int32_t, Times> before = std::exchange(last, {});
  const int processors = availableProcessors();
  StoppedWorld(emit.thread).forEachThread([&](const Thread& other) {
    if (other.javaThread == nullptr) return;
    const auto found = before.find(other.systemId());
    Times now{uptime(), other.cpuTime(), {}};
    // Reading the user time takes a file, which is too slow for thousands of idle threads.
    const bool hasRun = found == before.end() || now.total - found->second.total >= 1ms;
    now.user = hasRun ? other.userTime() : found->second.user;
    last[other.systemId()] = now;
    if (found == before.end() || !hasRun) return;
    const auto share = [&](nanoseconds part) {
      return shareOf(part / 1.0ns, (now.at - found->second.at) / 1.0ns * processors);
    };
    const nanoseconds user = now.user - found->second.user;
    emit({{"eventThread", other.javaThread},
          {"user", share(user)},
          {"system", share(now.total - found->second.total - user)}});
  });
}

void threadAllocations(const Emitter& emit) {
  StoppedWorld(emit.thread).forEachThread([&](const Thread& other) {
    if (other.javaThread != nullptr)
      emit({{"allocated", other.allocatedBytes()}, {"thread", other.javaThread}});
  });
}

void threadStatistics(const Emitter& emit) {
  emit({{"activeCount", threadCounts.live.load()},
        {"daemonCount", threadCounts.daemons.load()},
        {"accumulatedCount", threadCounts.started.load()},
        {"peakCount", threadCounts.peak.load()}});
}

void dumpOfThreads(const Emitter& emit) { emit({{"result", threadDump(emit.thread)}}); }

void classStatistics(const Emitter& emit) {
  const ClassCounts counts = classCounts();
  emit({{"loadedClassCount", counts.loaded}, {"unloadedClassCount", counts.unloaded}});
}

void physicalMemory(const Emitter& emit) {
  struct sysinfo machine{};
  sysinfo(&machine);
  emit({{"totalSize", machine.totalram * machine.mem_unit},
        {"usedSize", (machine.totalram - machine.freeram) * machine.mem_unit}});
}

void residentMemory(const Emitter& emit) {
  size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  rusage own{};
  getrusage(RUSAGE_SELF, &own);
  const size_t size = pages * pageSize();
  emit({{"size", size}, {"peak", std::max(size, own.ru_maxrss * kKiB)}});
}

void collectorConfiguration(const Emitter& emit) {
  emit({{"youngCollector", collectorName(CollectionKind::kYoung)},
        {"oldCollector", collectorName(CollectionKind::kCycle)},
        {"isExplicitGCConcurrent", settings.explicitGcIsConcurrent},
        {"isExplicitGCDisabled", !settings.explicitGc},
        {"pauseTarget", INT64_MIN}});
}

void heapConfiguration(const Emitter& emit) {
  const SpaceUsage heap = heapStatistics().whole;
  emit({{"maxSize", heap.max},
        {"initialSize", heap.initial},
        {"usesCompressedOops", true},
        {"objectAlignment", objectAlignment()},
        {"heapAddressBits", 8 * sizeof(Reference)}});
}

void emitUsage(const Emitter& emit, std::string_view name, const SpaceUsage& usage) {
  emit({{"name", name}, {"used", usage.used}, {"committed", usage.committed}, {"max", usage.max}});
}

void heapUsage(const Emitter& emit) { emitUsage(emit, "", heapStatistics().whole); }

void poolUsages(const Emitter& emit) {
  const PoolUsages usages = currentUsages();
  for (const Pool pool : {kYoungPool, kOldPool}) emitUsage(emit, kPoolNames[pool], usages[pool]);
}

constexpr auto kEvents = std::to_array<std::pair<std::string_view, void (*)(const Emitter&)>>({
    {"jdk.JVMInformation", vmInformation},
    {"jdk.OSInformation", systemInformation},
    {"jdk.CPUInformation", processorInformation},
    {"jdk.InitialSystemProperty", initialProperties},
    {"jdk.InitialEnvironmentVariable", environment},
    {"jdk.NativeLibrary", nativeLibraries},
    {"jdk.CPULoad", processorLoad},
    {"jdk.ThreadCPULoad", threadLoads},
    {"jdk.ThreadAllocationStatistics", threadAllocations},
    {"jdk.JavaThreadStatistics", threadStatistics},
    {"jdk.ThreadDump", dumpOfThreads},
    {"jdk.ClassLoadingStatistics", classStatistics},
    {"jdk.PhysicalMemory", physicalMemory},
    {"jdk.ResidentSetSize", residentMemory},
    {"jdk.GCConfiguration", collectorConfiguration},
    {"jdk.GCHeapConfiguration", heapConfiguration},
    {"jdk.GCHeapMemoryUsage", heapUsage},
    {"jdk.GCHeapMemoryPoolUsage", poolUsages},
});

// False for an event that tells of what Breve does not have.
bool emitEvent(Thread& thread, int64_t id, int64_t time) {
  const Type* type = findType(id);
  if (type == nullptr || !type->settings.isEnabled) return false;
  for (const auto& [name, emit] : kEvents) {
    if (name != type->name) continue;
    emit({thread, *type, time});
    return true;
  }
  return false;
}

const Builtins periodicBuiltins{library::flight::kNativesClass, {native<emitEvent>("emitEvent")}};

}  // namespace
}  // namespace breve::runtime::flight
