// The VM's options, as JNI_CreateJavaVM receives them. The JDK's launcher library has already taken
// out what it handles itself, and joined `--name value` into `--name=value`.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/options/assertions.h"
#include "runtime/options/log_options.h"
#include "vm/base/settings.h"
#include "vm/methods/directives.h"

namespace breve::runtime {

struct OptionError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Each level adds to the one before: times; samples and compiles; call sites and listings.
enum class ReportDetail : uint8_t { kTotals, kProfile, kCode };

struct ReportRequest {
  std::string file;  // empty for no report
  ReportDetail detail = ReportDetail::kCode;
  uint32_t listings = 100;  // of the hottest methods
  std::string methods;      // patterns
  std::string classes;
  std::optional<Tier> forcedTier;  // which compiles `methods` at the end
  bool skipsProgram = false;
};

struct ModulePatch {
  std::string module;
  std::string paths;
};

struct AgentRequest {
  std::string library;  // "jdwp" for libjdwp.so, unless it is a path
  bool isPath = false;
  std::optional<std::string> options = {};
};

// The dumps that nobody asks for while the program runs. Tools may change these.
struct HeapDumpRequest {
  bool onOutOfMemory = false;
  std::string path;  // a file or a folder
  uint32_t gzipLevel = 0;
};

// For Flight Recorder. Each text is a list of NAME=VALUE, with commas between them.
struct FlightRequest {
  std::string configuration;
  std::vector<std::string> recordings;
  bool isAnnounced = true;
};

// What to do at the first OutOfMemoryError of the heap or of metadata, in this order.
struct OutOfMemoryActions {
  std::vector<std::string> commands;  // for the shell
  bool crashes = false;
  bool exits = false;
};

struct CrashActions {
  bool reports = true;
  bool reportsToStdout = false;  // these two take the place of `file`
  bool reportsToStderr = false;
  std::string file;             // gets a copy of the report
  uint32_t reportSeconds = 20;  // zero is no limit
  std::vector<std::string> commands;
  bool dumpsCore = true;
};

struct FlagListings {
  bool options = false;
  bool initialValues = false;
  bool changedValues = false;
  bool finalValues = false;
};

// Old flags that yield to newer ones, or act together. parseOptions has applied them.
struct LegacyFlags {
  std::optional<double> maxRamPercentage;  // these three are given as fractions
  std::optional<double> smallRamPercentage;
  std::optional<double> initialRamPercentage;
  bool aggressiveHeap = false;
  bool inlines = true;
  bool stopsAtInterpreter = false;
  bool printsAssembly = false;
  bool printsCompilation = false;
  bool printsGc = false;
  bool printsGcDetails = false;
  std::string gcLogFile;
  bool rotatesGcLog = false;
  LogRotation gcLogRotation;
};

struct Options {
  Settings settings;
  std::map<std::string, std::string, std::less<>> properties;
  Assertions assertions;
  std::vector<LogRequest> logs;
  std::string printCodePattern;
  std::vector<CompileCommand> compileCommands;
  std::string compileCommandFile;
  std::vector<std::string> compileCommandErrors;  // the JDK decides whether they stop the start
  OutOfMemoryActions onOutOfMemory;
  CrashActions onCrash;
  std::chrono::duration<double> timeLimit{};  // zero is none
  FlagListings listings;
  bool printsToStderr = false;  // listings and thread dumps
  std::vector<std::string> warnings;
  bool printsWarnings = true;
  LegacyFlags legacy;
  bool baselineCpu = false;  // these two become jit::assemblerSwitches
  bool farForms = false;
  std::string disabledPasses;  // these three become jit::optimizerSwitches
  std::string printPassesPattern;
  std::optional<uint32_t> optimizerLimit;
  std::optional<uint32_t> maxVectorSize;
  ReportRequest report;
  bool writesPerfMap = false;
  bool checksJni = false;
  std::vector<ModulePatch> patches;
  std::vector<AgentRequest> agents;
  // A property asked for the JDK's JMX server.
  bool startsManagementAgent = false;
  bool allowsLateAgents = true;
  bool allowsAttach = true;
  bool listensFromStart = false;  // for tools that attach
  bool sharesCounters = true;     // with jps and jstat
  HeapDumpRequest heapDumps;
  FlightRequest flight;
  bool usesCache = true;
  std::optional<size_t> cacheCapacity;
  std::string cacheHome;  // in place of $XDG_CACHE_HOME, unless it is empty
  // As RuntimeMXBean.getInputArguments gives them: without what the launcher adds.
  std::vector<std::string> inputArguments;

  void addCompileCommand(std::string_view line);

  // Empty if it is not set.
  std::string_view property(std::string_view name) const {
    const auto found = properties.find(name);
    return found == properties.end() ? std::string_view() : found->second;
  }
  // The main class or jar with its arguments, if a launcher started the VM.
  std::string_view command() const { return property("sun.java.command"); }
};

// Throws OptionError. With `ignoreUnknown`, unknown options that begin with -X or _ are skipped.
Options parseOptions(std::span<const std::string> words, bool ignoreUnknown = false);

enum class Comments : uint8_t { kNone, kAfterHash };

// The words of JAVA_TOOL_OPTIONS or of a file: split at white space outside quotes.
// Throws OptionError.
std::vector<std::string> splitOptionWords(std::string_view text,
                                          Comments comments = Comments::kNone);

// The lines that --help adds to the JDK's own.
std::string describeOptions();

}  // namespace breve::runtime
