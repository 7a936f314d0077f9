// Which classes run their assertions, as -ea, -da, -esa and -dsa decided.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace breve::runtime {

struct Assertions {
  struct Rule {
    std::string name;  // dotted; empty for the unnamed package
    bool enabled;
  };

  bool userDefault = false;
  bool systemDefault = false;
  // In the order of the command line.
  std::vector<Rule> classes;
  std::vector<Rule> packages;

  // `target` is a class, or a package followed by "...".
  void add(std::string_view target, bool enabled);

  // The most specific rule wins, and of equally specific ones the last.
  bool areEnabledFor(std::string_view dottedClassName, bool isSystemClass) const;
};

}  // namespace breve::runtime
