#include "jit/listing/pattern.h"

#include <fnmatch.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <numeric>
#include <string>
#include <utility>

#include "vm/base/text.h"

namespace breve::jit {
namespace {

struct Parts {
  std::string_view holder;
  std::string_view name;
  std::string_view descriptor;
  bool hasBoth;
};

Parts split(std::string_view pattern) {
  const std::string_view names = pattern.substr(0, pattern.find('('));
  const std::string_view descriptor = pattern.substr(names.size());
  const size_t colons = names.find("::");
  if (colons == std::string_view::npos) return {names, names, descriptor, false};
  return {names.substr(0, colons), names.substr(colons + 2), descriptor, true};
}

bool matchesGlob(const std::string& pattern, const std::string& text) {
  return fnmatch(pattern.c_str(), text.c_str(), FNM_NOESCAPE) == 0;
}

std::string dotted(std::string_view name) {
  std::string text(name);
  std::ranges::replace(text, '$', '.');
  return text;
}

}  // namespace

bool matchesClass(std::string_view className, std::string_view pattern) {
  const std::string name = dotted(className);
  const std::string wanted = dotted(pattern);
  return matchesGlob(wanted, name) || matchesGlob("*." + wanted, name);
}

bool matchesPattern(const MethodName& method, std::string_view pattern) {
  const Parts parts = split(pattern);
  if (!method.descriptor.starts_with(parts.descriptor)) return false;
  const bool nameMatches = matchesGlob(std::string(parts.name), std::string(method.name));
  return parts.hasBoth ? nameMatches && matchesClass(method.holder, parts.holder)
                       : nameMatches || matchesClass(method.holder, parts.holder);
}

std::string_view classInPattern(std::string_view pattern) { return split(pattern).holder; }

size_t distanceFromClass(std::string_view className, std::string_view pattern) {
  const std::string name = dotted(className);
  size_t start = name.size();
  for (auto words = std::ranges::count(dotted(pattern), '.') + 1; words > 0 && start > 0;) {
    if (name[--start] == '.' && --words == 0) ++start;
  }
  return editDistance(std::string_view(name).substr(start), dotted(pattern));
}

size_t distanceFromPattern(const MethodName& method, std::string_view pattern) {
  const Parts parts = split(pattern);
  const size_t fromName = editDistance(method.name, parts.name);
  if (parts.hasBoth) return fromName + distanceFromClass(method.holder, parts.holder);
  const std::string joined = std::string(method.holder).append(".").append(method.name);
  return std::min({fromName, distanceFromClass(method.holder, parts.holder),
                   distanceFromClass(joined, parts.holder)});
}

}  // namespace breve::jit
