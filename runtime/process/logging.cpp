#include "runtime/process/logging.h"

#include <fmt/core.h>
#include <unistd.h>

#include <atomic>
#include <ctime>
#include <memory>

#include "runtime/options/values.h"
#include "runtime/process/log_file.h"
#include "runtime/process/messages.h"
#include "vm/base/address_space.h"
#include "vm/base/events.h"
#include "vm/base/mutex.h"
#include "vm/heap/heap.h"
#include "vm/methods/call_site.h"
#include "vm/methods/profile.h"
#include "vm/model/class.h"

namespace breve::runtime {
namespace {

using namespace std::chrono_literals;

using runtime::nameOf;

std::string_view nameOf(CacheOutcome outcome) {
  switch (outcome) {
    case CacheOutcome::kRead: return "read";
    case CacheOutcome::kUsed: return "used";
    case CacheOutcome::kNotUsed: return "not-used";
    case CacheOutcome::kSaved: return "saved";
    case CacheOutcome::kNotSaved: return "not-saved";
    case CacheOutcome::kRemoved: return "removed";
  }
}

std::string nameOf(const Method* method) {
  return method == nullptr ? "none" : method->qualifiedName().append(method->descriptor());
}

std::string nameOf(const Class* type) { return type == nullptr ? "none" : type->externalName(); }

// As in 2027-01-02T16:58:52.364+0100.
std::string timeOfDay(std::chrono::nanoseconds sinceEpoch, bool isUtc) {
  const std::time_t seconds = sinceEpoch / 1s;
  std::tm parts{};
  (isUtc ? gmtime_r : localtime_r)(&seconds, &parts);
  const int64_t offset = parts.tm_gmtoff / 60;
  return fmt::format("{}-{:02}-{:02}T{:02}:{:02}:{:02}.{:03}{}{:02}{:02}", parts.tm_year + 1900,
                     parts.tm_mon + 1, parts.tm_mday, parts.tm_hour, parts.tm_min, parts.tm_sec,
                     sinceEpoch % 1s / 1ms, offset < 0 ? '-' : '+', std::abs(offset) / 60,
                     std::abs(offset) % 60);
}

std::string decorations(EnumSet<LogDecorator> decorators, std::string_view tags) {
  using enum LogDecorator;
  const std::chrono::nanoseconds sinceEpoch = std::chrono::system_clock::now().time_since_epoch();
  const std::chrono::nanoseconds sinceStart = uptime();
  std::string text;
  if (decorators.has(kTime)) text += fmt::format("[{}]", timeOfDay(sinceEpoch, false));
  if (decorators.has(kUtcTime)) text += fmt::format("[{}]", timeOfDay(sinceEpoch, true));
  if (decorators.has(kUptime)) {
    text += fmt::format("[{}.{:03}s]", sinceStart / 1s, sinceStart % 1s / 1ms);
  }
  if (decorators.has(kTimeMillis)) text += fmt::format("[{}ms]", sinceEpoch / 1ms);
  if (decorators.has(kUptimeMillis)) text += fmt::format("[{}ms]", sinceStart / 1ms);
  if (decorators.has(kTimeNanos)) {
    text += fmt::format("[{}ns]", std::chrono::steady_clock::now().time_since_epoch() / 1ns);
  }
  if (decorators.has(kUptimeNanos)) text += fmt::format("[{}ns]", sinceStart / 1ns);
  if (decorators.has(kHostName)) text += fmt::format("[{}]", hostName());
  if (decorators.has(kProcess)) text += fmt::format("[{}]", getpid());
  if (decorators.has(kThread)) text += fmt::format("[{}]", gettid());
  if (decorators.has(kLevel)) text += "[info]";
  if (decorators.has(kTags)) text += fmt::format("[{}]", tags);
  return text.empty() ? text : text + ' ';
}

// The topics that some log has, and those that the program has since switched off.
constinit std::atomic<EnumSet<LogTopic>> startedTopics;
constinit std::atomic<EnumSet<LogTopic>> mutedTopics;

class Log {
 public:
  explicit Log(const LogRequest& request)
      : topics_(request.topics), decorators_(request.decorators) {
    if (request.output == "stdout" || request.output == "stderr") {
      console_ = request.output == "stdout" ? stdout : stderr;
    } else {
      file_ = std::make_shared<LogFile>(expandFileName(request.output), request.rotation);
    }
  }

  void describeHeap() const {
    if (!wants(LogTopic::kGc)) return;
    const SpaceUsage heap = heapStatistics().whole;
    print("gc", "heap initial={}K max={}K", heap.initial / kKiB, heap.max / kKiB);
  }

  void operator()(const ClassLoaded& event) const {
    if (!wants(LogTopic::kClasses)) return;
    print("class,load", "loaded {} source={}", nameOf(event.loaded), event.source);
  }

  void operator()(const CodeFreed& /*event*/) const {}
  void operator()(const PauseBegun& /*event*/) const {}

