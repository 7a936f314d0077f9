#include "vm/methods/directives.h"

#include "vm/base/no_safepoint.h"
#include "vm/model/class.h"

namespace breve {
namespace {

bool matches(const CompileCommand& command, const Method& method) {
  return command.name.matches(method.name()) && command.holder.matches(method.holder->name) &&
         method.descriptor().starts_with(command.descriptorStart);
}

// A method whose code is one byte long can only return.
bool canBeBlackhole(const Method& method) {
  return method.kind == MethodKind::kBytecode && method.flags.isStatic() &&
         !method.flags.isSynchronized() && method.result == BasicType::kVoid &&
         method.source().file->code(*method.info).bytes.size() == 1;
}

}  // namespace

bool NamePattern::matches(std::string_view name) const {
  if (hasOpenStart && hasOpenEnd) return name.find(text) != std::string_view::npos;
  if (hasOpenStart) return name.ends_with(text);
  return hasOpenEnd ? name.starts_with(text) : name == text;
}

// Of commands that contradict each other, the last decides.
Directives matchCompileCommands(const Method& method) {
  const NoSafepoint noSafepoint;
  using enum CompileCommand::Action;
  Directives directives;
  bool hasCompileOnly = false;
  bool isChosen = false;
  for (const CompileCommand& command : compileCommands) {
    hasCompileOnly |= command.action == kCompileOnly;
    if (!matches(command, method)) continue;
    switch (command.action) {
      case kExclude: directives.isExcluded = command.isOn; break;
      case kCompileOnly: isChosen = command.isOn; break;
      case kDontInline: directives.forbidsInlining = command.isOn; break;
      case kInline:
        directives.forcesInlining = command.isOn;
        if (command.isOn) directives.forbidsInlining = false;
        break;
      case kBlackhole: directives.isBlackhole = command.isOn && canBeBlackhole(method); break;
      case kPrint: directives.printsCode = command.isOn; break;
    }
  }
  directives.forbidsInlining |= directives.isExcluded;
  directives.forcesInlining &= !directives.forbidsInlining;
  directives.isExcluded |= hasCompileOnly && !isChosen;
  return directives;
}

}  // namespace breve
