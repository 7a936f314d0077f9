#include "tools/cli/terminal.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <utility>

#include "jit/listing/printable.h"
#include "runtime/installation/jdk.h"

namespace breve::tools {
namespace {

// ECMA-48 parameters, by Style.
constexpr std::array kRenditions = {"", "1", "2", "1;32", "36", "35", "33", "1;31"};

bool showsColour(FILE* stream) {
  return isatty(fileno(stream)) != 0 && runtime::environmentVariable("NO_COLOR").empty() &&
         runtime::environmentVariable("TERM") != "dumb";
}

}  // namespace

Text::Text(std::string_view text, Style style) {
  if (!text.empty()) pieces_.emplace_back(jit::printable(text), style);
}

Text& Text::operator+=(const Text& other) {
  pieces_.insert(pieces_.end(), other.pieces_.begin(), other.pieces_.end());
  return *this;
}

size_t Text::width() const {
  size_t characters = 0;
  for (const auto& [text, style] : pieces_) {
    characters += std::ranges::count_if(text, [](unsigned char byte) { return byte >> 6 != 2; });
  }
  return characters;
}

std::string Text::render(bool inColour) const {
  std::string rendered;
  for (const auto& [text, style] : pieces_) {
    rendered +=
        inColour && style != Style::kPlain
            ? fmt::format("\033[{}m{}\033[0m", kRenditions[static_cast<size_t>(style)], text)
            : text;
  }
  return rendered;
}

Terminal::Terminal(FILE* stream, Colour colour)
    : stream_(stream),
      inColour_(colour == Colour::kAlways ||
                (colour == Colour::kOnTerminal && showsColour(stream))) {}

void Terminal::line(const Text& text) {
  std::string rendered = text.render(inColour_);
  rendered.erase(rendered.find_last_not_of(' ') + 1);
  fmt::print(stream_, "{}\n", rendered);
  isEmpty_ = false;
}

void Terminal::heading(const Text& text) {
  if (!isEmpty_) line();
  line(text);
}

Table::Table(std::string alignments, const std::vector<std::string>& headings)
    : alignments_(std::move(alignments)) {
  if (headings.empty()) return;
  rows_.emplace_back();
  for (const std::string& heading : headings) rows_.back().emplace_back(heading, Style::kFaint);
}

void Table::print(Terminal& terminal, size_t indent) const {
  constexpr size_t kGap = 2;
  // A longer cell pushes its own row out, rather than every row.
  constexpr size_t kWidest = 72;
  std::vector<size_t> widths(alignments_.size());
  for (const auto& row : rows_) {
    for (size_t i = 0; i < row.size(); ++i) {
      if (row[i].width() <= kWidest) widths[i] = std::max(widths[i], row[i].width());
    }
  }
  for (const auto& row : rows_) {
    Text line = std::string(indent, ' ');
    for (size_t i = 0; i < row.size(); ++i) {
      if (widths[i] + row[i].width() == 0) continue;
      const std::string padding(widths[i] - std::min(widths[i], row[i].width()), ' ');
      line += alignments_[i] == '>' ? padding + row[i] : row[i] + padding;
      line += std::string(kGap, ' ');
    }
    terminal.line(line);
  }
}

}  // namespace breve::tools
