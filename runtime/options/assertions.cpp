#include "runtime/options/assertions.h"

#include <optional>
#include <ranges>

namespace breve::runtime {
namespace {

std::optional<bool> lastRuleFor(const std::vector<Assertions::Rule>& rules, std::string_view name) {
  for (const Assertions::Rule& rule : std::views::reverse(rules)) {
    if (rule.name == name) return rule.enabled;
  }
  return std::nullopt;
}

std::string_view enclosingPackage(std::string_view name) {
  const size_t dot = name.rfind('.');
  return name.substr(0, dot == std::string_view::npos ? 0 : dot);
}

}  // namespace

void Assertions::add(std::string_view target, bool enabled) {
  constexpr std::string_view kTree = "...";
  if (target.ends_with(kTree)) {
    packages.push_back({std::string(target.substr(0, target.size() - kTree.size())), enabled});
  } else {
    classes.push_back({std::string(target), enabled});
  }
}

bool Assertions::areEnabledFor(std::string_view dottedClassName, bool isSystemClass) const {
  if (const auto enabled = lastRuleFor(classes, dottedClassName)) return *enabled;
  // The unnamed package is not the parent of the named ones.
  std::string_view package = enclosingPackage(dottedClassName);
  do {
    if (const auto enabled = lastRuleFor(packages, package)) return *enabled;
    package = enclosingPackage(package);
  } while (!package.empty());
  return isSystemClass ? systemDefault : userDefault;
}

}  // namespace breve::runtime
