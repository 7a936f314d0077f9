// A method's source, bytecode and machine code, interleaved.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "tools/cli/quantities.h"
#include "tools/inspect/views.h"

namespace breve::tools {
namespace {

using report::Compilation;
using report::Method;

// An instruction is highlighted if it has at least 1/kHotFraction of its compilation's samples.
constexpr uint64_t kHotFraction = 20;

auto findBytecode(const Method& method, uint32_t bci) {
  return std::ranges::lower_bound(method.bytecode, bci, {}, &report::Bytecode::bci);
}

// Such as "Shapes.java:30  sum += shape.area();".
Text sourceLine(const Method& method, uint32_t line) {
  if (line == 0) return {};
  Text text(fmt::format("{}:{}", method.sourceFile.empty() ? "line" : method.sourceFile, line),
            Style::kFaint);
  if (!method.source || line - method.source->firstLine >= method.source->lines.size()) return text;
  const std::string& content = method.source->lines[line - method.source->firstLine];
  const size_t start = std::min(content.find_first_not_of(' '), content.size());
  return text + "  " + Text(content.substr(start), Style::kSource);
}

Text colouredInstruction(std::string_view text) {
  const size_t start = text.find('<');
  const size_t end = text.rfind('>');
  if (end == std::string_view::npos || start > end) return text;
  return Text(text.substr(0, start)) + Text(text.substr(start, end + 1 - start), Style::kName) +
         text.substr(end + 1);
}

class Listing {
 public:
  Listing(const View& view, const Method& method) : view_(view), method_(method) {}

  void showBytecodeAlone() {
    for (const report::Bytecode& bytecode : method_.bytecode) show(method_, bytecode);
  }

  void show(const Compilation& code) {
    bool isSlowPath = false;
    for (const report::Instruction& instruction : code.instructions) {
      if (instruction.slowPath && !std::exchange(isSlowPath, true)) {
        view_.terminal.heading({"  Slow paths", Style::kStrong});
      }
      showOrigin(code, instruction);
      show(instruction, code.samples);
    }
  }

 private:
  void showOrigin(const Compilation& code, const report::Instruction& instruction) {
    const std::pair origin(instruction.scope, instruction.bci);
    if (std::exchange(origin_, origin) == origin || !instruction.bci) return;
    const Method& method =
        instruction.scope ? view_.run.methods[code.inlining[*instruction.scope].method] : method_;
    const auto bytecode = findBytecode(method, *instruction.bci);
    if (bytecode == method.bytecode.end()) return;
    // Template code follows the bytecode's order, so a bytecode that made no machine code is shown
    // above the next one that did.
    if (code.tier == "template" && !instruction.slowPath && !instruction.scope) {
      for (auto silent = findBytecode(method, nextBci_); silent < bytecode; ++silent) {
        show(method, *silent);
      }
      nextBci_ = std::max(nextBci_, bytecode->bci + 1);
    }
    show(method, *bytecode);
  }

  void show(const Method& method, const report::Bytecode& bytecode) {
    const std::pair place(&method, bytecode.line);
    if (std::exchange(line_, place) != place && (bytecode.line != 0 || &method != &method_)) {
      Text line = "  " + sourceLine(method, bytecode.line);
      if (&method != &method_) line += {"  inlined " + method.title(), Style::kName};
      view_.terminal.line(line);
    }
    view_.terminal.line({fmt::format("{:12}: {}", bytecode.bci, bytecode.text), Style::kBytecode});
  }

  void show(const report::Instruction& instruction, uint64_t samples) {
    constexpr size_t kCommentColumn = 68;
    if (!instruction.label.empty())
      view_.terminal.line(fmt::format("{:14}{}:", "", instruction.label));
    const bool isAtt = view_.options.syntax == "att" && !instruction.attText.empty();
    Text line(
        fmt::format("{:>8}", instruction.samples == 0 ? "" : share(instruction.samples, samples)),
        instruction.samples * kHotFraction >= samples ? Style::kHot : Style::kPlain);
    line += {fmt::format("{:8}{:04x}  ", "", instruction.offset), Style::kFaint};
    line += colouredInstruction(isAtt ? instruction.attText : instruction.text);
    line += std::string(kCommentColumn - std::min(kCommentColumn, line.width()), ' ');
    for (const std::string& comment : instruction.comments) line += {" ; " + comment, Style::kNote};
    view_.terminal.line(line);
  }

