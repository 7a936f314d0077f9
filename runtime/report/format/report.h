// What a saved report holds. docs/report-format.md describes each member.
//
// Saved reports are users' data: a member is never renamed or given a new meaning. Tiers, states
// and reasons are text, so that a report may hold ones that its reader does not know. Trees are
// lists in which a parent comes before its children. Times are in microseconds.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace breve::runtime::report {

// A position in Run::methods.
using MethodIndex = uint32_t;

// Samples, by what the thread was doing: the name of a tier, or one of the constants below.
using Samples = std::map<std::string, uint64_t, std::less<>>;
inline constexpr std::string_view kNative = "native";
inline constexpr std::string_view kRoutine = "routine";
inline constexpr std::string_view kRuntime = "runtime";
inline constexpr std::string_view kCompiler = "compiler";
inline constexpr std::string_view kCollector = "collector";
inline constexpr std::string_view kInlined = "inlined";      // only in Run::stacks
inline constexpr std::string_view kTruncated = "truncated";  // only in Run::stacks

inline uint64_t total(const Samples& samples) {
  uint64_t sum = 0;
  for (const auto& [activity, count] : samples) sum += count;
  return sum;
}

struct Bytecode {
  uint32_t bci = 0;
  uint32_t line = 0;
  std::string text;
};

struct Source {
  std::string path;
  uint32_t firstLine = 0;
  std::vector<std::string> lines;
};

struct Instruction {
  uint32_t offset = 0;
  std::string text;
  std::string attText;
  std::string label;
  std::vector<std::string> comments;
  std::optional<uint32_t> scope;  // in Compilation::inlining
  std::optional<uint32_t> bci;
  bool slowPath = false;
  uint64_t samples = 0;
};

struct Inlining {
  std::optional<uint32_t> parent;
  uint32_t bci = 0;
  MethodIndex method = 0;
  std::string refusal;
};

struct CodePlace {
  std::optional<uint32_t> scope;  // in Compilation::inlining
  uint32_t bci = 0;
};

struct Verdict {
  CodePlace place;
  std::string pass;
  std::string text;
  bool missed = false;
  std::optional<CodePlace> obstacle;
};

struct Compilation {
  std::string tier;
  std::string reason;
  uint64_t time = 0;
  uint64_t duration = 0;
  uint64_t size = 0;
  uint64_t samples = 0;
  std::vector<Instruction> instructions;
  std::vector<Inlining> inlining;
  std::vector<Verdict> verdicts;
};

struct Deoptimization {
  uint64_t time = 0;
  MethodIndex method = 0;
  std::optional<uint32_t> bci;
  uint32_t line = 0;
  std::string cause;
  std::string explanation;
  uint64_t count = 0;
};

struct Receiver {
  std::string type;
  std::string target;
  uint64_t calls = 0;
};

struct Transition {
  uint64_t time = 0;
  std::string state;
  std::string receiver;
  std::string target;
  std::string tier;
};

struct Site {
  uint32_t bci = 0;
  uint32_t line = 0;
  std::string instruction;
  std::string state;
  std::string dispatch;
  std::optional<uint32_t> slot;
  std::string target;
  std::vector<Receiver> receivers;
  uint64_t otherCalls = 0;
  uint64_t samples = 0;
  std::vector<Transition> history;

  uint64_t calls() const {
    uint64_t sum = otherCalls;
    for (const Receiver& receiver : receivers) sum += receiver.calls;
    return sum;
  }
};

struct Method {
  std::string holder;
  std::string name;
  std::string descriptor;
  std::string parameters;
  bool library = false;
  Samples samples;
  uint64_t samplesWithCallees = 0;
  std::vector<Compilation> compilations;
  std::vector<Deoptimization> deoptimizations;
  std::vector<MethodIndex> inlinedInto;
  std::vector<Site> sites;
  // Why a tier did not compile it, by the tier's name.
  std::map<std::string, std::string, std::less<>> notCompiled;

  // Only where the method is shown in detail.
  std::string module;
  std::string origin;
  std::string sourceFile;
  std::vector<Bytecode> bytecode;
  std::optional<Source> source;

  std::string title() const { return holder + "::" + name + parameters; }
};

struct StackNode {
  std::optional<uint32_t> parent;
  std::optional<MethodIndex> method;
  Samples samples;
};

struct Collection {
  uint64_t time = 0;
  uint64_t duration = 0;
  bool full = false;
};

// The marking of a concurrent cycle. The sizes are the heap's, just before and after its end.
struct Cycle {
  uint64_t time = 0;
  uint64_t duration = 0;
  std::string cause;
  uint64_t usedBefore = 0;
  uint64_t usedAfter = 0;
};

struct Constant {
  uint32_t index = 0;
  std::string tag;
  std::string text;
};

struct Field {
  uint32_t offset = 0;
  uint32_t size = 0;
  std::string type;
  std::string name;
  std::string holder;
};

struct ReferenceRun {
  uint32_t offset = 0;
  uint32_t count = 0;
};

struct Slot {
  std::string method;
  std::string supplier;
  std::string remark;
};

struct InterfaceTable {
  std::string name;
  std::vector<Slot> slots;
};

struct Class {
  std::string name;
  std::string declaration;
  std::string origin;
  bool interface = false;
  uint32_t instanceSize = 0;
  std::vector<Constant> constants;
  std::vector<Field> fields;
  std::vector<Field> staticFields;
  std::vector<ReferenceRun> references;
  std::vector<Slot> vtable;
  std::vector<InterfaceTable> interfaceTables;
  std::vector<Slot> slotless;
};

// One run of one program.
struct Run {
  std::string program;
  std::string jdk;
  std::string topTier;
  bool inlineCaches = false;
  bool usesCache = false;
  bool reachedMain = false;
  uint32_t exitStatus = 0;
  bool countedCalls = false;
  uint64_t wallTime = 0;
  uint64_t cpuTime = 0;
  uint64_t compileTime = 0;
  uint64_t collectTime = 0;
  Samples samples;
  uint64_t timelineStep = 0;
  std::vector<Samples> timeline;
  std::vector<Method> methods;
  std::map<std::string, uint64_t, std::less<>> siteStates;
  std::vector<StackNode> stacks;
  std::vector<Collection> collections;
  std::vector<Cycle> cycles;
  std::vector<Class> classes;
  std::vector<std::string> similarClasses;
  std::string classFailure;
  std::string listingFailure;
};

struct Measurement {
  uint64_t wallTime = 0;
  uint64_t cpuTime = 0;
  uint64_t peakMemory = 0;
  std::optional<uint64_t> compileTime;
  std::optional<uint64_t> collectTime;
};

struct Configuration {
  std::string name;
  std::vector<std::string> options;
  std::vector<Measurement> measurements;
  std::optional<Run> profile;
  std::string failure;
  std::vector<std::string> errors;
};

struct Comparison {
  std::vector<std::string> arguments;
  std::vector<Configuration> configurations;
  uint32_t exitStatus = 0;
  bool threw = false;
  std::vector<std::string> errors;
  bool outputIgnored = false;
  std::vector<std::string> disagreements;
};

// Exactly one of the two members is set.
struct Report {
  std::optional<Run> run;
  std::optional<Comparison> comparison;
};

}  // namespace breve::runtime::report
