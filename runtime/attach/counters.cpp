#include "runtime/attach/counters.h"

#include <fmt/format.h>

#include <functional>
#include <mutex>
#include <thread>

#include "runtime/attach/counter_file.h"
#include "runtime/management/history.h"
#include "runtime/process/configuration.h"
#include "runtime/process/properties.h"
#include "vm/base/events.h"
#include "vm/base/service_thread.h"
#include "vm/classes/loader.h"
#include "vm/concurrency/thread_life.h"
#include "vm/heap/heap.h"
#include "vm/threads/futex.h"

namespace breve::runtime {
namespace {

using namespace std::chrono_literals;

// A store to a mapped file can wait for the disk, so no thread of the program makes one.
constexpr auto kShortestInterval = 25ms;
constexpr auto kLongestInterval = 1s;

constinit std::atomic<uint32_t> hasNews = 0;
constinit std::atomic<int64_t> compilations = 0;
constinit std::atomic<int64_t> refusals = 0;

void addConstantText(std::string_view name, std::string_view text) {
  constexpr size_t kLongest = 4096;
  text = text.substr(0, kLongest);
  text.copy(addText({name, Variability::kConstant, Units::kText}, text.size() + 1).data(),
            text.size());
}

void describeVm() {
  const Options& options = configuration().options;
  addConstantText("sun.rt.javaCommand", options.command());
  addConstantText("java.rt.vmArgs", fmt::format("{}", fmt::join(options.inputArguments, " ")));
  addConstantText("java.rt.vmFlags", "");
  addConstantText("sun.rt.jvmCapabilities",
                  fmt::format("{:0<64}", options.allowsAttach ? "1" : ""));
  for (const auto& [name, value] : systemProperties()) {
    if (name.starts_with("java.vm.") || name == "java.class.path" || name == "java.home")
      addConstantText("java.property." + name, value);
  }
  const auto start = std::chrono::system_clock::now().time_since_epoch() - uptime();
  addCounter({"sun.rt.createVmBeginTime", Variability::kConstant, Units::kNone}) = start / 1ms;
  addCounter({"sun.rt.vmInitDoneTime", Variability::kConstant, Units::kNone}) = start / 1ms;
  addCounter({"sun.os.hrt.frequency", Variability::kConstant, Units::kHertz}) = std::nano::den;
}

// The first refresh adds the counters, and later ones find them in the same order.
class Counters {
 public:
  void refresh() {
    next_ = 0;
    const HeapStatistics heap = heapStatistics();
    const PoolUsages pools = currentUsages();
    set("sun.os.hrt.ticks", Units::kTicks, uptime().count());
    setSpace("sun.gc.generation.0", pools[kYoungPool]);
    setSpace("sun.gc.generation.0.space.0", pools[kYoungPool]);
    setSpace("sun.gc.generation.1", pools[kOldPool]);
    setSpace("sun.gc.generation.1.space.0", pools[kOldPool]);
    setSpace("sun.gc.metaspace", pools[kMetadataPool]);
    int number = 0;
    for (const CollectionKind kind :
         {CollectionKind::kYoung, CollectionKind::kFull, CollectionKind::kCycle}) {
      const CollectorTotals& totals = heap.totals[indexOf(kind)];
      set(fmt::format("sun.gc.collector.{}.invocations", number), Units::kEvents,
          totals.collections);
      // Readers add these up as the time of pauses, which a cycle is not.
      set(fmt::format("sun.gc.collector.{}.time", number++), Units::kTicks,
          kind == CollectionKind::kCycle ? 0 : totals.time.count());
    }
    set("java.cls.loadedClasses", Units::kEvents, classCounts().loaded);
    set("java.cls.unloadedClasses", Units::kEvents, classCounts().unloaded);
    set("java.cls.sharedLoadedClasses", Units::kEvents, 0);
    set("java.cls.sharedUnloadedClasses", Units::kEvents, 0);
    set("java.ci.totalTime", Units::kTicks, totalCompileTime().count());
    set("sun.ci.totalCompiles", Units::kEvents, compilations);
    set("sun.ci.totalBailouts", Units::kEvents, refusals);
    set("java.threads.started", Units::kEvents, threadCounts.started);
    set("java.threads.live", Units::kNone, threadCounts.live);
    set("java.threads.livePeak", Units::kNone, threadCounts.peak);
    set("java.threads.daemon", Units::kNone, threadCounts.daemons);
  }

 private:
  void set(std::string_view name, Units units, uint64_t value) {
    if (next_ == places_.size())
      places_.push_back(&addCounter({name, Variability::kVariable, units}));
    std::atomic_ref(*places_[next_++])
        .store(static_cast<int64_t>(value), std::memory_order_relaxed);
  }

  void setSpace(const std::string& name, const SpaceUsage& usage) {
    set(name + ".used", Units::kBytes, usage.used);
    set(name + ".capacity", Units::kBytes, usage.committed);
    set(name + ".minCapacity", Units::kBytes, usage.initial);
    set(name + ".maxCapacity", Units::kBytes,
        usage.max == kNoMaximum ? usage.committed : usage.max);
  }

  std::vector<int64_t*> places_;
  size_t next_ = 0;
};

void noteEvent(const Event& event) {
  if (std::holds_alternative<VmExiting>(event)) withdrawCounters();
  if (std::holds_alternative<MethodCompiled>(event)) ++compilations;
  if (std::holds_alternative<CompileRefused>(event)) ++refusals;
  if (std::holds_alternative<GarbageCollected>(event) && hasNews.exchange(1) == 0)
    futexWakeAll(hasNews);
}

void keepCounters() {
  Counters counters;
  describeVm();
  counters.refresh();
  shareCounters();
  for (;;) {
    std::this_thread::sleep_for(kShortestInterval);
    futexWait(hasNews, 0, deadlineAfter(kLongestInterval));
    hasNews = 0;
    counters.refresh();
  }
}

}  // namespace

void startCounters() {
  if (!configuration().options.sharesCounters) return;
  subscribe(noteEvent);
  // Without the thread, only jps and jstat miss this VM.
  std::ignore = startServiceThread("Breve counters", [] {
    try {
      keepCounters();
    } catch (const std::bad_alloc&) {
      withdrawCounters();
    }
  });
}

}  // namespace breve::runtime
