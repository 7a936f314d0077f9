#include "tools/compare/trials.h"

#include <fmt/core.h>
#include <unistd.h>

#include <fstream>
#include <utility>

#include "runtime/installation/jdk.h"
#include "tools/compare/input.h"
#include "tools/compare/program_errors.h"

namespace breve::tools {
namespace {

namespace fs = std::filesystem;

// What is in the cache between runs. The user's own is neither read nor changed.
enum class Cache : uint8_t {
  kOff,
  kCold,  // only the JDK's start, as for a program's first run
  kWarm,
};

struct Contender {
  std::string name;
  Words options;
  std::string topTier;  // empty for HotSpot
  bool inlineCaches = true;
  Cache cache = Cache::kOff;

  bool isBreve() const { return !topTier.empty(); }
};

std::vector<Contender> contendersFor(const CompareOptions& options) {
  std::vector<Contender> contenders{
      {"interpreter", {"-Xshare:off", "-XX:TopTier=interpreter"}, "interpreter"},
      {"template", {"-Xshare:off", "-XX:TopTier=template"}, "template"},
      {"template, inline caches off",
       {"-Xshare:off", "-XX:TopTier=template", "-XX:-InlineCaches"},
       "template",
       false},
      {"optimizer", {"-Xshare:off", "-XX:TopTier=optimizer"}, "optimizer"},
      {"cold cache", {}, "optimizer", true, Cache::kCold},
      {"warm cache", {}, "optimizer", true, Cache::kWarm},
  };
  if (options.hotspot) {
    contenders.push_back({"HotSpot interpreter", {"-Xint"}, {}});
    contenders.push_back({"HotSpot C1", {"-XX:TieredStopAtLevel=1"}, {}});
    contenders.push_back({"HotSpot", {}, {}});
  }
  return contenders;
}

// One line on a terminal, which is wiped at the end.
class Progress {
 public:
  explicit Progress(size_t steps) : steps_(steps) {}
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { wipe(); }

  static void wipe() { show(""); }
  void begin(std::string_view what) { show(fmt::format("[{}/{}] {}", ++step_, steps_, what)); }

 private:
  static void show(const std::string& text) {
    if (isatty(STDERR_FILENO) != 0) std::fprintf(stderr, "\r\033[K%s", text.c_str());
  }

  size_t steps_;
  size_t step_ = 0;
};

struct Difference {
  size_t line;
  std::string expected;
  std::string actual;
};

std::string excerpt(const std::istream& stream, const std::string& line, size_t column) {
  constexpr size_t kContext = 40;
  if (stream.fail()) return "nothing more";
  const size_t start = column - std::min(column, kContext);
  return fmt::format("{}\"{}\"{}", start == 0 ? "" : "...", line.substr(start, 2 * kContext),
                     line.size() > start + 2 * kContext ? "..."
                     : stream.eof()                     ? " and no line end"
                                                        : "");
}

std::optional<Difference> firstDifference(const fs::path& expectedFile,
                                          const fs::path& actualFile) {
  std::ifstream expected(expectedFile);
  std::ifstream actual(actualFile);
  for (size_t line = 1; expected || actual; ++line) {
    std::string left;
    std::string right;
    std::getline(expected, left);
    std::getline(actual, right);
    if (left == right && expected.rdstate() == actual.rdstate()) continue;
    const size_t column = std::ranges::mismatch(left, right).in1 - left.begin();
    return Difference{line, excerpt(expected, left, column), excerpt(actual, right, column)};
  }
  return std::nullopt;
}

class Trials {
 public:
  explicit Trials(const CompareOptions& options)
      : options_(options),
        contenders_(contendersFor(options)),
        input_(options.input.empty() ? "/dev/null" : options.input),
        comparison_{.arguments = options.javaArguments, .outputIgnored = options.ignoresOutput} {
    for (const Contender& contender : contenders_) {
      comparison_.configurations.push_back({.name = contender.name, .options = contender.options});
    }
  }

