// The natives of the DiagnosticCommand bean.

#include "runtime/attach/commands.h"
#include "runtime/binding/builtin.h"
#include "runtime/binding/object_arrays.h"
#include "runtime/jni/platform_strings.h"
#include "vm/library/attach_names.h"
#include "vm/library/exception_names.h"
#include "vm/objects/exceptions.h"
#include "vm/threads/rooted_list.h"

namespace breve::runtime {
namespace {

namespace names = library::attach;

Array* commandNames(Thread& thread) {
  std::vector<std::string_view> offered;
  for (const DiagnosticCommand& command : diagnosticCommands()) {
    if (command.isRemote) offered.push_back(command.name);
  }
  return newStrings(thread, offered);
}

Object* describeCommand(Thread& thread, const DiagnosticCommand& command) {
  int32_t position = 0;
  const auto describeParameter = [&](Thread& /*same*/, const CommandParameter& parameter) {
    using enum CommandParameter::Form;
    RootedList texts(thread);
    const auto text = [&](std::string_view content) {
      return texts.add(newString(thread, content));
    };
    return names::newArgumentInfo.construct(
        thread, text(parameter.name), text(parameter.description),
        text(parameter.form == kSwitch ? "BOOLEAN" : "STRING"), nullptr,
        parameter.form == kRequiredArgument, !parameter.isPositional(), false,
        parameter.isPositional() ? position++ : -1);
  };
  Rooted parameters(
      thread, newArrayFrom(thread, names::argumentInfo, command.parameters, describeParameter));
  parameters.set(names::asList.call<Object*>(thread, parameters));
  RootedList texts(thread);
  const auto text = [&](std::string_view content) { return texts.add(newString(thread, content)); };
  return names::newCommandInfo(
      thread, text(command.name), text(command.description), text(command.impact()),
      text("java.lang.management.ManagementPermission"), text("control"), parameters);
}

Array* describeCommands(Thread& thread, Handle /*self*/, Handle wanted) {
  std::vector<DiagnosticCommand> commands;
  for (int32_t i = 0; i < wanted.array()->length; ++i) {
    const auto found =
        std::ranges::find(diagnosticCommands(), toModifiedUtf8OrEmpty(wanted.array()->at(i)),
                          &DiagnosticCommand::name);
    if (found == diagnosticCommands().end())
      raise(thread, library::illegalArgumentException, "Unknown diagnostic command");
    commands.push_back(*found);
  }
  return newArrayFrom(thread, names::commandInfo, commands, describeCommand);
}

Object* execute(Thread& thread, Handle /*self*/, Handle line) {
  try {
    return newString(thread, runCommands(thread, toPlatformText(thread, line), Caller::kRemote));
  } catch (const CommandError& error) {
    raise(thread, library::illegalArgumentException, error.what());
  }
}

// The commands never change, so there is nothing to notify of.
const Builtins commandBuiltins{
    "com/sun/management/internal/DiagnosticCommandImpl",
    {noOperation("setNotificationEnabled"), builtin<commandNames>("getDiagnosticCommands"),
     builtin<describeCommands>("getDiagnosticCommandInfo"),
     builtin<execute>("executeDiagnosticCommand")}};

}  // namespace

}  // namespace breve::runtime
