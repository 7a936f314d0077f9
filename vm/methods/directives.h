// What -XX:CompileCommand asks of the compilers for a method.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace breve {

struct Method;

// A class's or a method's name, in which `*` at either end stands for any text.
struct NamePattern {
  std::string text;  // without the stars
  bool hasOpenStart = false;
  bool hasOpenEnd = false;

  bool matches(std::string_view name) const;
  bool operator==(const NamePattern&) const = default;
};

struct CompileCommand {
  enum class Action : uint8_t { kExclude, kCompileOnly, kDontInline, kInline, kBlackhole, kPrint };

  Action action;
  NamePattern holder;  // as in "java/lang/String"
  NamePattern name;
  std::string descriptorStart = {};
  bool isOn = true;  // false takes back what an earlier command asked

  bool operator==(const CompileCommand&) const = default;
};

// In the order given. Set before the VM starts.
inline constinit std::span<const CompileCommand> compileCommands;

struct Directives {
  // It gets no code of its own, in any tier.
  bool isExcluded = false;
  // From `dontinline` or `exclude`. At most one of these two is set.
  bool forbidsInlining = false;
  bool forcesInlining = false;
  // It is static, void and empty. A call of it need not be made, but its arguments count as used.
  bool isBlackhole = false;
  bool printsCode = false;
};

Directives matchCompileCommands(const Method& method);

// Any thread may call, and it is no safepoint.
inline Directives directivesFor(const Method& method) {
  return compileCommands.empty() ? Directives{} : matchCompileCommands(method);
}

}  // namespace breve
