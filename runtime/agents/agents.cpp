#include "runtime/agents/agents.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <mutex>

#include "runtime/ending/shutdown.h"
#include "runtime/jni/agent_natives.h"
#include "runtime/jni/environment.h"
#include "runtime/jni/shared_libraries.h"
#include "runtime/jvmti/life_cycle.h"
#include "runtime/process/configuration.h"
#include "runtime/process/messages.h"
#include "vm/base/fatal.h"
#include "vm/library/agent_names.h"
#include "vm/library/exception_names.h"
#include "vm/library/jni_names.h"
#include "vm/library/management_names.h"
#include "vm/objects/strings.h"

namespace breve::runtime {
namespace {

using StartFunction = jint (*)(JavaVM*, char* options, void* reserved);

// The JDK's own agents come before those on the system's path.
LoadedLibrary load(const AgentRequest& request) {
  if (request.isPath) return loadSharedLibrary(request.library.c_str());
  const std::string file = fmt::format("lib{}.so", request.library);
  const std::filesystem::path inJdk = configuration().jdk.root / "lib" / file;
  std::error_code error;
  return loadSharedLibrary(std::filesystem::exists(inJdk, error) ? inJdk.c_str() : file.c_str());
}

// Calls the first of these functions that the library has. The caller is in native code.
AttachedAgent start(const AgentRequest& request, std::initializer_list<const char*> entries) {
  const LoadedLibrary library = load(request);
  if (library.handle == nullptr)
    return {.failure =
                fmt::format("cannot load the agent {}: {}", request.library, library.failure)};
  for (const char* entry : entries) {
    const auto function = reinterpret_cast<StartFunction>(dlsym(library.handle, entry));
    if (function == nullptr) continue;
    // Agents keep the text, and some cut it up.
    char* options = request.options ? (new std::string(*request.options))->data() : nullptr;
    const jint status = function(javaVm(), options, nullptr);
    if (status == JNI_OK) addAgentLibrary(library.handle);
    return {.status = status};
  }
  return {.failure = fmt::format("the agent {} has no {}", request.library, *entries.begin())};
}

void stopAgents(Thread& thread) {
  jvmti::endLivePhase(thread);
  static constinit std::atomic<bool> areUnloaded = false;
  if (areUnloaded.exchange(true)) return;
  const SafeRegion native(thread);
  for (void* library : agentLibraries()) {
    if (void* unload = dlsym(library, "Agent_OnUnload"))
      reinterpret_cast<void (*)(JavaVM*)>(unload)(javaVm());
  }
}

}  // namespace

void loadAgents() {
  for (const AgentRequest& request : configuration().options.agents) {
    const AttachedAgent agent = start(request, {"Agent_OnLoad", "JVM_OnLoad"});
    if (!agent.failure.empty()) refuseToStart(agent.failure);
    if (agent.status != JNI_OK)
      refuseToStart(fmt::format(
          "the agent {} failed to start",
          request.options && request.library == "instrument" ? *request.options : request.library));
  }
  jvmti::beginPrimordialPhase();
}

void startAgents(Thread& thread) {
  beforeEnding(stopAgents);
  isStartingAgents = true;
  guarded(thread, [&] { jvmti::beginLivePhase(thread); });
  isStartingAgents = false;
  if (thread.pendingException == nullptr && configuration().options.startsManagementAgent)
    guarded(thread, [&] { library::management::startJmxAgent.call(thread); });
  const Rooted failure(thread, takeException(thread));
  if (!failure) return;
  writeMessage(stderr, "Error: the agent for JMX failed to start\n");
  guarded(thread, [&] { library::printStackTrace.callVirtual(thread, failure); });
  halt(thread, 1);
}

AttachedAgent attachAgent(Thread& thread, const AgentRequest& request) {
  if (!configuration().options.allowsLateAgents)
    return {.failure =
                "Dynamic agent loading is not enabled. Use -XX:+EnableDynamicAgentLoading to "
                "launch target VM."};
  if (request.library == "instrument")
    library::agents::loadModule.call(thread, Rooted(thread, newString(thread, "java.instrument")));
  const NativeCall call(thread);
  return call.run([&] { return start(request, {"Agent_OnAttach"}); });
}

// libinstrument warns of an agent that is loaded late, unless the user has allowed that expressly.
// NOLINTNEXTLINE(readability-identifier-naming,misc-use-internal-linkage)
extern "C" JNIEXPORT jboolean JVM_PrintWarningAtDynamicAgentLoad() {
  return std::ranges::count(configuration().options.inputArguments,
                            "-XX:+EnableDynamicAgentLoading") == 0
             ? JNI_TRUE
             : JNI_FALSE;
}

}  // namespace breve::runtime
