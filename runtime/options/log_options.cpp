#include "runtime/options/log_options.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "runtime/options/values.h"

namespace breve::runtime {
namespace {

// In the order of LogTopic.
constexpr auto kTopics = std::to_array<std::string_view>({"jit", "ic", "gc", "class", "cache"});

// The long and the short name of each, in the order of LogDecorator.
constexpr auto kDecorators = std::to_array<std::string_view>(
    {"time t", "utctime utc", "uptime u", "timemillis tm", "uptimemillis um", "timenanos tn",
     "uptimenanos un", "hostname hn", "pid p", "tid ti", "level l", "tags tg"});

// What -Xlog:help lists in the supported JDKs.
constexpr std::string_view kHotSpotTags =
    "add age alloc annotation aot arguments array attach barrier biasedlocking blocks bot "
    "breakpoint bytecode cause cds census class classhisto cleanup codecache compaction "
    "compilation condy constantpool constraints container continuations coops cpu cset data "
    "datacreation dcmd decoder defaultmethods deoptimization dependencies director dump dynamic "
    "ergo event exceptions exit fastlock finalizer fingerprint free freelist gc handshake "
    "hashtables heap heapdump humongous ihop iklass indy init inlinecache inlining install "
    "interpreter itables jfr jit jmethod jni jvmci jvmti lambda library link liveness load loader "
    "logging malloc map mark marking membername memops metadata metaspace methodcomparator "
    "methodhandles methodtrace mirror mmu module monitorinflation monitormismatch monitortable "
    "native nestmates nmethod nmt normalize numa objecttagging obsolete oldobject oom oopmap oops "
    "oopstorage os owner page pagesize parser patch path perf periodic phases plab placeholders "
    "preempt preorder preview promotion protectiondomain ptrqueue purge record redefine ref "
    "refine region reloc remset resolve safepoint sampling scavenge sealed setting smr "
    "stackbarrier stackmap stacktrace stackwalk start startup startuptime state stats streaming "
    "stringdedup stringtable stubs subclass survivor suspend sweep symboltable system table task "
    "thread throttle time timer tlab tracking training trimnative unload unmap unshareable update "
    "valuebasedclasses verification verify vmmutex vmoperation vmthread vtables vtablestubs "
    "workgang";

void checkTags(std::string_view tags, const Argument& argument) {
  do {
    const std::string_view tag = takeUntil(tags, '+');
    if (tag != "all" && std::ranges::find(kTopics, tag) == kTopics.end() &&
        !isAmong(tag, kHotSpotTags)) {
      refuseValue(argument, "a list of jit, ic, gc, class and cache, or of HotSpot's tags");
    }
  } while (!tags.empty());
}

// A selector is TAG[+TAG...][*][=LEVEL]. The first tag names the topic. All lines have the level
// `info`, and turning off a part of a topic, as gc+heap=off does, leaves the topic alone.
void select(LogRequest& request, std::string_view selector, const Argument& argument) {
  std::string_view tags = takeUntil(selector, '=');
  if (tags.ends_with('*')) tags.remove_suffix(1);
  checkTags(tags, argument);
  const bool isOn = selector.empty() || isAmong(selector, "trace debug info");
  if (!isOn && !isAmong(selector, "warning error off")) {
    refuseValue(argument, "the level off, trace, debug, info, warning or error");
  }
  const std::string_view tag = isOn || tags == "class+load" ? takeUntil(tags, '+') : tags;
  for (size_t i = 0; i < kTopics.size(); ++i) {
    if (tag == kTopics[i] || tag == "all") request.topics.set(static_cast<LogTopic>(i), isOn);
  }
}

// A path that holds a colon is quoted.
std::string_view takeOutput(std::string_view& fields, const Argument& argument) {
  if (fields.starts_with("file=")) takeUntil(fields, '=');
  if (fields.starts_with('"')) {
    fields.remove_prefix(1);
    const bool isClosed = fields.find('"') != std::string_view::npos;
    const std::string_view path = takeUntil(fields, '"');
    if (!isClosed || path.empty() || !takeUntil(fields, ':').empty()) {
      refuseValue(argument, "a path between two quotes");
    }
    return path;
  }
  const std::string_view output = takeUntil(fields, ':');
  if (output == "#0") return "stdout";
  return output.empty() || output == "#1" ? "stderr" : output;
}

EnumSet<LogDecorator> parseDecorators(std::string_view names, const Argument& argument) {
  EnumSet<LogDecorator> decorators;
  if (names == "none") return decorators;
  while (!names.empty()) {
    const std::string_view name = takeUntil(names, ',');
    const auto* found = std::ranges::find_if(
        kDecorators, [&](std::string_view spellings) { return isAmong(name, spellings); });
    if (found == kDecorators.end()) {
      refuseValue(argument, fmt::format("a decorator such as time, uptime or pid, not '{}'", name));
    }
    decorators.set(static_cast<LogDecorator>(found - kDecorators.begin()), true);
  }
  return decorators;
}

void applyOutputOption(LogRotation& rotation, std::string_view option, const Argument& argument) {
  const std::string_view name = takeUntil(option, '=');
  if (name == "filecount") {
    rotation.fileCount = parseFileCount({argument.word, option});
  } else if (name == "filesize") {
    rotation.fileSize = parseSize({argument.word, option});
  } else if (name != "foldmultilines") {  // no entry has a second line
    refuseValue(argument, "filecount=N or filesize=SIZE after the decorators");
  }
}

}  // namespace

uint32_t parseFileCount(const Argument& argument) {
  constexpr uint32_t kMostFiles = 1000;
  const uint32_t count = parseCount(argument);
  if (count > kMostFiles) refuseValue(argument, "at most 1000 files");
  return count;
}

LogRequest& requestFor(std::vector<LogRequest>& logs, std::string_view output) {
  const auto found = std::ranges::find(logs, output, &LogRequest::output);
  return found != logs.end() ? *found : logs.emplace_back(LogRequest{std::string(output)});
}

bool silencesRecorder(std::string_view value) {
  for (std::string_view selectors = takeUntil(value, ':'); !selectors.empty();) {
    std::string_view level = takeUntil(selectors, ',');
    const std::string_view tags = takeUntil(level, '=');
    if (tags == "disable" ||
        (isAmong(tags, "all jfr* jfr+startup jfr+startup*") && isAmong(level, "warning error off")))
      return true;
  }
  return false;
}

void applyLogOption(std::vector<LogRequest>& logs, const Argument& argument) {
  if (isAmong(argument.value, "async async:drop async:stall")) return;
  if (argument.value == "disable") {
    logs.clear();
    return;
  }
  std::string_view fields = argument.value;
  const std::string selectors = inLowerCase(takeUntil(fields, ':'));
  LogRequest& request = requestFor(logs, takeOutput(fields, argument));
  for (std::string_view rest = selectors.empty() ? "all" : std::string_view(selectors);
       !rest.empty();) {
    select(request, takeUntil(rest, ','), argument);
  }
  if (const std::string_view names = takeUntil(fields, ':'); !names.empty()) {
    request.decorators = parseDecorators(inLowerCase(names), argument);
  }
  while (!fields.empty()) applyOutputOption(request.rotation, takeUntil(fields, ','), argument);
}

}  // namespace breve::runtime
