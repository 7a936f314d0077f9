#include "runtime/options/table.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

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

template <bool Options::* kMember>
void turn(Options& options, const Argument& argument) {
  options.*kMember = argument.isOn;
}

bool isOn(const Argument& argument) { return argument.isOn; }
bool isOff(const Argument& argument) { return !argument.isOn; }
size_t parseKilobytes(const Argument& argument) {
  const size_t kilobytes = parseSize(argument);
  if (kilobytes > UINT32_MAX) refuseValue(argument, "a number of kilobytes");
  return kilobytes * 1024;
}

// To HotSpot, -1 is the default.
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
  if (parseCount(argument) == 0) options.settings.topTier = Tier::kInterpreter;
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

void addAgent(Options& options, const Argument& argument) {
  std::string_view rest = argument.value;
  AgentRequest agent{.jar = std::string(takeUntil(rest, '='))};
  if (agent.jar.empty()) refuseValue(argument, "JAR[=OPTIONS]");
  if (agent.jar != argument.value) agent.options = rest;
  options.agents.push_back(std::move(agent));
  requireModule(options, "java.instrument");
}

void defineManagementProperty(Options& options, const Argument& argument) {
  defineProperty(options, {.value = argument.word.substr(std::string_view("-D").size())});
  if (!std::exchange(options.startsManagementAgent, true)) {
    requireModule(options, "jdk.management.agent");
  }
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

void placeCache(Options& options, const Argument& argument) { options.cacheHome = argument.value; }

void limitCache(Options& options, const Argument& argument) {
  options.cacheCapacity = parseSize(argument);
}

void addLog(Options& options, const Argument& argument) {
  if (argument.value == "disable") {
    options.logs.clear();
  } else if (argument.value != "async") {
    options.logs.push_back(parseLogRequest(argument));
  }
}

template <LogTopic kTopic>
void logTopic(Options& options, const Argument& argument) {
  const LogRequest request{{kTopic},
                           std::string(argument.value.empty() ? "stderr" : argument.value)};
  std::erase(options.logs, request);
  if (argument.isOn) options.logs.push_back(request);
}

void logAll(Options& options, const Argument& /*argument*/) { addLog(options, {.value = "all"}); }

void printCode(Options& options, const Argument& argument) {
  if (argument.value.empty()) refuseValue(argument, "a pattern such as Shapes::total");
  options.printCodePattern = argument.value;
}

template <auto kMember, auto kParse>
void parseForReport(Options& options, const Argument& argument) {
  options.report.*kMember = kParse(argument);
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

constexpr auto kDebugger = unsupported<"the debugger agent (JDWP)">;
constexpr auto kNativeAgent = unsupported<"native agents (JVMTI)">;
constexpr auto kFlightRecorder = unsupported<"Flight Recorder (JFR)">;

constexpr auto kOptions = std::to_array<OptionSpec>({
    {"-Dcom.sun.management", kValue, defineManagementProperty},
    {"-D", kValue, defineProperty},

    // Execution
    {"-Xint", kExact, set<&Settings::topTier, Tier::kInterpreter>, "", "only interpret"},
    {"-Xcomp", kExact, useCompiler<true>, "", "compile each method at its first call"},
    {"-Xmixed", kExact, useCompiler<false>},
    {"-XX:TopTier=", kValue, parse<&Settings::topTier, parseTier>, "interpreter|template|optimizer",
     "the highest tier that runs code"},
    {"-XX:TieredStopAtLevel=", kValue, stopAtLevel},
    {"-XX:+InlineCaches", kSwitch, parse<&Settings::inlineCaches, isOn>, "",
     "on by default; with -XX:-, dispatch every call by table"},
    {"-XX:+ShowCodeDetailsInExceptionMessages", kSwitch,
     parse<&Settings::helpfulNullMessages, isOn>},
    {"-XX:MaxJavaStackTraceDepth=", kValue, parse<&Settings::maxStackTraceDepth, parseCount>},
    {"-XX:ActiveProcessorCount=", kValue, parse<&Settings::activeProcessors, parseProcessors>},
    {"-XX:+UseContainerSupport", kSwitch, parse<&Settings::containerSupport, isOn>},
    {"-Xrs", kExact, set<&Settings::reduceSignals, true>},
    {"-XX:+ReduceSignalUsage", kSwitch, parse<&Settings::reduceSignals, isOn>},
    {"-XX:+MaxFDLimit", kSwitch, parse<&Settings::raisesDescriptorLimit, isOn>},

    // Memory
    {"-XX:+EnableContended", kSwitch, parse<&Settings::enableContended, isOn>},
    {"-XX:+RestrictContended", kSwitch, parse<&Settings::restrictContended, isOn>},
    {"-XX:ContendedPaddingWidth=", kValue, parse<&Settings::contendedPadding, parsePadding>},
    {"-Xmx", kValue, parse<&Settings::maxHeap, parseHeapLimit>, "SIZE", "the largest heap"},
    {"-Xms", kValue, parse<&Settings::initialHeap, parseSize>, "SIZE", "the initial heap"},
    {"-Xmn", kValue, parse<&Settings::youngHeap, parseSize>, "SIZE", "the young generation"},
    {"-Xss", kValue, parse<&Settings::threadStack, parseSize>, "SIZE", "each thread's stack"},
    {"-XX:MaxHeapSize=", kValue, parse<&Settings::maxHeap, parseHeapLimit>},
    {"-XX:InitialHeapSize=", kValue, parse<&Settings::initialHeap, parseSize>},
    {"-XX:MaxNewSize=", kValue, parse<&Settings::youngHeap, parseSize>},
    {"-XX:ThreadStackSize=", kValue, parse<&Settings::threadStack, parseKilobytes>},
    {"-XX:MaxMetaspaceSize=", kValue, parse<&Settings::maxMetadata, parseSize>},
    {"-XX:ReservedCodeCacheSize=", kValue, parse<&Settings::maxCode, parseCodeLimit>},
    {"-XX:MaxRAMPercentage=", kValue, parse<&Settings::maxRamPercentage, parsePercentage>},
    {"-XX:MaxDirectMemorySize=", kValue, setSizeProperty<"sun.nio.MaxDirectMemorySize">},
    {"-XX:AutoBoxCacheMax=", kValue, setSizeProperty<"java.lang.Integer.IntegerCache.high">},
    {"-XX:+DisableExplicitGC", kSwitch, parse<&Settings::explicitGc, isOff>},
    {"-XX:+ExitOnOutOfMemoryError", kSwitch, parse<&Settings::exitOnOutOfMemory, isOn>},

    // Classes and modules
    {"-Xverify", kExact, set<&Settings::verification, Verification::kAll>},
    {"-Xverify:", kValue, parse<&Settings::verification, parseVerification>, "none|remote|all",
     "which classes to verify"},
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
    {"-javaagent:", kValue, addAgent},

    // The cache between runs
    {"-Xshare:off", kExact, useCache<false>, "", "neither read nor write the cache between runs"},
    {"-Xshare:auto", kExact, useCache<true>},
    {"-Xshare:on", kExact, useCache<true>},
    {"-XX:CacheHome=", kValue, placeCache, "FOLDER", "keep that cache there, not in ~/.cache"},
    {"-XX:MaxCacheSize=", kValue, limitCache, "SIZE", "the limit of that cache on disk"},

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
    {"-Xlog:", kValue, addLog, "TOPICS[:file=PATH]",
     "log jit, ic, gc, class or cache to standard error"},
    {"-Xlog", kExact, logAll},
    {"-Xloggc:", kValue, logTopic<LogTopic::kGc>},
    {"-verbose", kExact, logTopic<LogTopic::kClasses>},
    {"-verbose:class", kExact, logTopic<LogTopic::kClasses>},
    {"-verbose:gc", kExact, logTopic<LogTopic::kGc>},
    {"-XX:+PrintGC", kSwitch, logTopic<LogTopic::kGc>},
    {"-XX:+PrintGCDetails", kSwitch, logTopic<LogTopic::kGc>},
    {"-XX:+PrintCompilation", kSwitch, logTopic<LogTopic::kJit>},
    {"-XX:PrintCode=", kValue, printCode, "PATTERN", "list machine code, as for Shapes::total"},
    {"-XX:+CountCompiledCalls", kSwitch, parse<&Settings::countCompiledCalls, isOn>, "",
     "count receivers in compiled code too"},
    {"-XX:+BackgroundCompilation", kSwitch, parse<&Settings::backgroundCompilation, isOn>, "",
     "optimize on another thread (the default)"},
    {"-XX:+EagerOptimizer", kSwitch, parse<&Settings::eagerOptimizer, isOn>, "",
     "optimize early, for tests"},
    {"-XX:+StressDeopt", kSwitch, parse<&Settings::stressDeopt, isOn>, "",
     "optimize early, and deoptimize very often"},
    {"-XX:+CheckOptimizer", kSwitch, parse<&Settings::checkOptimizer, isOn>, "",
     "check the optimizer's graph after each pass"},
    {"-XX:+PerfMap", kSwitch, turn<&Options::writesPerfMap>, "", "name compiled code for perf"},
    {"-XX:Report=", kValue, parseForReport<&ReportRequest::file, parseText>, "FILE",
     "record the run, for breve-inspect --load"},
    {"-XX:ReportDetail=", kValue, parseForReport<&ReportRequest::detail, parseDetail>},
    {"-XX:ReportListings=", kValue, parseForReport<&ReportRequest::listings, parseCount>},
    {"-XX:ReportMethod=", kValue, parseForReport<&ReportRequest::methods, parseText>},
    {"-XX:ReportClass=", kValue, parseForReport<&ReportRequest::classes, parseText>},
    {"-XX:ReportForcedTier=", kValue, parseForReport<&ReportRequest::forcedTier, parseTier>},
    {"-XX:+ReportBeforeMain", kSwitch, parseForReport<&ReportRequest::skipsProgram, isOn>},
    {"-XX:+StressGC", kSwitch, parse<&Settings::stressGc, isOn>, "", "collect very often"},
    {"-XX:+VerifyHeap", kSwitch, parse<&Settings::verifyHeap, isOn>, "",
     "check the heap at each collection"},
    {"-XX:+BaselineCpu", kSwitch, turn<&Options::baselineCpu>, "",
     "compile for x86-64-v2 or ARMv8.0"},
    {"-XX:+FarForms", kSwitch, turn<&Options::farForms>, "",
     "compile as if all branches and offsets were far"},

    // Refused
    {"-agentlib:jdwp", kValue, kDebugger},
    {"-Xrunjdwp", kValue, kDebugger},
    {"-agentlib:", kValue, kNativeAgent},
    {"-agentpath:", kValue, kNativeAgent},
    {"-Xrun", kValue, kNativeAgent},
    {"-XX:StartFlightRecording", kValue, kFlightRecorder},
    {"-XX:FlightRecorderOptions", kValue, kFlightRecorder},
    {"-XX:+FlightRecorder", kSwitch, kFlightRecorder},
    {"-Xshare:dump", kExact, unsupported<"HotSpot's class data archives">},

    // Without effect
    {"-Xbatch", kExact, accept},
    {"-Xdebug", kExact, accept},
    {"-Xfuture", kExact, accept},
    {"-Xnoagent", kExact, accept},
    {"-Xnoclassgc", kExact, accept},
    {"-Xcheck:jni", kExact, accept},
    {"-verbose:jni", kExact, accept},
    {"-verbose:module", kExact, accept},
    {"--illegal-access=", kValue, accept},
});

// clang-format off
constexpr auto kTuningFlags = std::to_array<std::string_view>({
    // Collectors
    "UseG1GC", "UseSerialGC", "UseParallelGC", "UseZGC", "UseShenandoahGC", "UseEpsilonGC",
    "ParallelGCThreads", "ConcGCThreads", "MaxGCPauseMillis", "GCTimeRatio", "GCTimeLimit",
    "GCHeapFreeLimit", "UseGCOverheadLimit", "G1HeapRegionSize", "G1ReservePercent",
    "G1NewSizePercent", "G1MaxNewSizePercent", "G1HeapWastePercent", "G1MixedGCCountTarget",
    "G1MixedGCLiveThresholdPercent", "G1RSetUpdatingPauseTimePercent", "G1PeriodicGCInterval",
    "InitiatingHeapOccupancyPercent", "ExplicitGCInvokesConcurrent", "ParallelRefProcEnabled",
    "ScavengeBeforeFullGC", "UseAdaptiveSizePolicy", "AdaptiveSizePolicyWeight",
    "UseDynamicNumberOfGCThreads", "UseStringDeduplication", "SoftRefLRUPolicyMSPerMB",
    "ClassUnloading", "UseCondCardMark", "G1UseAdaptiveIHOP", "G1ConcRefinementThreads",
    "ZGenerational", "ZCollectionInterval", "ShenandoahGCHeuristics", "ShrinkHeapInSteps",
    "AlwaysActAsServerClassMachine", "NeverActAsServerClassMachine",
    // The shape of memory
    "NewSize", "NewRatio", "SurvivorRatio", "TargetSurvivorRatio", "MaxTenuringThreshold",
    "InitialTenuringThreshold", "MinHeapSize", "SoftMaxHeapSize", "MinHeapFreeRatio",
    "MaxHeapFreeRatio", "InitialRAMPercentage", "MinRAMPercentage", "MaxRAM", "MaxRAMFraction",
    "MetaspaceSize", "MinMetaspaceFreeRatio", "MaxMetaspaceFreeRatio", "CompressedClassSpaceSize",
    "UseCompressedOops", "UseCompressedClassPointers", "AlwaysPreTouch", "UseLargePages",
    "LargePageSizeInBytes", "UseTransparentHugePages", "UseNUMA", "UseTLAB", "ResizeTLAB",
    "TLABSize", "AggressiveHeap", "CompactStrings", "StringTableSize",
    "OldSize", "MinRAMFraction", "InitialRAMFraction", "UseCompactObjectHeaders",
    // Compilers
    "TieredCompilation",  "CICompilerCount", "CompileThreshold",
    "CompileThresholdScaling", "CompileCommand", "CompileCommandFile", 
    "InitialCodeCacheSize", "SegmentedCodeCache", "UseCodeCacheFlushing", "DoEscapeAnalysis",
    "Inline", "MaxInlineLevel", "MaxInlineSize", "FreqInlineSize", "InlineSmallCode",
    "DontCompileHugeMethods", "OptimizeStringConcat", "UseSuperWord", "UseAVX", "UseSSE",
    "UseCountedLoopSafepoints", "LoopStripMiningIter", "OmitStackTraceInFastThrow",
    "PreserveFramePointer", "DebugNonSafepoints", "EnableJVMCI", "UseJVMCICompiler",
    "CICompilerCountPerCPU", "MaxNodeLimit", "TypeProfileWidth", "TrustFinalNonStaticFields",
    "Tier3InvocationThreshold", "Tier4InvocationThreshold", "Tier4CompileThreshold",
    // Threads
    "UseBiasedLocking", "BiasedLockingStartupDelay", "UseThreadPriorities", "ThreadPriorityPolicy",
    "GuaranteedSafepointInterval", "CompilerThreadStackSize", "VMThreadStackSize",
    // Class data sharing
    "UseSharedSpaces", "SharedArchiveFile", "SharedClassListFile", "ArchiveClassesAtExit",
    "AutoCreateSharedArchive", "BytecodeVerificationLocal", "BytecodeVerificationRemote",
    // Diagnostics
    "UnlockExperimentalVMOptions", "UnlockDiagnosticVMOptions", "IgnoreUnrecognizedVMOptions",
    "HeapDumpOnOutOfMemoryError", "HeapDumpPath", "CrashOnOutOfMemoryError", "OnOutOfMemoryError",
    "OnError", "ErrorFile", "CreateCoredumpOnCrash", "UsePerfData", "PerfDisableSharedMem",
    "DisableAttachMechanism", "EnableDynamicAgentLoading", "NativeMemoryTracking",
    "DisplayVMOutputToStderr", "PrintWarnings", "PrintCommandLineFlags",
});
// clang-format on

}  // namespace

std::span<const OptionSpec> optionTable() { return kOptions; }

std::span<const std::string_view> tuningFlags() { return kTuningFlags; }

}  // namespace breve::runtime
