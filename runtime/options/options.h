// The VM's options, as JNI_CreateJavaVM receives them. The JDK's launcher library has already taken
// out what it handles itself, and joined `--name value` into `--name=value`.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/options/assertions.h"
#include "vm/base/settings.h"

namespace breve::runtime {

struct OptionError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

enum class LogTopic : uint8_t { kJit, kInlineCaches, kGc, kClasses, kCache };

struct LogRequest {
  std::vector<LogTopic> topics;
  std::string output;  // "stderr", "stdout" or a path

  bool operator==(const LogRequest&) const = default;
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
  std::string jar;
  std::optional<std::string> options;
};

struct Options {
  Settings settings;
  std::map<std::string, std::string, std::less<>> properties;
  Assertions assertions;
  std::vector<LogRequest> logs;
  std::string printCodePattern;
  bool baselineCpu = false;  // these two become jit::assemblerSwitches
  bool farForms = false;
  ReportRequest report;
  bool writesPerfMap = false;
  std::vector<ModulePatch> patches;
  std::vector<AgentRequest> agents;
  // A property asked for the JDK's JMX server.
  bool startsManagementAgent = false;
  bool usesCache = true;
  std::optional<size_t> cacheCapacity;
  std::string cacheHome;  // in place of $XDG_CACHE_HOME, unless it is empty
  // As RuntimeMXBean.getInputArguments gives them: without what the launcher adds.
  std::vector<std::string> inputArguments;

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

// The words of JAVA_TOOL_OPTIONS: split at white space outside quotes. Throws OptionError.
std::vector<std::string> splitOptionWords(std::string_view text);

// The lines that --help adds to the JDK's own.
std::string describeOptions();

}  // namespace breve::runtime
