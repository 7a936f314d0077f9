#include "runtime/attach/commands.h"

#include <fmt/core.h>
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <fstream>
#include <sstream>

#include "jit/code/code_cache.h"
#include "jit/deopt/compiled_frames.h"
#include "runtime/agents/agents.h"
#include "runtime/flight/commands.h"
#include "runtime/jni/platform_strings.h"
#include "runtime/jvmti/life_cycle.h"
#include "runtime/management/class_histogram.h"
#include "runtime/management/flag_actions.h"
#include "runtime/management/heap_dump.h"
#include "runtime/management/history.h"
#include "runtime/management/thread_dump.h"
#include "runtime/options/values.h"
#include "runtime/process/configuration.h"
#include "runtime/process/logging.h"
#include "runtime/process/properties.h"
#include "vm/base/events.h"
#include "vm/base/text.h"
#include "vm/classes/loader.h"
#include "vm/heap/heap.h"
#include "vm/library/agent_names.h"
#include "vm/library/attach_names.h"
#include "vm/library/continuation_names.h"
#include "vm/objects/strings.h"

namespace breve::runtime {
namespace {

namespace names = library::attach;
using enum CommandParameter::Form;
using Arguments = CommandArguments;

const DiagnosticCommand& findCommand(std::string_view name, Caller caller) {
  const auto found = std::ranges::find(diagnosticCommands(), name, &DiagnosticCommand::name);
  if (found == diagnosticCommands().end() || (caller == Caller::kRemote && !found->isRemote))
    throw CommandError(fmt::format("Unknown diagnostic command {}", name));
  return *found;
}

std::string_view nameInRecorder(const DiagnosticCommand& command) {
  return command.name.substr(command.name.find('.') + 1);
}

std::string describe(Thread& thread, const DiagnosticCommand& command) {
  std::string text =
      fmt::format("{}\n{}\n\nImpact: {}\n", command.name, command.description, command.impact());
  if (!command.parameters.empty()) text += '\n';
  if (command.isOfRecorder())
    return text + flight::describeCommand(thread, nameInRecorder(command));
  for (const CommandParameter& parameter : command.parameters) {
    text += fmt::format("\t{}{} : {}{}\n", parameter.name, parameter.form == kValue ? "=VALUE" : "",
                        parameter.form == kRequiredArgument ? "" : "[optional] ",
                        parameter.description);
  }
  return text;
}

std::string help(Thread& thread, const Arguments& arguments) {
  if (!arguments["command"].empty())
    return describe(thread, findCommand(arguments["command"], Caller::kLocal));
  std::string text = "The following commands are available:\n";
  for (const DiagnosticCommand& command : diagnosticCommands())
    text += arguments.isOn("-all") ? describe(thread, command) + '\n'
                                   : fmt::format("{}\n", command.name);
  return text + "\nFor more information about a specific command use 'help <command>'.\n";
}

std::string version(Thread& thread, const Arguments& /*arguments*/) {
  auto* ofJdk =
      names::getProperty.call<Object*>(thread, Rooted(thread, newString(thread, "java.version")));
  return fmt::format("Breve version {}\nJDK {}\n", systemProperties()["java.vm.version"],
                     toModifiedUtf8OrEmpty(ofJdk));
}

std::string commandLine(Thread& /*thread*/, const Arguments& /*arguments*/) {
  const Options& options = configuration().options;
  return fmt::format(
      "VM Arguments:\njvm_args: {}\njava_command: {}\njava_class_path (initial): {}\n",
      fmt::join(options.inputArguments, " "), options.command(),
      options.property("java.class.path"));
}

std::string flags(Thread& /*thread*/, const Arguments& arguments) {
  return (arguments.isOn("-all") ? formatFlagTable : formatChangedFlags)(currentFlagValues());
}

std::string changeFlag(Thread& /*thread*/, const Arguments& arguments) {
  const std::string refusal = setFlag(arguments["flag"], arguments["value"]);
  if (!refusal.empty()) throw CommandError(refusal);
  return {};
}

std::string properties(Thread& thread, const Arguments& /*arguments*/) {
  return textOfBytes(names::systemPropertiesText.call<Object*>(thread));
}

std::string timeSinceStart(Thread& /*thread*/, const Arguments& /*arguments*/) {
  return fmt::format("{:.3f} s\n", std::chrono::duration<double>(uptime()).count());
}

std::string mappings(Thread& /*thread*/, const Arguments& /*arguments*/) {
  return (std::ostringstream() << std::ifstream("/proc/self/maps").rdbuf()).str();
}

std::string classLoaders(Thread& /*thread*/, const Arguments& /*arguments*/) {
  std::map<const Loader*, size_t> counts;
  forEachClass([&](const Class& type) { counts[type.loader] += type.isArray() ? 0 : 1; });
  std::string text = " classes  loader\n";
  for (const auto& [loader, count] : counts)
    text += fmt::format("{:8}  {}\n", count, loader->description());
  return text;
}

std::string collect(Thread& thread, const Arguments& /*arguments*/) {
  collectGarbage(thread, "Diagnostic Command");
  return {};
}

std::string finalize(Thread& thread, const Arguments& /*arguments*/) {
  names::runFinalization.call(thread);
  return {};
}

std::string describeUsage(std::string_view name, const SpaceUsage& usage) {
  return fmt::format("{:<10} used {}K, committed {}K{}\n", name, usage.used / 1024,
                     usage.committed / 1024,
                     usage.max == kNoMaximum ? "" : fmt::format(", at most {}K", usage.max / 1024));
}

std::string heapInfo(Thread& /*thread*/, const Arguments& /*arguments*/) {
  const PoolUsages pools = currentUsages();
  return describeUsage("heap", heapStatistics().whole) +
         describeUsage(" young", pools[kYoungPool]) + describeUsage(" old", pools[kOldPool]) +
         describeUsage("Metaspace", pools[kMetadataPool]);
}

std::string histogram(Thread& thread, const Arguments& arguments) {
  return classHistogram(thread, !arguments.isOn("-all"));
}

std::string heapDump(Thread& thread, const Arguments& arguments) {
  if (arguments.isOn("-overwrite")) throw CommandError("Breve never replaces a file with a dump");
  const std::string level = arguments["-gz"];
  if (!level.empty() && (level.size() > 1 || level < "1" || level > "9"))
    throw CommandError("-gz must be from 1 to 9");
  const DumpOrder order{expandFileName(arguments["filename"]), !arguments.isOn("-all"),
                        level.empty() ? 0U : level[0] - '0'};
  try {
    return fmt::format("Dumping heap to {} ...\n{}", order.path, dumpHeap(thread, order));
  } catch (const DumpError& error) {
    throw CommandError(error.what());
  }
}

std::string printThreads(Thread& thread, const Arguments& arguments) {
  return threadDump(thread, arguments.isOn("-l"));
}

std::string dumpThreads(Thread& thread, const Arguments& arguments) {
  if (!library::hasContinuations()) throw CommandError("Thread.dump_to_file needs JDK 21 or later");
  const Rooted path(thread, newPlatformString(thread, expandFileName(arguments["filepath"])));
  const LibraryMethod& dump =
      arguments["-format"] == "json" ? names::dumpThreadsAsJson : names::dumpThreads;
  return textOfBytes(dump.call<Object*>(thread, path, arguments.isOn("-overwrite")));
}

std::string codeCache(Thread& /*thread*/, const Arguments& /*arguments*/) {
  return describeUsage("CodeCache", currentUsages()[kCodePool]);
}

std::string codeList(Thread& /*thread*/, const Arguments& /*arguments*/) {
  std::string text;
  forEachMethodOfAnyVersion([&](const Method& method) {
    const jit::CompiledMethod* code = jit::currentCode(method);
    if (code == nullptr) return;
    if (const jit::CompiledMethod* optimized = jit::optimizedCode(method)) code = optimized;
    text += fmt::format("{:9} {:6} {} {}{}\n", nameOf(code->tier()), code->code.size(),
                        fmt::ptr(code->code.data()), method.qualifiedName(), method.descriptor());
  });
  return text;
}

std::string loadAgent(Thread& thread, const Arguments& arguments) {
  const std::string path = arguments["library"];
  const std::string options = arguments["options"];
  const AttachedAgent agent = attachAgent(
      thread, path.ends_with(".jar")
                  ? AgentRequest{"instrument", false, options.empty() ? path : path + '=' + options}
                  : AgentRequest{path, true, options});
  if (!agent.failure.empty()) throw CommandError(agent.failure);
  return fmt::format("return code: {}\n", agent.status);
}

std::string dumpAgentData(Thread& thread, const Arguments& /*arguments*/) {
  jvmti::requestDataDump(thread);
  return {};
}

void loadJmx(Thread& thread) {
  library::agents::loadModule.call(thread,
                                   Rooted(thread, newString(thread, "jdk.management.agent")));
}

template <const LibraryMethod& kAction>
std::string controlJmx(Thread& thread, const Arguments& /*arguments*/) {
  loadJmx(thread);
  kAction.call(thread);
  return {};
}

std::string jmxStatus(Thread& thread, const Arguments& /*arguments*/) {
  loadJmx(thread);
  return toModifiedUtf8OrEmpty(names::jmxStatus.call<Object*>(thread));
}

std::vector<CommandParameter> jmxParameters() {
  std::vector<CommandParameter> parameters;
  for (const char* name :
       {"config.file", "jmxremote.host", "jmxremote.port", "jmxremote.local.port",
        "jmxremote.rmi.port", "jmxremote.ssl", "jmxremote.registry.ssl", "jmxremote.authenticate",
        "jmxremote.password.file", "jmxremote.access.file", "jmxremote.login.config",
        "jmxremote.ssl.enabled.cipher.suites", "jmxremote.ssl.enabled.protocols",
        "jmxremote.ssl.need.client.auth", "jmxremote.ssl.config.file", "jmxremote.autodiscovery"})
    parameters.push_back({name, kValue, "the property of that name under com.sun.management"});
  return parameters;
}

std::string startRemoteJmx(Thread& thread, const Arguments& arguments) {
  std::vector<std::string> given;
  for (const CommandParameter& parameter : jmxParameters()) {
    if (!arguments[parameter.name].empty())
      given.push_back(
          fmt::format("com.sun.management.{}={}", parameter.name, arguments[parameter.name]));
  }
  loadJmx(thread);
  names::startRemoteJmx.call(
      thread, Rooted(thread, newPlatformString(thread, fmt::format("{}", fmt::join(given, ",")))));
  return {};
}

std::vector<DiagnosticCommand> listCommands() {
  const CommandParameter keepsWeak{"-all", kSwitch, "do not collect garbage first"};
  const CommandParameter parallel{"-parallel", kValue, "has no effect"};
  const CommandParameter ofRecorder{"options", kArgument, "see help"};
  std::vector<DiagnosticCommand> commands{
      {"Compiler.codecache", "Prints the size of the machine code.", codeCache},
      {"Compiler.codelist", "Lists the compiled methods, with their tiers, sizes and addresses.",
       codeList},
      {"GC.class_histogram",
       "Counts the reachable objects of each class.",
       histogram,
       {keepsWeak, parallel},
       true},
      {"GC.heap_dump",
       "Writes the heap to a new file, in the HPROF format.",
       heapDump,
       {keepsWeak,
        parallel,
        {"-gz", kValue, "compress, at a level from 1 to 9"},
        {"-overwrite", kSwitch, "is refused"},
        {"filename", kRequiredArgument, "in which %p is the process's id"}},
       true,
       false},
      {"GC.heap_info", "Prints the sizes of the heap and the metadata.", heapInfo},
      {"GC.run", "Runs a full collection.", collect, {}, true},
      {"GC.run_finalization", "Runs the finalizers that are due.", finalize},
      {"JFR.check", "Lists the recordings.", nullptr, {ofRecorder}},
      {"JFR.configure", "Shows or changes Flight Recorder's limits.", nullptr, {ofRecorder}},
      {"JFR.dump", "Writes what a recording has so far to a file.", nullptr, {ofRecorder}},
      {"JFR.start", "Starts a recording.", nullptr, {ofRecorder}},
      {"JFR.stop", "Stops a recording.", nullptr, {ofRecorder}},
      {"JFR.view", "Prints a summary of the recent events.", nullptr, {ofRecorder}},
      {"JVMTI.agent_load",
       "Loads a native agent, or a Java agent's jar.",
       loadAgent,
       {{"library", kRequiredArgument, "its path"}, {"options", kArgument, "for the agent"}},
       false,
       false},
      {"JVMTI.data_dump", "Asks the agents to write what they have gathered.", dumpAgentData},
      {"ManagementAgent.start", "Starts the JMX server for other machines.", startRemoteJmx,
       jmxParameters(), false, false},
      {"ManagementAgent.start_local",
       "Starts the JMX server for this machine.",
       controlJmx<names::startLocalJmx>,
       {},
       false,
       false},
      {"ManagementAgent.status", "Tells which JMX servers are running.", jmxStatus},
      {"ManagementAgent.stop",
       "Stops the JMX server for other machines.",
       controlJmx<names::stopRemoteJmx>,
       {},
       false,
       false},
      {"Thread.dump_to_file",
       "Writes the stacks of all threads, virtual ones too.",
       dumpThreads,
       {{"-format", kValue, "plain or json"},
        {"-overwrite", kSwitch, "replace the file"},
        {"filepath", kRequiredArgument, "in which %p is the process's id"}},
       true,
       false},
      {"Thread.print",
       "Prints the platform threads' stacks and locks, and any deadlocks.",
       printThreads,
       {{"-l", kSwitch, "list the locks of java.util.concurrent too"},
        {"-e", kSwitch, "has no effect"}},
       true},
      {"VM.classloader_stats", "Counts each loader's classes.", classLoaders},
      {"VM.command_line", "Prints how the VM was started.", commandLine},
      {"VM.dynlibs", "Prints the process's mappings.", mappings},
      {"VM.flags",
       "Prints the flags that differ from their defaults.",
       flags,
       {{"-all", kSwitch, "print every flag"}}},
      {"VM.set_flag",
       "Changes one of the flags for heap dumps.",
       changeFlag,
       {{"flag", kRequiredArgument, "its name"}, {"value", kArgument, "its value"}}},
      {"VM.system_properties", "Prints the system properties.", properties},
      {"VM.uptime", "Prints the time since the start.", timeSinceStart},
      {"VM.version", "Prints the versions of the VM and of the JDK.", version},
      {"help",
       "Lists the commands, or describes one.",
       help,
       {{"-all", kSwitch, "describe them all"}, {"command", kArgument, "its name"}}},
  };
  if (!library::since(21))
    std::erase_if(commands, [](const DiagnosticCommand& each) { return each.name == "JFR.view"; });
  return commands;
}

std::string runCommand(Thread& thread, std::string_view line, Caller caller) {
  const std::vector<std::string> words = splitCommandLine(line);
  if (words.empty() || words[0].starts_with('#')) return {};
  const DiagnosticCommand& command = findCommand(words[0], caller);
  if (!command.isOfRecorder())
    return command.run(thread, {command.parameters, std::span(words).subspan(1)});
  const size_t options = line.find_first_not_of(' ', line.find(' ', line.find('.')));
  return flight::runCommand(thread, nameInRecorder(command),
                            line.substr(std::min(options, line.size())));
}

}  // namespace

std::span<const DiagnosticCommand> diagnosticCommands() {
  [[clang::no_destroy]] static const std::vector<DiagnosticCommand> commands = listCommands();
  return commands;
}

std::string runCommands(Thread& thread, std::string_view lines, Caller caller) {
  std::string output;
  try {
    while (!lines.empty()) output += runCommand(thread, takeUntil(lines, '\n'), caller);
  } catch (const flight::Refusal& refusal) {
    throw CommandError(refusal.what());
  }
  return output;
}

std::string textOfBytes(Object* bytes) {
  const std::span text = bytes->asArray()->elements<char>();
  return {text.begin(), text.end()};
}

}  // namespace breve::runtime
