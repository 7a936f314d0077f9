#include "runtime/flight/commands.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "runtime/binding/java_threads.h"
#include "runtime/jni/platform_strings.h"
#include "runtime/options/values.h"
#include "runtime/process/configuration.h"
#include "runtime/process/messages.h"
#include "vm/base/fatal.h"
#include "vm/base/text.h"
#include "vm/classes/linking.h"
#include "vm/classes/loader.h"
#include "vm/heap/heap.h"
#include "vm/library/agent_names.h"
#include "vm/library/attach_names.h"
#include "vm/library/flight_names.h"
#include "vm/objects/boxes.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/strings.h"
#include "vm/threads/rooted_list.h"

namespace breve::runtime::flight {
namespace {

namespace names = library::flight;

void loadLibrary(Thread& thread) {
  library::agents::loadModule.call(thread, Rooted(thread, newString(thread, names::kModule)));
}

Object* newCommand(Thread& thread, std::string_view name) {
  loadLibrary(thread);
  Class* type = tryLoadClass(
      thread, Loader::boot(),
      fmt::format("{}{:c}{}", names::kCommandPrefix, std::toupper(name[0]), name.substr(1)));
  if (type == nullptr) throw Refusal(fmt::format("the JDK has no JFR.{}", name));
  initialize(thread, *type);
  const Rooted command(thread, newInstance(thread, *type));
  call(thread, *type->findMethod("<init>", "()V"), command);
  return command.get();
}

// `run` calls Java, which returns the lines.
template <typename Run>
std::string outputOf(Thread& thread, Run run) {
  try {
    const Rooted lines(thread, run());
    std::string output;
    for (int32_t i = 0; lines && i < lines.array()->length; ++i)
      output += toPlatformText(thread, Rooted(thread, lines.array()->at(i))) + '\n';
    return output;
  } catch (const PendingException&) {
    const Rooted failure(thread, takeException(thread));
    const Rooted text(thread,
                      names::commandFailure.isInstance(failure.get())
                          ? library::throwableMessage.get(failure)
                          : library::attach::describeObject.callVirtual<Object*>(thread, failure));
    throw Refusal(text ? toPlatformText(thread, text) : "the command has failed");
  }
}

// The source "internal" stands for the command line.
std::string execute(Thread& thread, std::string_view name, std::string_view source,
                    std::string_view options, char16_t separator) {
  return outputOf(thread, [&] {
    const Rooted command(thread, newCommand(thread, name));
    const Rooted from(thread, newString(thread, source));
    const Rooted line(thread, newPlatformString(thread, std::string(options)));
    return names::runCommand.call<Object*>(thread, command, from, line, separator);
  });
}

struct Parameter {
  std::string_view spellings;  // jcmd's, and then the option's
  BasicType type;
};

// In the order in which the library takes them.
std::array<Parameter, 9> configurationParameters() {
  return {{{"repositorypath repository", BasicType::kReference},
           {"dumppath", BasicType::kReference},
           {"stackdepth", BasicType::kInt},
           {"globalbuffercount numglobalbuffers", BasicType::kLong},
           {"globalbuffersize", BasicType::kLong},
           {"thread_buffer_size threadbuffersize", BasicType::kLong},
           {"memorysize", BasicType::kLong},
           {"maxchunksize", BasicType::kLong},
           {names::configuredSwitch(), BasicType::kBoolean}}};
}

Object* boxed(Thread& thread, BasicType type, std::string_view name, std::string_view value) {
  if (type == BasicType::kReference) return newPlatformString(thread, std::string(value));
  if (type == BasicType::kBoolean) {
    if (!isAmong(value, "true false")) throw Refusal(fmt::format("{} must be true or false", name));
    return box(thread, type, Slot::of(value == "true"));
  }
  const std::optional<uint64_t> number = wholeNumberIn(value);
  if (!number || *number > (type == BasicType::kInt ? INT32_MAX : INT64_MAX))
    throw Refusal(fmt::format("{} must be a number, not '{}'", name, value));
  return box(thread, type,
             type == BasicType::kInt ? Slot::of(static_cast<int32_t>(*number))
                                     : Slot::of(static_cast<int64_t>(*number)));
}

std::string configure(Thread& thread, std::string_view options, char separator, bool isVerbose) {
  // Options of HotSpot's own recorder.
  constexpr std::string_view kWithoutEffect =
      "retransform old-object-queue-size sampleprotection samplethreads";
  const std::array parameters = configurationParameters();
  return outputOf(thread, [&] {
    RootedList roots(thread);
    std::array<Handle, parameters.size()> given;
    while (!options.empty()) {
      std::string_view value = takeUntil(options, separator);
      const std::string_view name = takeUntil(value, '=');
      const auto* found = std::ranges::find_if(
          parameters, [&](const Parameter& each) { return isAmong(name, each.spellings); });
      if (found != parameters.end()) {
        given[found - parameters.begin()] = roots.add(boxed(thread, found->type, name, value));
      } else if (!name.empty() && !isAmong(name, kWithoutEffect)) {
        throw Refusal(fmt::format("Flight Recorder has no option {}", name));
      }
    }
    const Rooted command(thread, newCommand(thread, "configure"));
    return std::apply(
        [&](auto... values) {
          return names::configure.call<Object*>(thread, command, isVerbose, values...);
        },
        given);
  });
}

// A third of the library's start, which can run beside the rest until that needs it.
void beginMakingTypes(Thread& thread) {
  outputOf(thread, [&] {
    loadLibrary(thread);
    initialize(thread, names::natives.load(thread));
    startSystemThread(thread, "JFR Start",
                      [](Thread& helper) { initialize(helper, names::metadata.load(helper)); });
    return nullptr;
  });
}

}  // namespace

void startRecordings(Thread& thread) {
  const FlightRequest& request = configuration().options.flight;
  try {
    if (!request.configuration.empty()) configure(thread, request.configuration, ',', false);
    if (request.recordings.empty()) return;
    beginMakingTypes(thread);
    for (const std::string& options : request.recordings) {
      const std::string output = execute(thread, "start", "internal", options, ',');
      if (request.isAnnounced) writeMessage(stderr, output);
    }
  } catch (const Refusal& refusal) {
    refuseToStart(fmt::format("cannot start Flight Recorder: {}", refusal.what()));
  }
}

std::string runCommand(Thread& thread, std::string_view name, std::string_view options) {
  return name == "configure" ? configure(thread, options, ' ', true)
                             : execute(thread, name, "attach", options, ' ');
}

std::string describeCommand(Thread& thread, std::string_view name) {
  if (name != "configure") {
    return outputOf(thread, [&] {
      return names::commandHelp().callVirtual<Object*>(thread,
                                                       Rooted(thread, newCommand(thread, name)));
    });
  }
  std::string text;
  for (Parameter parameter : configurationParameters())
    text += fmt::format("\t{}=VALUE\n", takeUntil(parameter.spellings, ' '));
  return text;
}

}  // namespace breve::runtime::flight