  report::Comparison run() {
    Progress progress(contenders_.size() * (options_.runs + 1));
    for (size_t round = 0; round <= options_.runs; ++round) {
      for (size_t i = 0; i < contenders_.size(); ++i) {
        progress.begin(contenders_[i].name + (round == 0 ? ", untimed" : ""));
        runOnce(i, round);
      }
      if (round != 0 && !comparison_.disagreements.empty()) break;
    }
    // The profiles are loaded only now, as a child's peak memory is never less than its parent's
    // when it started.
    for (size_t i = 0; i < contenders_.size(); ++i) {
      if (fs::exists(profileOf(i))) comparison_.configurations[i].profile = loadProfile(i);
    }
    return std::move(comparison_);
  }

 private:
  fs::path profileOf(size_t contender) const { return folder_ / fmt::format("{}.json", contender); }

  // The page and the table use only the samples of each method. Dropping the methods without
  // samples renumbers the rest, so all that refers to a method by its index is dropped too.
  report::Run loadProfile(size_t contender) const {
    report::Run run = *loadReport(profileOf(contender)).run;
    std::erase_if(run.methods, [](const report::Method& method) { return method.samples.empty(); });
    run.stacks.clear();
    for (report::Method& method : run.methods) {
      method.deoptimizations.clear();
      method.inlinedInto.clear();
      for (report::Compilation& code : method.compilations) {
        code.inlining.clear();
        code.verdicts.clear();
        code.instructions.clear();
      }
    }
    return run;
  }

  fs::path cacheHomeOf(const Contender& contender) const {
    return folder_ / (contender.cache == Cache::kWarm ? "warm" : "cold");
  }

  Words machineOf(const Contender& contender) const {
    if (!contender.isBreve())
      return Words{runtime::findJdk().root / "bin/java"} + contender.options;
    return Words{breveLauncher(), "-XX:CacheHome=" + cacheHomeOf(contender).native()} +
           contender.options;
  }

  Words commandOf(const Contender& contender, const fs::path& report, bool isProfiled) const {
    const Words recorder{"-XX:Report=" + report.native(),
                         isProfiled ? "-XX:ReportDetail=profile" : "-XX:ReportDetail=totals"};
    return machineOf(contender) + (contender.isBreve() ? recorder : Words{}) +
           options_.javaArguments;
  }

  Ending execute(const Words& command, std::string_view output) const {
    const Ending ending =
        runProcess({command, input_.path(), folder_ / output, folder_ / "errors"}, held_);
    if (ending.wasInterrupted) throw std::runtime_error("interrupted");
    return ending;
  }

  void prepareCache(const Contender& contender, size_t round) const {
    if (contender.cache == Cache::kOff || (contender.cache == Cache::kWarm && round != 0)) return;
    fs::remove_all(cacheHomeOf(contender));
    fs::create_directory(cacheHomeOf(contender));
    execute(machineOf(contender) +
                (contender.cache == Cache::kCold ? Words{"-version"} : options_.javaArguments),
            "output");
  }

  void runOnce(size_t index, size_t round) {
    const Contender& contender = contenders_[index];
    const bool isFirst = index == 0 && round == 0;
    const fs::path report = round == 0 ? profileOf(index) : folder_ / "totals.json";
    fs::remove(report);
    prepareCache(contender, round);
    Ending ending =
        execute(commandOf(contender, report, round == 0), isFirst ? "expected" : "output");
    if (isFirst) {
      judgeFirstRun(ending, report);
    } else {
      checkAgreement(index, ending);
    }
    if (round == 0) return;
    if (fs::exists(report)) {
      const report::Run totals = *loadReport(report).run;
      if (totals.topTier != contender.topTier || totals.inlineCaches != contender.inlineCaches ||
          totals.usesCache != (contender.cache != Cache::kOff)) {
        throw std::runtime_error(
            "the options for java choose a tier, inline caches or -Xshare themselves: leave those "
            "out");
      }
      ending.measurement.compileTime = totals.compileTime;
      ending.measurement.collectTime = totals.collectTime;
    }
    comparison_.configurations[index].measurements.push_back(ending.measurement);
  }

