#include "runtime/attach/operations.h"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/agents/agents.h"
#include "runtime/attach/commands.h"
#include "runtime/jvmti/life_cycle.h"
#include "runtime/management/class_histogram.h"
#include "runtime/management/flag_actions.h"
#include "runtime/management/heap_dump.h"
#include "runtime/management/thread_dump.h"
#include "vm/library/attach_names.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/strings.h"

namespace breve::runtime {
namespace {

namespace names = library::attach;

std::string printFlag(std::string_view name) {
  const std::vector<FlagValue> values = currentFlagValues();
  const auto found =
      std::ranges::find(values, name, [](const FlagValue& known) { return known.flag.name; });
  if (found == values.end()) return fmt::format("no such flag '{}'\n", name);
  return found->flag.isSwitch()
             ? fmt::format("-XX:{}{}\n", found->value == "true" ? '+' : '-', name)
             : fmt::format("-XX:{}={}\n", name, found->value);
}

std::string inspectHeap(Thread& thread, bool collectsFirst, const std::string& path) {
  std::string histogram = classHistogram(thread, collectsFirst);
  if (path.empty()) return histogram;
  DumpFile file(path, 0);
  file.write({reinterpret_cast<const uint8_t*>(histogram.data()), histogram.size()});
  file.finish();
  return fmt::format("Heap inspection file created: {}\n", path);
}

std::string load(Thread& thread, const AgentRequest& request) {
  const AttachedAgent agent = attachAgent(thread, request);
  if (!agent.failure.empty()) throw CommandError(agent.failure);
  return fmt::format("return code: {}\n", agent.status);
}

std::string perform(Thread& thread, const AttachRequest& request) {
  const std::string& operation = request.operation;
  const auto& [first, second, third] = request.arguments;
  if (operation == "jcmd") return runCommands(thread, first, Caller::kLocal);
  if (operation == "threaddump") return threadDump(thread, first.find('l') != std::string::npos);
  if (operation == "properties")
    return textOfBytes(names::systemPropertiesText.call<Object*>(thread));
  if (operation == "agentProperties")
    return textOfBytes(names::agentPropertiesText.call<Object*>(thread));
  if (operation == "inspectheap") return inspectHeap(thread, first != "-all", second);
  if (operation == "printflag") return printFlag(first);
  if (operation == "load") return load(thread, {first, second == "true", third});
  if (operation == "dumpheap") {
    const auto level = static_cast<uint32_t>(std::strtoul(third.c_str(), nullptr, 10));
    return fmt::format("Dumping heap to {} ...\n{}", first,
                       dumpHeap(thread, {first, second != "-all", level}));
  }
  if (operation == "datadump") {
    jvmti::requestDataDump(thread);
    return {};
  }
  const std::string refusal = operation == "setflag"
                                  ? setFlag(first, second)
                                  : fmt::format("Operation {} not recognized!", operation);
  if (!refusal.empty()) throw CommandError(refusal);
  return {};
}

}  // namespace

std::string answer(Thread& thread, const AttachRequest& request) {
  std::string reply = guarded(thread, [&] {
    try {
      return "0\n" + perform(thread, request);
    } catch (const std::runtime_error& error) {
      return fmt::format("-1\n{}\n", error.what());
    }
  });
  const Rooted thrown(thread, takeException(thread));
  if (!thrown) return reply;
  reply = guarded(thread, [&] {
    return toModifiedUtf8OrEmpty(names::describeObject.callVirtual<Object*>(thread, thrown));
  });
  takeException(thread);
  return fmt::format("-1\n{}\n", reply.empty() ? thrown->type->externalName() : reply);
}

}  // namespace breve::runtime
