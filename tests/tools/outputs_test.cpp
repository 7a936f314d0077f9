// The rules that every report and page is written by, from each of the three ways to ask for one.
#include <fmt/core.h>
#include <unistd.h>

#include <csignal>

#include "runtime/report/format/json.h"
#include "tests/tools/tools.h"

namespace breve::test {
namespace {

namespace fs = std::filesystem;
namespace report = runtime::report;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

// Each is a shell command that writes "$out".
struct Writer {
  const char* name;
  const char* running;  // runs the program "$@"
  const char* quick;
};

constexpr std::array kWriters = {
    Writer{"InspectJson", R"(breve-inspect --json "$out" -- "$@")",
           R"(breve-inspect --json "$out" --load "$fixtures/optimized-1.json")"},
    Writer{"InspectHtml", R"(breve-inspect --html "$out" -- "$@")",
           R"(breve-inspect --html "$out" --load "$fixtures/optimized-1.json")"},
    Writer{"CompareJson", R"(breve-compare --runs 1 --json "$out" -- "$@")",
           R"(breve-compare --json "$out" --load "$fixtures/comparison-1.json")"},
    Writer{"CompareHtml", R"(breve-compare --runs 1 --html "$out" -- "$@")",
           R"(breve-compare --html "$out" --load "$fixtures/comparison-1.json")"},
    Writer{"Vm", R"(breve "-XX:Report=$out" "$@")", R"(breve "-XX:Report=$out" -version)"},
};

void PrintTo(const Writer& writer, std::ostream* stream) { *stream << writer.name; }

class Outputs : public ToolTest {
 protected:
  Outcome write(const std::string& script, const std::string& out, const Words& words = {}) const {
    return shell("out=$1 fixtures=$2; shift 2; " + script,
                 Words{out, fixture(""), "-cp", classesOf("tools"), "Unruly"} + words);
  }

  std::string read(const std::string& name) const { return readFile(folder / name); }

  Words files() const {
    Words names;
    for (const auto& entry : fs::directory_iterator(folder.path()))
      names.push_back(entry.path().filename());
    std::ranges::sort(names);
    return names;
  }

  static bool isWhole(const std::string& text) {
    return (text.starts_with("{\"format\"") && text.ends_with("}}\n")) ||
           (text.starts_with("<!doctype") && text.ends_with("</script>\n"));
  }
};

// NOLINTNEXTLINE(misc-multiple-inheritance): GoogleTest's way to give a fixture parameters
class EachOutput : public Outputs, public testing::WithParamInterface<Writer> {
 protected:
  static std::string quick() { return GetParam().quick; }

  void expectWritten(const std::string& out) const {
    const Outcome outcome = write(quick(), out);
    ASSERT_EQ(outcome.status, 0) << outcome;
    EXPECT_TRUE(isWhole(read(out)));
  }