  void operator()(const ClassUnloaded& event) const {
    if (event.unloaded->isLaterVersion()) return;
    if (wants(LogTopic::kClasses)) print("class,unload", "unloaded {}", nameOf(event.unloaded));
  }

  void operator()(const MethodCompiled& event) const {
    if (!wants(LogTopic::kJit)) return;
    print("jit", "compiled {} tier={} reason={} bytes={} time={}us bytecode={}",
          nameOf(event.method), nameOf(event.tier), nameOf(event.reason), event.codeSize,
          event.duration / 1us, event.bytecodeSize);
  }

  void operator()(const CompileRefused& event) const {
    if (!wants(LogTopic::kJit)) return;
    print("jit", "refused {} tier={}: {}", nameOf(event.method), nameOf(event.tier), event.reason);
  }

  void operator()(const Deoptimized& event) const {
    if (!wants(LogTopic::kJit)) return;
    if (event.endsFrame) {
      print("jit", "deoptimized {} cause={} in={} bci={}", nameOf(event.compiled),
            nameOf(event.cause), nameOf(event.method), event.bci);
    } else {
      print("jit", "invalidated {} cause={}", nameOf(event.compiled), nameOf(event.cause));
    }
  }

  void operator()(const LoopEntered& event) const {
    if (!wants(LogTopic::kJit)) return;
    print("jit", "loop-entered {} bci={}", nameOf(event.method), event.bci);
  }

  void operator()(const CallSiteChanged& event) const {
    if (!wants(LogTopic::kInlineCaches)) return;
    print("ic", "{} bci={} {} -> {} receiver={} target={} tier={}", nameOf(event.caller),
          event.site->bci, nameOf(event.from), nameOf(event.to), nameOf(event.receiver),
          nameOf(event.target), nameOf(event.tier));
  }

  void operator()(const GarbageCollected& event) const {
    if (!wants(LogTopic::kGc)) return;
    static constexpr std::array<std::string_view, kCollectionKinds> kNames{"young", "full", "cycle",
                                                                           "cards"};
    print("gc", "{} before={}K after={}K committed={}K {}={:.3f}ms cause={}",
          kNames[indexOf(event.kind)], event.usedBefore / kKiB, event.usedAfter / kKiB,
          event.committed / kKiB, event.kind == CollectionKind::kCycle ? "concurrent" : "pause",
          static_cast<double>(event.duration / 1.0ms), event.cause);
  }

  void operator()(const CacheConsulted& event) const {
    if (!wants(LogTopic::kCache)) return;
    print("cache", "{} {}: {}", nameOf(event.outcome), event.subject, event.detail);
  }

  void operator()(const VmExiting& /*event*/) const {}

 private:
  bool wants(LogTopic topic) const { return topics_.has(topic) && isLogged(topic); }

  template <typename... Values>
  void print(std::string_view tags, fmt::format_string<Values...> format,
             Values&&... values) const {
    const std::string line = decorations(decorators_, tags) +
                             fmt::format(format, std::forward<Values>(values)...) + '\n';
    if (file_ != nullptr) {
      file_->write(line);
    } else {
      writeMessage(console_, line);
    }
  }

  EnumSet<LogTopic> topics_;
  EnumSet<LogDecorator> decorators_;
  FILE* console_ = nullptr;
  std::shared_ptr<LogFile> file_;
};

void listen(const Log& log, EnumSet<LogTopic> topics) {
  if (topics.isEmpty()) return;
  subscribe([log](const Event& event) { std::visit(log, event); });
  startedTopics = startedTopics.load() | topics;
}

}  // namespace

std::string_view nameOf(Tier tier) {
  switch (tier) {
    case Tier::kInterpreter: return "interpreter";
    case Tier::kTemplate: return "template";
    case Tier::kOptimizer: return "optimizer";
  }
}

std::string_view nameOf(CompileReason reason) {
  switch (reason) {
    case CompileReason::kCalls: return "calls";
    case CompileReason::kLoop: return "loop";
    case CompileReason::kFirstCall: return "first-call";
    case CompileReason::kRequested: return "requested";
    case CompileReason::kStale: return "stale";
    case CompileReason::kCounting: return "counting";
    case CompileReason::kDeep: return "deep";
    case CompileReason::kSaved: return "saved";
  }
}

void startLog(const LogRequest& request) {
  const Log log(request);
  listen(log, request.topics);
  log.describeHeap();
}

bool isLogged(LogTopic topic) {
  return startedTopics.load().has(topic) && !mutedTopics.load().has(topic);
}

void setLogged(LogTopic topic, bool isOn) {
  static Mutex<LockRank::kLogTopics> mutex;
  const std::lock_guard lock(mutex);
  EnumSet<LogTopic> muted = mutedTopics;
  muted.set(topic, !isOn);
  mutedTopics = muted;
  if (isOn && !isLogged(topic)) listen(Log({"stderr", {topic}}), {topic});
}

}  // namespace breve::runtime
