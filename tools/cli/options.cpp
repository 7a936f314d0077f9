#include "tools/cli/options.h"

#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "jit/listing/printable.h"

namespace breve::tools {
namespace {

constexpr size_t kMostRuns = 1000;
constexpr size_t kMostRows = 1'000'000;

class Parser {
 public:
  Parser(const std::string& name, const std::string& purpose, ToolOptions& options)
      : app(purpose, name), options_(options) {
    app.get_formatter()->label("OPTIONS", "OPTIONS] -- [JAVA ARGUMENTS");
    app.footer(fmt::format("Example: {} -- -cp classes Main", name));
  }

  // The options that both tools have come last in the help. `forRuns` are of no use with --load.
  void parse(std::span<char* const> commandLine, const std::vector<CLI::Option*>& forRuns) {
    addSharedOptions(forRuns);
    const auto divider = std::ranges::find(commandLine, std::string_view("--"));
    if (divider != commandLine.end()) options_.javaArguments.assign(divider + 1, commandLine.end());
    try {
      app.parse(static_cast<int>(divider - commandLine.begin()), commandLine.data());
    } catch (const CLI::Success& help) {
      std::exit(app.exit(help));
    } catch (const CLI::ExtrasError& error) {
      refuse(fmt::format("{}. The arguments for java go after --", error.what()));
    } catch (const CLI::ParseError& error) {
      refuse(error.what());
    }
    if (colour_ != "auto") options_.colour = colour_ == "always" ? Colour::kAlways : Colour::kNever;
    if (!options_.load.empty() && !options_.javaArguments.empty()) {
      refuse("--load shows a saved report, and runs no program");
    }
  }

  void requireProgram() const {
    if (options_.load.empty() && options_.javaArguments.empty()) {
      refuse(fmt::format("name a program, as in: {} -- -cp classes Main", app.get_name()));
    }
  }

  [[noreturn]] void refuse(std::string_view message) const {
    fmt::print(stderr, "{0}: {1}\nTry {0} --help.\n", app.get_name(), jit::printable(message));
    std::exit(2);
  }

  template <typename T>
  CLI::Option* add(const char* name, const char* placeholder, T& value, const char* help) {
    return app.add_option(name, value, help)->option_text(placeholder);
  }

  // "-" stands for `stream`. An empty name, as from a variable that is not set, is a mistake.
  CLI::Option* addFile(const char* name, std::filesystem::path& file, const char* stream,
                       const char* help) {
    const auto store = [name, &file, stream](const std::string& value) {
      if (value.empty()) throw CLI::ValidationError(name, "the file's name is empty");
      file = value == "-" ? stream : value;
    };
    return app.add_option_function<std::string>(name, store, help)->option_text("FILE");
  }

  CLI::App app;

 private:
  void addSharedOptions(const std::vector<CLI::Option*>& forRuns) {
    add("--top", "N", options_.top, "Rows in a ranking (15)")
        ->check(CLI::Range(size_t{0}, kMostRows));
    addFile("--json", options_.json, "/dev/stdout", "Save the report");
    addFile("--html", options_.html, "/dev/stdout", "Write a self-contained page");
    auto* load =
        addFile("--load", options_.load, "/dev/stdin", "Show a saved report, and run nothing");
    for (CLI::Option* option : forRuns) load->excludes(option);
    add("--color", "WHEN", colour_, "auto, always or never")
        ->check(CLI::IsMember({"auto", "always", "never"}));
  }

  ToolOptions& options_;
  std::string colour_ = "auto";
};

}  // namespace

CompareOptions parseCompareOptions(std::span<char* const> commandLine) {
  CompareOptions options;
  Parser parser("breve-compare",
                "Runs a Java program under each of Breve's tiers, and compares them.", options);
  parser.parse(
      commandLine,
      {parser.add("--runs", "N", options.runs, "Timed runs of each configuration (5)")
           ->check(CLI::Range(size_t{1}, kMostRuns)),
       parser.app.add_flag("--hotspot", options.hotspot,
                           "Add HotSpot's interpreter, C1 and default"),
       parser
           .addFile("--input", options.input, "/dev/stdin",
                    "Standard input of every run; - for the tool's own (empty)")
           ->check(
               [](const std::string& name) { return name == "-" ? "" : CLI::ExistingFile(name); }),
       parser.app.add_flag("--ignore-output", options.ignoresOutput,
                           "Compare only exit statuses, as for a program that prints times")});
  parser.requireProgram();
  return options;
}

InspectOptions parseInspectOptions(std::span<char* const> commandLine) {
  InspectOptions options;
  Parser parser(
      "breve-inspect",
      "Runs a Java program, and shows its hot methods, machine code, call sites and classes.",
      options);
  CLI::App& app = parser.app;
  auto* method =
      parser.add("--method", "PATTERN", options.methods,
                 "Source, bytecode and machine code, as of Shapes::total or 'Shapes::*'");
  parser.add("--tier", "TIER", options.tier, "template or optimizer (the code that ran most)")
      ->check(CLI::IsMember({"template", "optimizer"}))
      ->needs(method);
  app.add_flag("--all-versions", options.allVersions, "Every compilation of the method")
      ->needs(method);
  auto* force =
      app.add_flag("--force", options.force, "Compile the method if it was not")->needs(method);
  parser.add("--syntax", "SYNTAX", options.syntax, "intel or att")
      ->check(CLI::IsMember({"intel", "att"}));
  parser.add("--source-path", "PATH", options.sourcePath, "Folders and archives of source, with :");
  app.add_flag("--sites", options.sites, "Call sites, costliest first; or all those of --method");
  auto* type = parser.add("--class", "NAME", options.classes, "A class's pool, layout and tables");
  parser.add("--parts", "LIST", options.parts, "Only these of pool,fields,tables")
      ->delimiter(',')
      ->check(CLI::IsMember({"pool", "fields", "tables"}))
      ->needs(type);
  auto* listings =
      parser.add("--listings", "N", options.listings, "Hot methods whose code is saved (100)")
          ->check(CLI::Range(size_t{0}, kMostRows));
  parser.parse(commandLine, {force, listings});
  if (options.classes.empty()) parser.requireProgram();
  return options;
}

}  // namespace breve::tools
