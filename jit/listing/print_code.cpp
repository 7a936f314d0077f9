// -XX:PrintCode.
#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "jit/code/code_notes.h"
#include "jit/engine/compilation.h"
#include "jit/jit.h"
#include "jit/listing/listing.h"

namespace breve::jit {
namespace {

// Names and strings come from class files, and must not command the terminal.
void addLine(std::string& text, std::string line) {
  std::ranges::replace_if(line, [](unsigned char byte) { return byte < ' ' || byte == 0x7f; }, '?');
  text += line + '\n';
}

std::string format(const CompiledMethod& code) {
  const Method& method = *code.method;
  std::string text;
  addLine(text, fmt::format("{}{}: template tier, {} bytes", method.qualifiedName(),
                            method.descriptor(), code.code.size()));
  uint32_t shown = CodeNotes::Origin::kNoInstruction;
  uint32_t unshown = 0;
  for (const ListedInstruction& line : listCode(code, Syntax::kIntel)) {
    const bool isNew =
        line.bci != std::exchange(shown, line.bci) && line.bci < method.body->bytecode.size;
    // Instructions that made no code stand above the next that did.
    for (uint32_t bci = line.isSlowPath ? line.bci : unshown; isNew && bci <= line.bci;) {
      addLine(text, fmt::format("{:5}: {}", bci, describeInstruction(method, bci)));
      unshown = bci = method.body->instructionAt(bci).nextBci();
    }
    if (!line.label.empty()) addLine(text, fmt::format("       {}:", line.label));
    for (const std::string& comment : line.comments) addLine(text, "               ; " + comment);
    addLine(text, fmt::format("         {:04x}  {}", line.offset, line.text));
  }
  return text;
}

}  // namespace

void printCodeOf(std::string pattern, FILE* output) {
  observeCode({
      .wants = [pattern = std::move(pattern)](
                   const Method& method) { return matchesPattern(method, pattern); },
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