  // Times are of no use if the program broke down. It may choose a status of its own, however.
  void judgeFirstRun(const Ending& ending, const fs::path& reportFile) {
    ProgramErrors errors = readProgramErrors(folder_ / "errors");
    comparison_.exitStatus = ending.status;
    comparison_.threw = errors.hasUncaughtException;
    if (ending.status != 0 || comparison_.threw) comparison_.errors = std::move(errors.lines);
    const std::string breakdown = breakdownOf(ending, reportFile);
    if (breakdown.empty() && (!options_.input.empty() || !hasUnreadInput())) return;
    Progress::wipe();
    Terminal terminal(stderr, Colour::kNever);
    if (options_.input.empty() && hasUnreadInput()) {
      terminal.line("The program's standard input is empty. --input - gives it the tool's own.");
    }
    if (breakdown.empty()) return;
    for (const std::string& line : comparison_.errors) terminal.line(line);
    throw std::runtime_error(fmt::format("the program {}, so nothing was compared", breakdown));
  }

  std::string breakdownOf(const Ending& ending, const fs::path& reportFile) const {
    if (ending.status == 0) return {};
    if (ending.signal != 0) return ending.description();
    if (comparison_.threw) return "threw an exception";
    const auto run = fs::exists(reportFile) ? loadReport(reportFile).run : std::nullopt;
    if (ending.isFailureToStart(run ? &*run : nullptr)) return "could not start";
    return run ? "" : "was cut short, and " + ending.description();
  }

  // Records at most one disagreement for each contender.
  void checkAgreement(size_t index, const Ending& ending) {
    const std::string& first = contenders_[0].name;
    const std::string other = index == 0 ? "a second run of it" : contenders_[index].name;
    ProgramErrors errors = readProgramErrors(folder_ / "errors");
    const bool throwsAlone = errors.hasUncaughtException && !comparison_.threw;
    const bool endsOtherwise = std::cmp_not_equal(ending.status, comparison_.exitStatus);
    std::string disagreement;
    if (endsOtherwise || throwsAlone) {
      const std::string fate =
          (throwsAlone ? "threw an exception and " : "") + ending.description();
      disagreement = fmt::format("{} ended with status {}, but {} {}", first,
                                 comparison_.exitStatus, other, fate);
      report::Configuration& configuration = comparison_.configurations[index];
      if (configuration.failure.empty() && (ending.status != 0 || throwsAlone)) {
        configuration.failure = fate;
        configuration.errors = std::move(errors.lines);
      }
    } else if (options_.ignoresOutput) {
      return;
    } else if (const auto found = firstDifference(folder_ / "expected", folder_ / "output")) {
      disagreement = fmt::format("at line {}, {} printed {}, but {} printed {}", found->line, first,
                                 found->expected, other, found->actual);
    }
    if (disagreement.empty() || !disagreeing_.insert(index).second) return;
    comparison_.disagreements.push_back(disagreement);
    if (index == 0 && !endsOtherwise && !throwsAlone) {
      comparison_.disagreements.emplace_back(
          "so the program itself varies from run to run; --ignore-output compares only its status");
    }
  }

  const CompareOptions& options_;
  const std::vector<Contender> contenders_;
  const RepeatableInput input_;
  const HeldSignals held_;  // not while the input is read, which Ctrl-C must be able to end
  const TemporaryFolder folder_;
  report::Comparison comparison_;
  std::set<size_t> disagreeing_;
};

}  // namespace

report::Comparison runTrials(const CompareOptions& options) { return Trials(options).run(); }

}  // namespace breve::tools
