#include "tools/inspect/selection.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "jit/listing/pattern.h"
#include "tools/cli/ranking.h"

namespace breve::tools {
namespace {

constexpr size_t kMostSuggestions = 5;
// A suggestion may be this many edits further from the pattern than the best one.
constexpr size_t kMostExtraDistance = 2;

// Distance, whether it is the library's, and name.
using Suggestions = std::set<std::tuple<size_t, bool, std::string>>;

[[noreturn]] void refuse(std::string message, const Suggestions& suggestions) {
  size_t count = 0;
  for (const auto& [distance, isLibrary, name] : suggestions) {
    if (count == kMostSuggestions ||
        distance > std::get<0>(*suggestions.begin()) + kMostExtraDistance) {
      break;
    }
    message += (count++ == 0 ? ". The nearest names: " : ", ") + name;
  }
  throw std::runtime_error(message);
}

jit::MethodName nameOf(const report::Method& method) {
  return {method.holder, method.name, method.descriptor};
}

}  // namespace

std::vector<const report::Method*> selectMethods(const report::Run& run,
                                                 const std::string& pattern) {
  std::vector<const report::Method*> methods;
  for (const report::Method& method : run.methods) {
    if (jit::matchesPattern(nameOf(method), pattern)) methods.push_back(&method);
  }
  rank(methods, [](const report::Method* method) { return report::total(method->samples); });
  if (!methods.empty()) return methods;
  Suggestions suggestions;
  for (const report::Method& method : run.methods) {
    suggestions.emplace(jit::distanceFromPattern(nameOf(method), pattern), method.library,
                        method.holder + "::" + method.name);
  }
  refuse("no method matches " + pattern, suggestions);
}

std::vector<const report::Class*> selectClasses(const report::Run& run,
                                                const std::string& pattern) {
  std::vector<const report::Class*> classes;
  Suggestions suggestions;
  for (const report::Class& type : run.classes) {
    if (jit::matchesClass(type.name, pattern)) classes.push_back(&type);
    suggestions.emplace(jit::distanceFromClass(type.name, pattern), false, type.name);
  }
  if (!classes.empty()) return classes;
  if (!run.classFailure.empty()) {
    throw std::runtime_error(fmt::format("cannot load {}: {}", pattern, run.classFailure));
  }
  for (const std::string& name : run.similarClasses) {
    suggestions.emplace(jit::distanceFromClass(name, pattern), false, name);
  }
  refuse(suggestions.empty() ? "the report holds no classes: record the program with --class"
                             : "no class matches " + pattern,
         suggestions);
}

}  // namespace breve::tools
