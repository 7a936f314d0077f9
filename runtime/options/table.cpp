#include "runtime/options/table.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "runtime/options/compile_commands.h"
#include "runtime/options/values.h"

namespace breve::runtime {
namespace {

using enum OptionForm;

// Lets a property's name be a template argument.
template <size_t kSize>
struct Name {
  std::array<char, kSize> letters{};
  constexpr Name(const char (&text)[kSize]) {  // NOLINT(modernize-avoid-c-arrays): a literal
    std::copy_n(text, kSize, letters.begin());
  }
  constexpr const char* text() const { return letters.data(); }
};

void accept(Options& /*options*/, const Argument& /*argument*/) {}

template <auto kSetting, auto kValue>
void set(Options& options, const Argument& /*argument*/) {
  options.settings.*kSetting = kValue;
}

template <auto kSetting, auto kParse>
void parse(Options& options, const Argument& argument) {
  options.settings.*kSetting = kParse(argument);
}

template <auto kMember, auto kParse>
void parseOption(Options& options, const Argument& argument) {
  options.*kMember = kParse(argument);
}

template <auto kGroup, auto kMember, auto kParse>
void parseInGroup(Options& options, const Argument& argument) {
  (options.*kGroup).*kMember = kParse(argument);
}

template <auto kMember, auto kParse>
constexpr auto kReport = parseInGroup<&Options::report, kMember, kParse>;
template <auto kMember, auto kParse>
constexpr auto kCrash = parseInGroup<&Options::onCrash, kMember, kParse>;
template <auto kMember, auto kParse>
constexpr auto kLegacy = parseInGroup<&Options::legacy, kMember, kParse>;

bool isOn(const Argument& argument) { return argument.isOn; }
bool isOff(const Argument& argument) { return !argument.isOn; }
size_t parseKilobytes(const Argument& argument) {
  const size_t kilobytes = parseSize(argument);
  if (kilobytes > UINT32_MAX) refuseValue(argument, "a number of kilobytes");
  return kilobytes * 1024;
}

// HotSpot takes -1 for "ask the system", which Settings writes as zero.
uint32_t parseProcessors(const Argument& argument) {
  return argument.value == "-1" ? 0 : parseCount(argument);
}

size_t parseCodeLimit(const Argument& argument) {
  constexpr size_t kLeast = size_t{128} << 10;  // holds the stubs
  const size_t size = parseSize(argument);
  if (size < kLeast) refuseValue(argument, "a size of at least 128k");
  return size;
}

size_t parseHeapLimit(const Argument& argument) {
  constexpr size_t kLeast = size_t{2} << 20;  // the class library does not boot in less
  const size_t size = parseSize(argument);
  if (size < kLeast) refuseValue(argument, "a heap of at least 2m");
  return size;
}

// HotSpot's default is the largest number, which stands for no limit.
size_t parseLimit(const Argument& argument) {
  const auto size = wholeNumberIn(argument.value);
  return size && *size > uint64_t{INT64_MAX} ? 0 : parseSize(argument);
}

// For a time, where scripts give a huge number for "never".
uint32_t parseLongTime(const Argument& argument) {
  const auto time = wholeNumberIn(argument.value);
  return time && *time > uint64_t{INT32_MAX} ? INT32_MAX : parseCount(argument);
}

// Turns the N of a flag such as MaxRAMFraction, which means 1/N, into a percentage.
double parseFraction(const Argument& argument) {
  const uint32_t divisor = parseCount(argument);
  if (divisor == 0) refuseValue(argument, "a whole number above 0");
  return 100.0 / divisor;
}

std::chrono::duration<double> parseMinutes(const Argument& argument) {
  const double minutes = parseReal(argument);
  if (minutes < 0 || minutes > INT32_MAX) refuseValue(argument, "a number of minutes");
  return std::chrono::minutes(1) * minutes;
}

std::string parseFileName(const Argument& argument) { return expandFileName(argument.value); }

uint32_t parsePadding(const Argument& argument) {
  const uint32_t bytes = parseCount(argument);
  if (bytes > 8192 || bytes % 8 != 0) refuseValue(argument, "a multiple of 8, up to 8192");
  return bytes;
}

Tier parseTier(const Argument& argument) {
  if (argument.value == "interpreter") return Tier::kInterpreter;
  if (argument.value == "template") return Tier::kTemplate;
  if (argument.value == "optimizer") return Tier::kOptimizer;
  refuseValue(argument, "interpreter, template or optimizer");
}

Verification parseVerification(const Argument& argument) {
  if (argument.value == "none") return Verification::kNone;
  if (argument.value == "remote") return Verification::kUntrusted;
  if (argument.value == "all") return Verification::kAll;
  refuseValue(argument, "none, remote or all");
}

template <bool kAtFirstCall>
void useCompiler(Options& options, const Argument& /*argument*/) {
  if (options.settings.topTier == Tier::kInterpreter) options.settings.topTier = Settings{}.topTier;
  options.settings.compileAtFirstCall = kAtFirstCall;
}

void stopAtLevel(Options& options, const Argument& argument) {
  options.legacy.stopsAtInterpreter = parseCount(argument) == 0;
}

// For a switch that is another name for an option when it has the sign `kSign`.
template <bool kSign, auto kApply>
void when(Options& options, const Argument& argument) {
  if (argument.isOn == kSign) kApply(options, argument);
}

void addCompileCommands(Options& options, const Argument& argument) {
  for (std::string_view lines = argument.value; !lines.empty();) {
    options.addCompileCommand(takeUntil(lines, '\n'));
  }
}

void compileOnly(Options& options, const Argument& argument) {
  for (std::string_view items = argument.value; !items.empty();) {
    options.addCompileCommand(compileOnlyCommand(takeUntil(items, ',')));
  }
}

template <auto kGroup>
void addShellCommands(Options& options, const Argument& argument) {
  for (std::string_view commands = argument.value; !commands.empty();) {
    const std::string_view command = takeUntil(commands, ';');
    if (!command.empty()) (options.*kGroup).commands.push_back(expandCommand(command));
  }
}

void defineProperty(Options& options, const Argument& argument) {
  std::string_view value = argument.value;
  const std::string name(takeUntil(value, '='));
  options.properties[name] = value;
}

template <Name kProperty>
void setProperty(Options& options, const Argument& argument) {
  options.properties[kProperty.text()] = argument.value;
}

template <Name kProperty>
void setSizeProperty(Options& options, const Argument& argument) {
  options.properties[kProperty.text()] = std::to_string(parseSize(argument));
}

// A repeatable option reaches the library as PREFIX.0, PREFIX.1 and so on. The next number is found
// by bisection, since a command line may hold thousands.
template <Name kPrefix>
void addProperty(Options& options, const Argument& argument) {
  const auto nameAt = [](size_t index) { return fmt::format("{}.{}", kPrefix.text(), index); };
  size_t low = 0;
  for (size_t high = options.properties.size(); low < high;) {
    const size_t middle = (low + high) / 2;
    if (options.properties.contains(nameAt(middle))) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  options.properties[nameAt(low)] = argument.value;
}

void patchModule(Options& options, const Argument& argument) {
  std::string_view paths = argument.value;
  const std::string_view module = takeUntil(paths, '=');
  if (module.empty() || paths.empty()) refuseValue(argument, "MODULE=PATH");
  options.patches.push_back({std::string(module), std::string(paths)});
  addProperty<"jdk.module.patch">(options, argument);
}

void requireModule(Options& options, std::string_view module) {
  addProperty<"jdk.module.addmods">(options, {.value = module});
}

template <bool kIsPath, char kBeforeOptions>
void addAgent(Options& options, const Argument& argument) {
  std::string_view rest = argument.value;
  AgentRequest agent{std::string(takeUntil(rest, kBeforeOptions)), kIsPath};
  if (agent.library.empty())
    refuseValue(argument, fmt::format("LIBRARY[{}OPTIONS]", kBeforeOptions));
  if (agent.library != argument.value) agent.options = rest;
  if (agent.library == "instrument") requireModule(options, "java.instrument");
  options.agents.push_back(std::move(agent));
}

void addJavaAgent(Options& options, const Argument& argument) {
  if (argument.value.empty() || argument.value.starts_with('='))
    refuseValue(argument, "JAR[=OPTIONS]");
  options.agents.push_back({"instrument", false, std::string(argument.value)});
  requireModule(options, "java.instrument");
}

void startManagementAgent(Options& options, const Argument& /*argument*/) {
  if (!std::exchange(options.startsManagementAgent, true)) {
    requireModule(options, "jdk.management.agent");
  }
}

void defineManagementProperty(Options& options, const Argument& argument) {
  defineProperty(options, {.value = argument.word.substr(std::string_view("-D").size())});
  startManagementAgent(options, argument);
}

void appendBootClassPath(Options& options, const Argument& argument) {
  std::string& path = options.properties["jdk.boot.class.path.append"];
  if (!path.empty()) path += ':';
  path += argument.value;
}

template <bool kEnabled>
void setAssertions(Options& options, const Argument& argument) {
  if (argument.value.empty()) {
    options.assertions.userDefault = kEnabled;
  } else {
    options.assertions.add(argument.value, kEnabled);
  }
}

template <bool kEnabled>
void setSystemAssertions(Options& options, const Argument& /*argument*/) {
  options.assertions.systemDefault = kEnabled;
}

template <bool kEnabled>
void useCache(Options& options, const Argument& /*argument*/) {
  options.usesCache = kEnabled;
}

void addLog(Options& options, const Argument& argument) {
  applyLogOption(options.logs, argument);
  if (silencesRecorder(argument.value)) options.flight.isAnnounced = false;
}

void addRecording(Options& options, const Argument& argument) {
  options.flight.recordings.emplace_back(argument.value);
}

void configureRecorder(Options& options, const Argument& argument) {
  options.flight.configuration += fmt::format("{},", argument.value);
}

template <LogTopic kTopic>
void logTopic(Options& options, const Argument& /*argument*/) {
  requestFor(options.logs, "stderr").topics.set(kTopic, true);
}

template <auto kMember, auto kParse>
void parseGcLogRotation(Options& options, const Argument& argument) {
  options.legacy.gcLogRotation.*kMember = kParse(argument);
}

template <auto kListing>
constexpr auto kList = parseInGroup<&Options::listings, kListing, isOn>;

void printCode(Options& options, const Argument& argument) {
  if (argument.value.empty()) refuseValue(argument, "a pattern such as Shapes::total");
  options.printCodePattern = argument.value;
}

std::string_view parseText(const Argument& argument) { return argument.value; }

ReportDetail parseDetail(const Argument& argument) {
  if (argument.value == "totals") return ReportDetail::kTotals;
  if (argument.value == "profile") return ReportDetail::kProfile;
  if (argument.value == "code") return ReportDetail::kCode;
  refuseValue(argument, "totals, profile or code");
}

template <Name kFeature>
void unsupported(Options& /*options*/, const Argument& argument) {
  if (!argument.isOn) return;
  throw OptionError(fmt::format("Breve does not support {}: {}", kFeature.text(), argument.word));
}

// Warns that a flag is ignored: a user would miss its effect, though the program can run without
// it.
void ignoreAloud(Options& options, const Argument& argument) {
  if (!argument.isOn || argument.word.ends_with('=')) return;
  options.warnings.push_back(fmt::format("Breve ignores {}", argument.word));
}

constexpr auto kArchives = unsupported<"HotSpot's class data archives">;

constexpr auto kOptions = std::to_array<OptionSpec>({
    {"-Dcom.sun.management", kValue, defineManagementProperty},
    {"-D", kValue, defineProperty},
    {"-XX:+ManagementServer", kSwitch, when<true, startManagementAgent>},

    // Execution
    {"-Xint", kExact, set<&Settings::topTier, Tier::kInterpreter>, "", "only interpret"},
    {"-Xcomp", kExact, useCompiler<true>, "", "compile each method at its first call"},
    {"-Xmixed", kExact, useCompiler<false>},
    {"-XX:TopTier=", kValue, parse<&Settings::topTier, parseTier>, "interpreter|template|optimizer",
     "the highest tier that runs code"},
    {"-XX:TieredStopAtLevel=", kValue, stopAtLevel},
    {"-XX:+UseCompiler", kSwitch, when<false, set<&Settings::topTier, Tier::kInterpreter>>},
    {"-XX:+UseInterpreter", kSwitch, when<false, useCompiler<true>>},
    {"-XX:CompileCommand=", kValue, addCompileCommands, "COMMAND,METHOD",
     "exclude, compileonly, dontinline, inline, blackhole or print"},
    {"-XX:CompileCommandFile=", kValue, parseOption<&Options::compileCommandFile, parseText>},
    {"-XX:CompileOnly=", kValue, compileOnly},
    {"-XX:+Inline", kSwitch, kLegacy<&LegacyFlags::inlines, isOn>},
    {"-XX:+UseInlineCaches", kSwitch, parse<&Settings::inlineCaches, isOn>},
    {"-XX:+InlineCaches", kSwitch, parse<&Settings::inlineCaches, isOn>, "",
     "on by default; with -XX:-, dispatch every call by table"},
    {"-XX:+ShowCodeDetailsInExceptionMessages", kSwitch,
     parse<&Settings::helpfulNullMessages, isOn>},
    {"-XX:MaxJavaStackTraceDepth=", kValue, parse<&Settings::maxStackTraceDepth, parseCount>},
    {"-XX:+StackTraceInThrowable", kSwitch, parse<&Settings::recordsStackTraces, isOn>},
    {"-XX:+ShowHiddenFrames", kSwitch, parse<&Settings::showsHiddenFrames, isOn>},
    {"-XX:ActiveProcessorCount=", kValue, parse<&Settings::activeProcessors, parseProcessors>},
    {"-XX:+UseContainerSupport", kSwitch, parse<&Settings::containerSupport, isOn>},
    {"-Xrs", kExact, set<&Settings::reduceSignals, true>},
    {"-XX:+ReduceSignalUsage", kSwitch, parse<&Settings::reduceSignals, isOn>},
    {"-XX:+MaxFDLimit", kSwitch, parse<&Settings::raisesDescriptorLimit, isOn>},

    // Memory
    {"-Xmx", kValue, parse<&Settings::maxHeap, parseHeapLimit>, "SIZE", "the largest heap"},
    {"-Xms", kValue, parse<&Settings::initialHeap, parseSize>, "SIZE", "the initial heap"},
    {"-Xmn", kValue, parse<&Settings::youngHeap, parseSize>, "SIZE", "the young generation"},
    {"-Xss", kValue, parse<&Settings::threadStack, parseSize>, "SIZE", "each thread's stack"},
    {"-XX:MaxHeapSize=", kValue, parse<&Settings::maxHeap, parseHeapLimit>},
    {"-XX:InitialHeapSize=", kValue, parse<&Settings::initialHeap, parseSize>},
    {"-XX:MaxNewSize=", kValue, parse<&Settings::youngHeap, parseLimit>},
    {"-XX:ThreadStackSize=", kValue, parse<&Settings::threadStack, parseKilobytes>},
    {"-XX:MaxMetaspaceSize=", kValue, parse<&Settings::maxMetadata, parseLimit>},
    {"-XX:ReservedCodeCacheSize=", kValue, parse<&Settings::maxCode, parseCodeLimit>},
    {"-Xmaxjitcodesize", kValue, parse<&Settings::maxCode, parseCodeLimit>},
    {"-XX:MaxRAM=", kValue, parse<&Settings::declaredMemory, parseLimit>},
    {"-XX:MinRAMPercentage=", kValue, parse<&Settings::smallRamPercentage, parsePercentage>},
    {"-XX:InitialRAMPercentage=", kValue, parse<&Settings::initialRamPercentage, parsePercentage>},
    {"-XX:MaxRAMPercentage=", kValue, parse<&Settings::maxRamPercentage, parsePercentage>},
    {"-XX:MaxRAMFraction=", kValue, kLegacy<&LegacyFlags::maxRamPercentage, parseFraction>},
    {"-XX:DefaultMaxRAMFraction=", kValue, kLegacy<&LegacyFlags::maxRamPercentage, parseFraction>},
    {"-XX:MinRAMFraction=", kValue, kLegacy<&LegacyFlags::smallRamPercentage, parseFraction>},
    {"-XX:InitialRAMFraction=", kValue, kLegacy<&LegacyFlags::initialRamPercentage, parseFraction>},
    {"-XX:+AggressiveHeap", kSwitch, kLegacy<&LegacyFlags::aggressiveHeap, isOn>},
    {"-XX:ErgoHeapSizeLimit=", kValue, parse<&Settings::maxDefaultHeap, parseLimit>},
    {"-XX:SoftRefLRUPolicyMSPerMB=", kValue,
     parse<&Settings::softMillisecondsPerMiB, parseLongTime>},
    {"-XX:MaxDirectMemorySize=", kValue, setSizeProperty<"sun.nio.MaxDirectMemorySize">},
    {"-XX:AutoBoxCacheMax=", kValue, setSizeProperty<"java.lang.Integer.IntegerCache.high">},
    {"-XX:MaxGCPauseMillis=", kValue, parse<&Settings::longestPause, parseLongTime>},
    {"-XX:ParallelGCThreads=", kValue, parse<&Settings::pauseWorkers, parseLongTime>},
    {"-XX:ConcGCThreads=", kValue, parse<&Settings::concurrentWorkers, parseLongTime>},
    {"-XX:+ExplicitGCInvokesConcurrent", kSwitch, parse<&Settings::explicitGcIsConcurrent, isOn>},
    {"-XX:+DisableExplicitGC", kSwitch, parse<&Settings::explicitGc, isOff>},
    {"-XX:+EnableContended", kSwitch, parse<&Settings::enableContended, isOn>},
    {"-XX:+RestrictContended", kSwitch, parse<&Settings::restrictContended, isOn>},
    {"-XX:ContendedPaddingWidth=", kValue, parse<&Settings::contendedPadding, parsePadding>},
    {"-XX:+ClassUnloading", kSwitch, parse<&Settings::unloadsClasses, isOn>},
    {"-Xnoclassgc", kExact, set<&Settings::unloadsClasses, false>},

    // Failures
    {"-XX:+HeapDumpOnOutOfMemoryError", kSwitch,
     parseInGroup<&Options::heapDumps, &HeapDumpRequest::onOutOfMemory, isOn>},
    {"-XX:HeapDumpPath=", kValue,
     parseInGroup<&Options::heapDumps, &HeapDumpRequest::path, parseText>},
    {"-XX:HeapDumpGzipLevel=", kValue,
     parseInGroup<&Options::heapDumps, &HeapDumpRequest::gzipLevel, parseCount>},
    {"-XX:OnOutOfMemoryError=", kValue, addShellCommands<&Options::onOutOfMemory>},
    {"-XX:+CrashOnOutOfMemoryError", kSwitch,
     parseInGroup<&Options::onOutOfMemory, &OutOfMemoryActions::crashes, isOn>},
    {"-XX:+ExitOnOutOfMemoryError", kSwitch,
     parseInGroup<&Options::onOutOfMemory, &OutOfMemoryActions::exits, isOn>},
    {"-XX:OnError=", kValue, addShellCommands<&Options::onCrash>},
    {"-XX:ErrorFile=", kValue, kCrash<&CrashActions::file, parseFileName>},
    {"-XX:+ErrorFileToStdout", kSwitch, kCrash<&CrashActions::reportsToStdout, isOn>},
    {"-XX:+ErrorFileToStderr", kSwitch, kCrash<&CrashActions::reportsToStderr, isOn>},
    {"-XX:ErrorLogTimeout=", kValue, kCrash<&CrashActions::reportSeconds, parseLongTime>},
    {"-XX:+SuppressFatalErrorMessage", kSwitch, kCrash<&CrashActions::reports, isOff>},
    {"-XX:+CreateCoredumpOnCrash", kSwitch, kCrash<&CrashActions::dumpsCore, isOn>},
    {"-XX:+CreateMinidumpOnCrash", kSwitch, kCrash<&CrashActions::dumpsCore, isOn>},
    {"-XX:SelfDestructTimer=", kValue, parseOption<&Options::timeLimit, parseMinutes>},

    // Classes and modules
    {"-Xverify", kExact, set<&Settings::verification, Verification::kAll>},
    {"-Xverify:", kValue, parse<&Settings::verification, parseVerification>, "none|remote|all",
     "which classes to verify"},
    {"-XX:+BytecodeVerificationLocal", kSwitch,
     when<true, set<&Settings::verification, Verification::kAll>>},
    {"-XX:+BytecodeVerificationRemote", kSwitch,
     when<false, set<&Settings::verification, Verification::kNone>>},
    {"--enable-preview", kExact, set<&Settings::previewFeatures, true>},
    {"-Xbootclasspath/a:", kValue, appendBootClassPath},
    {"--module-path=", kValue, setProperty<"jdk.module.path">},
    {"--upgrade-module-path=", kValue, setProperty<"jdk.module.upgrade.path">},
    {"--limit-modules=", kValue, setProperty<"jdk.module.limitmods">},
    {"--add-modules=", kValue, addProperty<"jdk.module.addmods">},
    {"--add-reads=", kValue, addProperty<"jdk.module.addreads">},
    {"--add-exports=", kValue, addProperty<"jdk.module.addexports">},
    {"--add-opens=", kValue, addProperty<"jdk.module.addopens">},
    {"--enable-native-access=", kValue, addProperty<"jdk.module.enable.native.access">},
    {"--illegal-native-access=", kValue, setProperty<"jdk.module.illegal.native.access">},
    {"--sun-misc-unsafe-memory-access=", kValue, setProperty<"sun.misc.unsafe.memory.access">},
    {"--finalization=enabled", kExact, set<&Settings::finalization, true>},
    {"--finalization=disabled", kExact, set<&Settings::finalization, false>},
    {"--patch-module=", kValue, patchModule},
    {"-javaagent:", kValue, addJavaAgent},
    {"-agentlib:", kValue, addAgent<false, '='>},
    {"-agentpath:", kValue, addAgent<true, '='>},
    {"-Xrun", kValue, addAgent<false, ':'>},
    {"-XX:+DisableAttachMechanism", kSwitch, parseOption<&Options::allowsAttach, isOff>},
    {"-XX:+StartAttachListener", kSwitch, parseOption<&Options::listensFromStart, isOn>},
    {"-XX:+UsePerfData", kSwitch, parseOption<&Options::sharesCounters, isOn>},
    {"-XX:+PerfDisableSharedMem", kSwitch, parseOption<&Options::sharesCounters, isOff>},
    {"-XX:+EnableDynamicAgentLoading", kSwitch, parseOption<&Options::allowsLateAgents, isOn>},

    // The cache between runs
    {"-Xshare:off", kExact, useCache<false>, "", "neither read nor write the cache between runs"},
    {"-Xshare:auto", kExact, useCache<true>},
    {"-Xshare:on", kExact, useCache<true>},
    {"-XX:CacheHome=", kValue, parseOption<&Options::cacheHome, parseText>, "FOLDER",
     "keep that cache there, not in ~/.cache"},
    {"-XX:MaxCacheSize=", kValue, parseOption<&Options::cacheCapacity, parseSize>, "SIZE",
     "the limit of that cache on disk"},

    // Assertions
    {"-ea", kExact, setAssertions<true>},
    {"-ea:", kValue, setAssertions<true>},
    {"-enableassertions", kExact, setAssertions<true>},
    {"-enableassertions:", kValue, setAssertions<true>},
    {"-da", kExact, setAssertions<false>},
    {"-da:", kValue, setAssertions<false>},
    {"-disableassertions", kExact, setAssertions<false>},
    {"-disableassertions:", kValue, setAssertions<false>},
    {"-esa", kExact, setSystemAssertions<true>},
    {"-enablesystemassertions", kExact, setSystemAssertions<true>},
    {"-dsa", kExact, setSystemAssertions<false>},
    {"-disablesystemassertions", kExact, setSystemAssertions<false>},

    // Watching and testing the VM
    {"-XX:StartFlightRecording:", kValue, addRecording, "filename=FILE,...",
     "record the run with Flight Recorder"},
    {"-XX:StartFlightRecording=", kValue, addRecording},
    {"-XX:StartFlightRecording", kExact, addRecording},
    {"-XX:FlightRecorderOptions:", kValue, configureRecorder},
    {"-XX:FlightRecorderOptions=", kValue, configureRecorder},
    {"-Xlog:", kValue, addLog, "TOPICS[:file=PATH]",
     "log jit, ic, gc, class or cache to standard error"},
    {"-Xlog", kExact, addLog},
    {"-Xloggc:", kValue, kLegacy<&LegacyFlags::gcLogFile, parseText>},
    {"-XX:+UseGCLogFileRotation", kSwitch, kLegacy<&LegacyFlags::rotatesGcLog, isOn>},
    {"-XX:NumberOfGCLogFiles=", kValue,
     parseGcLogRotation<&LogRotation::fileCount, parseFileCount>},
    {"-XX:GCLogFileSize=", kValue, parseGcLogRotation<&LogRotation::fileSize, parseSize>},
    {"-verbose", kExact, logTopic<LogTopic::kClasses>},
    {"-verbose:class", kExact, logTopic<LogTopic::kClasses>},
    {"-verbose:gc", kExact, logTopic<LogTopic::kGc>},
    {"-XX:+PrintGC", kSwitch, kLegacy<&LegacyFlags::printsGc, isOn>},
    {"-XX:+PrintGCDetails", kSwitch, kLegacy<&LegacyFlags::printsGcDetails, isOn>},
    {"-XX:+PrintCompilation", kSwitch, kLegacy<&LegacyFlags::printsCompilation, isOn>},
    {"-XX:+PrintAssembly", kSwitch, kLegacy<&LegacyFlags::printsAssembly, isOn>},
    {"-XX:+PrintVMOptions", kSwitch, kList<&FlagListings::options>},
    {"-XX:+PrintFlagsInitial", kSwitch, kList<&FlagListings::initialValues>},
    {"-XX:+PrintCommandLineFlags", kSwitch, kList<&FlagListings::changedValues>},
    {"-XX:+PrintFlagsFinal", kSwitch, kList<&FlagListings::finalValues>},
    {"-XX:+DisplayVMOutputToStderr", kSwitch, parseOption<&Options::printsToStderr, isOn>},
    {"-XX:+DisplayVMOutputToStdout", kSwitch,
     when<true, parseOption<&Options::printsToStderr, isOff>>},
    {"-XX:+PrintWarnings", kSwitch, parseOption<&Options::printsWarnings, isOn>},
    {"-XX:+DumpPerfMapAtExit", kSwitch, when<true, parseOption<&Options::writesPerfMap, isOn>>},
    {"-XX:PrintCode=", kValue, printCode, "PATTERN", "list machine code, as for Shapes::total"},
    {"-XX:+CountCompiledCalls", kSwitch, parse<&Settings::countCompiledCalls, isOn>, "",
     "count receivers in compiled code too"},
    {"-XX:+BackgroundCompilation", kSwitch, parse<&Settings::backgroundCompilation, isOn>, "",
     "optimize on another thread (the default)"},
    {"-XX:+EagerOptimizer", kSwitch, parse<&Settings::eagerOptimizer, isOn>, "",
     "optimize early, for tests"},
    {"-XX:+StressDeopt", kSwitch, parse<&Settings::stressDeopt, isOn>, "",
     "optimize early, and deoptimize very often"},
    {"-XX:+StudyHotCode", kSwitch, parse<&Settings::studiesHotCode, isOn>, "",
     "optimize the hottest code again, deeply (the default)"},
    {"-XX:+StressStudies", kSwitch, parse<&Settings::stressStudies, isOn>, "",
     "optimize early, and again deeply at once"},
    {"-XX:+CheckOptimizer", kSwitch, parse<&Settings::checkOptimizer, isOn>, "",
     "check the optimizer's graph after each pass"},
    {"-XX:DisablePasses=", kValue, parseOption<&Options::disabledPasses, parseText>, "NAME,...",
     "leave these passes of the optimizer out"},
    {"-XX:PrintPasses=", kValue, parseOption<&Options::printPassesPattern, parseText>, "PATTERN",
     "print the optimizer's graph after each pass"},
    {"-XX:OptimizerLimit=", kValue, parseOption<&Options::optimizerLimit, parseCount>, "N",
     "optimize only N times, and name the last method"},
    {"-XX:+PerfMap", kSwitch, parseOption<&Options::writesPerfMap, isOn>, "",
     "name compiled code for perf"},
    {"-XX:Report=", kValue, kReport<&ReportRequest::file, parseText>, "FILE",
     "record the run, for breve-inspect --load"},
    {"-XX:ReportDetail=", kValue, kReport<&ReportRequest::detail, parseDetail>},
    {"-XX:ReportListings=", kValue, kReport<&ReportRequest::listings, parseCount>},
    {"-XX:ReportMethod=", kValue, kReport<&ReportRequest::methods, parseText>},
    {"-XX:ReportClass=", kValue, kReport<&ReportRequest::classes, parseText>},
    {"-XX:ReportForcedTier=", kValue, kReport<&ReportRequest::forcedTier, parseTier>},
    {"-XX:+ReportBeforeMain", kSwitch, kReport<&ReportRequest::skipsProgram, isOn>},
    {"-Xcheck:jni", kExact, parseOption<&Options::checksJni, isOn>},
    {"-XX:+CheckJNICalls", kSwitch, parseOption<&Options::checksJni, isOn>},
    {"-XX:+StressGC", kSwitch, parse<&Settings::stressGc, isOn>, "", "collect very often"},
    {"-XX:+VerifyHeap", kSwitch, parse<&Settings::verifyHeap, isOn>, "",
     "check the heap at each collection"},
    {"-XX:+BaselineCpu", kSwitch, parseOption<&Options::baselineCpu, isOn>, "",
     "compile for SSE2 or ARMv8.0"},
    {"-XX:MaxVectorSize=", kValue, parseOption<&Options::maxVectorSize, parseCount>, "BYTES",
     "use no wider vectors"},
    {"-XX:+FarForms", kSwitch, parseOption<&Options::farForms, isOn>, "",
     "compile as if all branches and offsets were far"},

    // Refused
    {"-Xshare:dump", kExact, kArchives},
    {"-XX:+DumpSharedSpaces", kSwitch, kArchives},
    {"-XX:+PrintSharedArchiveAndExit", kSwitch, kArchives},
    {"-XX:AOTMode=create", kExact, kArchives},

    // Ignored with a warning
    {"-XX:AbortVMOnException=", kValue, ignoreAloud},
    {"-XX:AllocateHeapAt=", kValue, ignoreAloud},
    {"-XX:CompilerDirectivesFile=", kValue, ignoreAloud},
    {"-XX:DumpLoadedClassList=", kValue, ignoreAloud},
    {"-XX:+PrintFlagsRanges", kSwitch, ignoreAloud},

    // Ignored silently
    {"-Xbatch", kExact, accept},
    {"-Xdebug", kExact, accept},
    {"-Xfuture", kExact, accept},
    {"-Xnoagent", kExact, accept},
    {"-Xprof", kExact, accept},
    {"-Xminf", kValue, accept},
    {"-Xmaxf", kValue, accept},
    {"-verbose:jni", kExact, accept},
    {"-verbose:module", kExact, accept},
    {"--illegal-access=", kValue, accept},
});

}  // namespace

std::span<const OptionSpec> optionTable() { return kOptions; }

}  // namespace breve::runtime
