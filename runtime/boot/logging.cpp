#include "runtime/boot/logging.h"

#include <fmt/core.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstring>
#include <map>
#include <mutex>

#include "runtime/boot/messages.h"
#include "vm/base/address_space.h"
#include "vm/base/events.h"
#include "vm/base/fatal.h"
#include "vm/classes/class.h"
#include "vm/execution/call_site.h"
#include "vm/execution/profile.h"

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

uint32_t bitOf(LogTopic topic) { return 1U << static_cast<int>(topic); }

// Sets of topics: those that some log has, and those that the program has since switched off.
constinit std::atomic<uint32_t> startedTopics = 0;
constinit std::atomic<uint32_t> mutedTopics = 0;

class Log {
 public:
  Log(uint32_t topics, FILE* output) : topics_(topics), output_(output) {}

  void operator()(const ClassLoaded& event) const {
    if (!wants(LogTopic::kClasses)) return;
    print("class", "loaded {} source={}", nameOf(event.loaded), event.source);
  }

  void operator()(const ClassUnloaded& event) const {
    if (wants(LogTopic::kClasses)) print("class", "unloaded {}", nameOf(event.unloaded));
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
    print("gc", "{} before={}K after={}K committed={}K pause={:.3f}ms cause={}",
          event.full ? "full" : "young", event.usedBefore / kKiB, event.usedAfter / kKiB,
          event.committed / kKiB, static_cast<double>(event.pause / 1.0ms), event.cause);
  }

  void operator()(const CacheConsulted& event) const {
    if (!wants(LogTopic::kCache)) return;
    print("cache", "{} {}: {}", nameOf(event.outcome), event.subject, event.detail);
  }

  void operator()(const VmExiting& /*event*/) const {}

 private:
  bool wants(LogTopic topic) const { return (topics_ & bitOf(topic)) != 0 && isLogged(topic); }

  // A line is written whole and at once, so that a crash loses none. A full disk is not an error.
  template <typename... Values>
  void print(std::string_view tag, fmt::format_string<Values...> format, Values&&... values) const {
    const std::string line = fmt::format("[{:.3f}s][{}] {}\n", static_cast<double>(uptime() / 1.0s),
                                         tag, fmt::format(format, std::forward<Values>(values)...));
    writeMessage(output_, line);
  }

  uint32_t topics_;
  FILE* output_;
};

// "%p" in a path stands for the process's number.
FILE* openOutput(std::string path) {
  static std::map<std::string, FILE*> outputs{{"stderr", stderr}, {"stdout", stdout}};
  if (const size_t mark = path.find("%p"); mark != std::string::npos) {
    path.replace(mark, 2, std::to_string(getpid()));
  }
  FILE*& output = outputs[path];
  if (output == nullptr) output = std::fopen(path.c_str(), "we");
  if (output == nullptr) {
    refuseToStart(fmt::format("cannot write the log {}: {}", path, std::strerror(errno)));
  }
  return output;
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
    case CompileReason::kSaved: return "saved";
  }
}

void startLog(const LogRequest& request) {
  if (request.topics.empty()) return;
  // Several options may ask for the same lines, as -verbose:gc and -XX:+PrintGCDetails do.
  static std::map<FILE*, uint32_t> topicsOfOutput;
  FILE* output = openOutput(request.output);
  uint32_t added = 0;
  for (const LogTopic topic : request.topics) added |= bitOf(topic) & ~topicsOfOutput[output];
  topicsOfOutput[output] |= added;
  subscribe([log = Log(added, output)](const Event& event) { std::visit(log, event); });
  startedTopics |= added;
}

bool isLogged(LogTopic topic) { return (startedTopics & ~mutedTopics & bitOf(topic)) != 0; }

void setLogged(LogTopic topic, bool isOn) {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  mutedTopics = isOn ? mutedTopics & ~bitOf(topic) : mutedTopics | bitOf(topic);
  if (isOn && !isLogged(topic)) startLog({{topic}, "stderr"});
}

}  // namespace breve::runtime
