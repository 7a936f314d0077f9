// The diagnostic commands of jcmd and of the DiagnosticCommand bean. Their names are HotSpot's.
#pragma once

#include <span>

#include "runtime/attach/command_line.h"
#include "vm/library/names.h"
#include "vm/threads/thread.h"

namespace breve::runtime {

struct DiagnosticCommand {
  std::string_view name;
  std::string_view description;
  std::string (*run)(Thread& thread, const CommandArguments& arguments);
  std::vector<CommandParameter> parameters = {};
  bool stopsProgram = false;  // for a time that grows with the heap or the threads
  bool isRemote = true;       // offered through JMX

  // Flight Recorder runs and describes its own commands, which have no `run`.
  bool isOfRecorder() const { return run == nullptr; }
  std::string_view impact() const { return stopsProgram ? "High" : "Low"; }
};

// Sorted by name.
std::span<const DiagnosticCommand> diagnosticCommands();

enum class Caller : uint8_t { kLocal, kRemote };

// Runs one command for each line, and returns their output. Throws CommandError, or a Java
// exception.
std::string runCommands(Thread& thread, std::string_view lines, Caller caller);

// Of a byte[].
std::string textOfBytes(Object* bytes);

}  // namespace breve::runtime
