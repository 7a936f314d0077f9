// Text for people, in colour on a terminal.
//
// A Text holds no escape of its own: whatever goes in is made printable, and styles are kept apart
// from it. So nothing in a name or a source file can command the terminal.
#pragma once

#include <cstdint>
#include <cstdio>
#include <string>
#include <string_view>
#include <vector>

namespace breve::tools {

enum class Style : uint8_t { kPlain, kStrong, kFaint, kSource, kBytecode, kName, kNote, kHot };

enum class Colour : uint8_t { kOnTerminal, kAlways, kNever };

class Text {
 public:
  Text() = default;
  Text(std::string_view text, Style style = Style::kPlain);
  Text(const std::string& text, Style style = Style::kPlain)
      : Text(std::string_view(text), style) {}
  Text(const char* text, Style style = Style::kPlain) : Text(std::string_view(text), style) {}

  Text& operator+=(const Text& other);
  friend Text operator+(Text left, const Text& right) { return left += right; }

  size_t width() const;
  std::string render(bool inColour) const;

 private:
  std::vector<std::pair<std::string, Style>> pieces_;
};

class Terminal {
 public:
  Terminal(FILE* stream, Colour colour);

  void line(const Text& text = {});
  // A line with a blank line before it, unless it is the first.
  void heading(const Text& text);

 private:
  FILE* stream_;
  bool inColour_;
  bool isEmpty_ = true;
};

class Table {
 public:
  // `alignments` has '<' or '>' for each column.
  explicit Table(std::string alignments, const std::vector<std::string>& headings = {});

  void add(std::vector<Text> row) { rows_.push_back(std::move(row)); }
  void print(Terminal& terminal, size_t indent = 2) const;

 private:
  std::string alignments_;
  std::vector<std::vector<Text>> rows_;
};

}  // namespace breve::tools