  void expectRefusedBeforeTheRun(const std::string& out, const std::string& reason,
                                 const std::string& before = "",
                                 const std::string& after = "") const {
    expectFailure(write(before + GetParam().running + after, out, {"write", "ran"}), 1,
                  {"cannot write " + out, reason});
    EXPECT_FALSE(fs::exists(folder / "ran")) << out;
  }
};

TEST_P(EachOutput, LeavesOtherFilesAlone) {
  for (const char* content :
       {"PK\3\4", "\n", R"({"run":{},"format":"other"})",
        R"({"a":{"format":"breve-report"},"run":1})", "<!doctype html><title>Breve</title>"}) {
    writeFile(folder / "precious", content);
    expectRefusedBeforeTheRun("precious", "it exists, and is not a");
    EXPECT_EQ(read("precious"), content);
  }
  fs::create_symlink("precious", folder / "link");
  expectRefusedBeforeTheRun("link", "it exists");
  EXPECT_THAT(files(), ElementsAre("link", "precious"));
}

TEST_P(EachOutput, ReplacesOnlyItsOwnKind) {
  const auto kindOf = [](const std::string& name) { return name == "Vm" ? "InspectJson" : name; };
  for (const Writer& earlier : kWriters) {
    ASSERT_EQ(write(earlier.quick, earlier.name).status, 0);
    const std::string content = read(earlier.name);
    if (kindOf(earlier.name) == kindOf(GetParam().name)) {
      writeFile(folder / earlier.name, content + "stale");
      expectWritten(earlier.name);
    } else {
      expectRefusedBeforeTheRun(earlier.name, "it exists");
      EXPECT_EQ(read(earlier.name), content);
    }
  }
}

TEST_P(EachOutput, KeepsModesAndLinks) {
  const std::string name = "é " + std::string(250, 'n');
  fs::create_directory(folder / "links");
  fs::create_symlink("../" + name, folder / "links/latest");
  ASSERT_EQ(write("umask 027; " + quick(), "links/latest").status, 0);
  EXPECT_EQ(fs::status(folder / name).permissions(), fs::perms{0640});
  for (const fs::perms mode : {fs::perms{0600}, fs::perms{0666}}) {
    writeFile(folder / name, "");  // as mktemp leaves it
    fs::permissions(folder / name, mode);
    expectWritten("links/latest");
    EXPECT_EQ(fs::status(folder / name).permissions(), mode);
  }
  EXPECT_TRUE(fs::is_symlink(folder / "links/latest"));
  EXPECT_THAT(files(), ElementsAre("links", name));
}

TEST_P(EachOutput, IsRefusedWhereItCannotBeWritten) {
  fs::create_directory(folder / "folder");
  fs::create_symlink("loop", folder / "loop");
  expectRefusedBeforeTheRun("folder", "Is a directory");
  expectRefusedBeforeTheRun("absent/out", "No such file");
  expectRefusedBeforeTheRun("loop", "Too many levels");
  expectRefusedBeforeTheRun("/dev/full", "No space left");
  expectRefusedBeforeTheRun("/dev/stdin", "Bad file descriptor");
  expectRefusedBeforeTheRun("log", "standard output", "", " >log");
  expectRefusedBeforeTheRun("out", "File too large", "trap '' XFSZ; ulimit -f 1; ");

  // Root is bound by modes only without these capabilities.
  const std::string asUser =
      geteuid() == 0 ? "setpriv --bounding-set=-dac_override --inh-caps=-dac_override " : "";
  expectWritten("folder/out");
  fs::permissions(folder / "folder/out", fs::perms{0444});
  expectRefusedBeforeTheRun("folder/out", "Permission denied", asUser);
  fs::permissions(folder / "folder/out", fs::perms{0644});
  fs::permissions(folder / "folder", fs::perms{0555});
  expectRefusedBeforeTheRun("folder/out", "Permission denied", asUser);
  fs::permissions(folder / "folder", fs::perms{0755});
}

// The limit stands in for a disk that fills up.
TEST_P(EachOutput, AppearsWholeOrNotAtAll) {
  expectWritten("out");
  const std::string earlier = read("out");
  const std::string command =
      GetParam().name == std::string("Vm") ? GetParam().running : GetParam().quick;
  const Outcome outcome = write("trap '' XFSZ; prlimit --fsize=4096 " + command + " >/dev/null",
                                "out", {"write", "/dev/null"});
  EXPECT_THAT(outcome.errors, HasSubstr("cannot write out: File too large"));
  EXPECT_EQ(read("out"), earlier);
  EXPECT_THAT(files(), ElementsAre("out"));
}

TEST_P(EachOutput, GoesThroughPipesAndDescriptors) {
  EXPECT_TRUE(isWhole(write(quick() + " | cat", "/dev/stdout").output));
  EXPECT_TRUE(
      isWhole(write("mkfifo pipe; " + quick() + " >/dev/null & cat pipe; wait", "pipe").output));
  EXPECT_TRUE(fs::is_fifo(folder / "pipe"));
  writeFile(folder / "log", "earlier\n");
  ASSERT_EQ(write(quick() + " >>log", "/dev/stdout").status, 0);
  ASSERT_THAT(read("log"), StartsWith("earlier\n"));
  EXPECT_TRUE(isWhole(read("log").substr(8)));
}

INSTANTIATE_TEST_SUITE_P(Tools, EachOutput, testing::ValuesIn(kWriters),
                         [](const auto& info) { return info.param.name; });

TEST_F(Outputs, TwoCannotShareAPlace) {
  fs::create_symlink("out", folder / "link");
  for (const char* options :
       {"--json out --html ./out", "--json out --html link", "--json - --html /dev/stdout"}) {
    expectFailure(write(fmt::format(R"(breve-inspect {} -- "$@")", options), "", {"write", "ran"}),
                  1, {"--json goes there too"});
  }
  EXPECT_THAT(files(), ElementsAre("link"));
  expectOutput(
      inspect({"--load", fixture("run-1.json"), "--json", "/dev/null", "--html", "/dev/null"}),
      {"Hottest"});
  expectFailure(inspect({"--load", fixture("run-1.json"), "--json", ""}), 2, {"--json"});
}

TEST_F(Outputs, AnInputIsNotReplaced) {
  fs::copy(fixture("run-1.json"), folder / "saved");
  for (const char* option : {"--json", "--html"}) {
    expectFailure(inspect({"--load", folder / "saved", option, folder / "saved"}), 1,
                  {"the input"});
  }
  EXPECT_EQ(read("saved"), readFile(fixture("run-1.json")));
}

TEST_F(Outputs, AReportWhoseMembersAreInAnotherOrderIsRecognized) {
  fs::copy(fixture("comparison-1.json"), folder / "saved");
  expectOutput(compare({"--load", fixture("comparison-1.json"), "--json", folder / "saved"}), {});
  EXPECT_TRUE(isWhole(read("saved")));
}

TEST_F(Outputs, StandardOutputHoldsNothingElse) {
  const Outcome outcome = inspect(Words{"--json", "-"} + program({"Busy", "machine"}));
  EXPECT_TRUE(report::fromJson(outcome.output).run.has_value());
  EXPECT_THAT(outcome.errors, testing::ContainsRegex("^Breve.*Hottest methods"));
}

TEST_F(Outputs, WhatTheProgramWroteThereStaysAndTheRunIsNotLost) {
  expectFailure(write(R"(breve-inspect --json out --html page -- "$@")", "", {"write", "out"}), 1,
                {"cannot write out: it exists", "Hottest methods"});
  EXPECT_EQ(read("out"), "the program's");
  EXPECT_TRUE(isWhole(read("page")));
}

TEST_F(Outputs, AKilledVmLeavesTheEarlierReport) {
  const std::string vm = kWriters.back().running;
  const std::string killed =
      "mkfifo ready; " + vm + " >ready & read _ <ready; kill -KILL $!; wait $!";
  EXPECT_EQ(write(killed + "; rm ready", "out", {"wait"}).status, 0);
  EXPECT_THAT(files(), ElementsAre());
  fs::copy(fixture("run-1.json"), folder / "out");
  EXPECT_EQ(write(killed, "out", {"wait"}).status, 128 + SIGKILL);
  EXPECT_EQ(read("out"), readFile(fixture("run-1.json")));
}

}  // namespace
}  // namespace breve::test
