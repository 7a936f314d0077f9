// -XX:PrintCode.
#include "jit/listing/print_code.h"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>
#include <stdexcept>
#include <utility>

#include "jit/code/code_notes.h"
#include "jit/engine/compilation.h"
#include "jit/listing/listing.h"
#include "jit/listing/printable.h"
#include "vm/methods/directives.h"

namespace breve::jit {
namespace {

void addLine(std::string& text, std::string_view line) { text += printable(line) + '\n'; }

void addInliningTree(std::string& text, const CodeNotes& notes) {
  for (const InliningNote& note : notes.inlining) {
    size_t depth = 1;
    for (uint32_t scope = note.scope; scope != 0; scope = notes.scopes[scope].parent) ++depth;
    addLine(text,
            fmt::format("{:{}}@{} {}: {}", "", 2 * depth, note.bci, note.target->qualifiedName(),
                        note.refusal.empty() ? "inlined" : note.refusal));
  }
}

// Template code follows the bytecode's order, so a bytecode that made no machine code is shown
// above the next one that did.
void addOrigin(std::string& text, const CompiledMethod& code, const ListedInstruction& line,
               uint32_t& unshown) {
  const Method& method = line.scope == 0 ? *code.method : *code.notes->scopes[line.scope].method;
  if (line.bci >= method.body->bytecode.size) return;
  const std::string inlined =
      line.scope == 0 ? "" : fmt::format("  (in {})", method.qualifiedName());
  for (uint32_t bci = line.isSlowPath || code.optimized != nullptr ? line.bci : unshown;
       bci <= line.bci;) {
    addLine(text, fmt::format("{:5}: {}{}", bci, describeInstruction(method, bci), inlined));
    unshown = bci = method.body->instructionAt(bci).nextBci();
  }
}

std::string format(const CompiledMethod& code) {
  const Method& method = *code.method;
  std::string text;
  addLine(text,
          fmt::format("{}{}: {} tier, {} bytes", method.qualifiedName(), method.descriptor(),
                      code.optimized == nullptr ? "template" : "optimizer", code.code.size()));
  addInliningTree(text, *code.notes);
  std::istringstream graph(code.notes->graph);
  for (std::string line; std::getline(graph, line);) addLine(text, "  " + line);
  std::pair shown(CodeNotes::Origin::kNoInstruction, 0U);
  uint32_t unshown = 0;
  for (const ListedInstruction& line : listCode(code, Syntax::kIntel)) {
    const std::pair origin(line.bci, line.scope);
    if (origin != std::exchange(shown, origin)) addOrigin(text, code, line, unshown);
    if (!line.label.empty()) addLine(text, fmt::format("       {}:", line.label));
    for (const std::string& comment : line.comments) addLine(text, "               ; " + comment);
    addLine(text, fmt::format("         {:04x}  {}", line.offset, line.text));
  }
  return text;
}

}  // namespace

void printCodeOf(std::string pattern, FILE* output) {
  const auto printsCode = [](const CompileCommand& command) {
    return command.action == CompileCommand::Action::kPrint;
  };
  if (pattern.empty() && std::ranges::none_of(compileCommands, printsCode)) return;
  CodeNotes::keepsGraphs = true;
  observeCode({
      .wants =
          [pattern = std::move(pattern)](const Method& method) {
            return directivesFor(method).printsCode ||
                   (!pattern.empty() && matchesPattern(method, pattern));
          },
      .receive =
          [output](const CompiledMethod& code) {
            try {
              fmt::print(output, "{}\n", format(code));
            } catch (const std::runtime_error& error) {
              std::fprintf(output, "breve: cannot list code: %s\n", error.what());
            }
          },
  });
}

}  // namespace breve::jit