  const View& view_;
  const Method& method_;
  std::pair<std::optional<uint32_t>, std::optional<uint32_t>> origin_;
  std::pair<const Method*, uint32_t> line_{};
  uint32_t nextBci_ = 0;
};

std::string lineOrBci(const Method& method, uint32_t bci) {
  const auto bytecode = findBytecode(method, bci);
  const bool hasLine = bytecode != method.bytecode.end() && bytecode->line != 0;
  return hasLine ? fmt::format("line {}", bytecode->line) : fmt::format("bci {}", bci);
}

void showVerdicts(const View& view, const Method& method, const Compilation& code) {
  if (code.verdicts.empty()) return;
  const auto describe = [&](const report::CodePlace& place) {
    if (!place.scope) return lineOrBci(method, place.bci);
    const Method& inlined = view.run.methods[code.inlining[*place.scope].method];
    return fmt::format("{} of {}", lineOrBci(inlined, place.bci), inlined.title());
  };
  Table table("<<<");
  for (const report::Verdict& verdict : code.verdicts) {
    const std::string obstacle = verdict.obstacle ? ", at " + describe(*verdict.obstacle) : "";
    table.add({Text(describe(verdict.place), Style::kFaint), Text(verdict.pass, Style::kFaint),
               Text(verdict.text + obstacle, verdict.missed ? Style::kNote : Style::kSource)});
  }
  view.terminal.heading({"  Optimizations", Style::kStrong});
  table.print(view.terminal, 4);
}

void showInlining(const View& view, const Method& method, const Compilation& code) {
  if (code.inlining.empty()) return;
  std::multimap<std::optional<uint32_t>, uint32_t> children;
  for (uint32_t i = 0; i < code.inlining.size(); ++i) children.emplace(code.inlining[i].parent, i);
  Table table("<<");
  const auto add = [&](const auto& self, std::optional<uint32_t> parent, const Method& caller,
                       size_t depth) -> void {
    for (auto [child, end] = children.equal_range(parent); child != end; ++child) {
      const report::Inlining& call = code.inlining[child->second];
      const Method& callee = view.run.methods[call.method];
      table.add({Text(fmt::format("{:{}}{}  ", "", 2 * depth, lineOrBci(caller, call.bci)),
                      Style::kFaint) +
                     callee.title(),
                 call.refusal.empty() ? Text("inlined", Style::kSource)
                                      : Text("not inlined: " + call.refusal, Style::kNote)});
      self(self, child->second, callee, depth + 1);
    }
  };
  add(add, std::nullopt, method, 0);
  view.terminal.heading({"  Inlining", Style::kStrong});
  table.print(view.terminal, 4);
}

void showDeoptimization(const View& view, const Method& compiled,
                        const report::Deoptimization& each) {
  view.terminal.line(fmt::format("    at {}, ", duration(each.time)) +
                     Text(each.cause, Style::kNote) +
                     (each.explanation.empty() ? "" : ": " + each.explanation) +
                     (each.count > 1 ? fmt::format(" ({} times)", grouped(each.count)) : ""));
  if (!each.bci) return;
  const Method& place = view.run.methods[each.method];
  const std::string inlined =
      &place == &compiled ? ""
                          : fmt::format(" of {}, inlined into {}", place.title(), compiled.title());
  view.terminal.line("      " + sourceLine(place, each.line) +
                     Text(fmt::format("  bci {}{}", *each.bci, inlined), Style::kFaint));
}

// Shows the deoptimizations of the method's own code, and those within it where it was inlined.
void showDeoptimizations(const View& view, const Method& method) {
  bool isFirst = true;
  for (const Method& compiled : view.run.methods) {
    for (const report::Deoptimization& each : compiled.deoptimizations) {
      if (&compiled != &method && &view.run.methods[each.method] != &method) continue;
      if (std::exchange(isFirst, false))
        view.terminal.heading({"  Deoptimizations", Style::kStrong});
      showDeoptimization(view, compiled, each);
    }
  }
}

std::string_view explain(std::string_view reason) {
  if (reason == "calls") return "called often";
  if (reason == "loop") return "a hot loop";
  if (reason == "first-call") return "first call";
  if (reason == "saved") return "an earlier run saved it";
  if (reason == "counting") return "it stayed hot: counts for a spell";
  if (reason == "deep") return "deep, by those counts";
  if (reason == "requested") return "forced";
  return reason == "stale" ? "its profile had changed" : reason;
}

void showVersions(const View& view, const Method& method) {
  Table table("><>><>", {"version", "tier", "code", "compiled at", "because", "self"});
  for (size_t i = 0; i < method.compilations.size(); ++i) {
    const Compilation& code = method.compilations[i];
    table.add({std::to_string(i + 1), code.tier, grouped(code.size) + " B", duration(code.time),
               explain(code.reason), share(code.samples, report::total(view.run.samples))});
  }
  table.print(view.terminal);
}

// The compilations by the tier that was asked for: all of them, or the one that ran most, or else
// the newest.
std::vector<const Compilation*> chooseVersions(const Method& method,
                                               const InspectOptions& options) {
  std::vector<const Compilation*> chosen;
  for (const Compilation& code : method.compilations) {
    if (!options.tier.empty() && code.tier != options.tier) continue;
    if (options.allVersions || chosen.empty()) {
      chosen.push_back(&code);
    } else if (code.samples >= chosen.back()->samples) {
      chosen.back() = &code;
    }
  }
  return chosen;
}

void showWhyNotCompiled(const View& view, const Method& method) {
  const std::string& tier = view.options.tier;
  const auto reason = method.notCompiled.find(tier.empty() ? "template" : tier);
  const bool canForce = !method.bytecode.empty() && !view.options.force &&
                        view.options.load.empty() && view.run.topTier != "interpreter";
  view.terminal.line(
      {fmt::format("  Not compiled{}{}.{}", tier.empty() ? "" : " by the " + tier + " tier",
                   reason == method.notCompiled.end() ? "" : ": " + reason->second,
                   canForce ? " --force compiles it." : ""),
       Style::kNote});
}

void showCode(const View& view, const Method& method, const Compilation& code) {
  showInlining(view, method, code);
  showVerdicts(view, method, code);
  view.terminal.heading(
      {fmt::format("  Version {}, {} tier, {}", &code - method.compilations.data() + 1, code.tier,
                   counted(code.samples, "sample")),
       Style::kStrong});
  Listing(view, method).show(code);
  if (!code.instructions.empty()) return;
  if (!view.run.listingFailure.empty()) throw std::runtime_error(view.run.listingFailure);
  view.terminal.line(
      {"  This report does not hold the code. Record the program with --method, "
       "or with more --listings.",
       Style::kNote});
}

}  // namespace

void showMethod(const View& view, const Method& method) {
  const uint64_t samples = report::total(view.run.samples);
  view.terminal.heading(Text(method.title(), Style::kStrong) +
                        fmt::format(": {} of the time, {} with callees",
                                    share(report::total(method.samples), samples),
                                    share(method.samplesWithCallees, samples)));
  if (const auto routine = method.samples.find(report::kRoutine); routine != method.samples.end()) {
    view.terminal.line(
        {fmt::format("  {} of that was in a routine, a C function that is not listed.",
                     share(routine->second, report::total(method.samples))),
         Style::kNote});
  }
  if (!method.compilations.empty()) showVersions(view, method);
  const std::vector<const Compilation*> versions = chooseVersions(method, view.options);
  if (versions.empty()) showWhyNotCompiled(view, method);
  for (const report::MethodIndex caller : method.inlinedInto) {
    view.terminal.line(Text("  Inlined into ") +
                       Text(view.run.methods[caller].title(), Style::kName));
  }
  if (!method.source && !method.sourceFile.empty()) {
    view.terminal.line(
        {fmt::format("  {} was not found. --source-path says where to look.", method.sourceFile),
         Style::kFaint});
  }
  showDeoptimizations(view, method);
  if (method.compilations.empty()) Listing(view, method).showBytecodeAlone();
  for (const Compilation* code : versions) showCode(view, method, *code);
}

}  // namespace breve::tools
