#include "runtime/agents/agents.h"

#include <fmt/core.h>
#include <strings.h>

#include <algorithm>
#include <filesystem>

#include "runtime/agents/manifest.h"
#include "runtime/binding/builtin.h"
#include "runtime/binding/object_arrays.h"
#include "runtime/boot_path/boot_classes.h"
#include "runtime/ending/shutdown.h"
#include "runtime/jni/platform_strings.h"
#include "runtime/options/values.h"
#include "runtime/process/configuration.h"
#include "runtime/process/messages.h"
#include "vm/classes/member_resolution.h"
#include "vm/classes/registry.h"
#include "vm/classes/resolution.h"
#include "vm/classfile/spelling.h"
#include "vm/heap/global_roots.h"
#include "vm/heap/heap.h"
#include "vm/library/agent_names.h"
#include "vm/library/jni_names.h"
#include "vm/library/management_names.h"
#include "vm/objects/strings.h"
#include "vm/threads/rooted_list.h"

namespace breve::runtime {
namespace {

namespace names = library::agents;

// The library identifies an Agent by its address. An Agent lasts as long as the VM.
struct Agent {
  Handle instrumentation;
  bool asksToRetransform = false;
  // Indexed by whether the transformers were added as able to retransform. Those run after all
  // others.
  std::array<std::atomic<bool>, 2> hasTransformers{};
  std::atomic<Agent*> next = nullptr;
};

// Only the main thread adds to the list.
constinit std::atomic<Agent*> firstAgent = nullptr;
constinit std::atomic<Agent*>* endOfAgents = &firstAgent;

// A transformer is not shown the classes that it loads itself.
constinit thread_local bool isTransforming = false;

Agent& agentAt(int64_t address) { return *reinterpret_cast<Agent*>(address); }

std::string manifestOf(Thread& thread, Handle jarPath) {
  const Rooted jar(thread, names::openJar.construct(thread, jarPath, false));
  const Rooted entry(thread, names::manifestEntry.call<Object*>(thread, jar));
  const Rooted bytes(thread, entry ? names::readEntry.call<Object*>(thread, jar, entry) : nullptr);
  names::closeJar.call(thread, jar);
  if (!bytes) raise(thread, library::illegalArgumentException, "the jar has no manifest");
  const std::span text = bytes.array()->elements<uint8_t>();
  return {text.begin(), text.end()};
}

bool isTrue(const std::string& value) { return strcasecmp(value.c_str(), "true") == 0; }

void appendToClassPath(Thread& thread, Handle path) {
  const Rooted loader(thread, library::systemClassLoader.getStatic());
  Method* append = lookUpMethod(*loader->type, names::kAppendToClassPath, "(Ljava/lang/String;)V");
  if (append == nullptr || append->flags.isStatic()) {
    raise(thread, library::unsupportedOperationException,
          fmt::format("the system class loader has no method {}", names::kAppendToClassPath));
  }
  call(thread, *append, loader, path);
}

// `list` holds the paths of URLs, relative to the jar and separated by spaces.
void appendToBootPath(Thread& thread, Handle jarPath, std::string_view list) {
  std::error_code error;
  const auto folder =
      std::filesystem::canonical(toPlatformText(thread, jarPath), error).parent_path();
  while (!list.empty()) {
    const std::string_view url = takeUntil(list, ' ');
    if (url.empty()) continue;
    Rooted path(thread, newString(thread, url));
    path.set(names::decodeUrlPath.call<Object*>(thread, path));
    bootClasses().append(folder / toPlatformText(thread, path));
  }
}

void startAgent(Thread& thread, Handle jarPath, std::string_view classAttribute,
                const LibraryMethod& entry, Handle options) {
  const std::string manifest = manifestOf(thread, jarPath);
  const std::string className = mainAttribute(manifest, classAttribute);
  if (className.empty()) {
    raise(thread, library::illegalArgumentException,
          fmt::format("the manifest has no {} attribute", classAttribute));
  }
  appendToBootPath(thread, jarPath, mainAttribute(manifest, "Boot-Class-Path"));
  const bool asksToRedefine = isTrue(mainAttribute(manifest, "Can-Redefine-Classes"));
  const bool asksToRetransform = isTrue(mainAttribute(manifest, "Can-Retransform-Classes"));

  auto* agent = new Agent{.asksToRetransform = asksToRetransform};
  agent->instrumentation = newGlobalRoot(
      names::newInstrumentation(thread, reinterpret_cast<int64_t>(agent), asksToRedefine));
  std::exchange(endOfAgents, &agent->next)->store(agent);
  entry.call(thread, agent->instrumentation, Rooted(thread, newString(thread, className)), options);
}

void startRequested(Thread& thread, const AgentRequest& request) {
  const Rooted jar(thread, newPlatformString(thread, request.jar));
  const Rooted options(thread,
                       request.options ? newPlatformString(thread, *request.options) : nullptr);
  startAgent(thread, jar, "Premain-Class", names::callPremain, options);
}

void runOrHalt(Thread& thread, std::string_view agent, FunctionRef<void()> body) {
  guarded(thread, body);
  const Rooted failure(thread, takeException(thread));
  if (!failure) return;
  writeMessage(stderr, fmt::format("Error: the agent {} failed to start\n", agent));
  guarded(thread, [&] { library::printStackTrace.callVirtual(thread, failure); });
  halt(thread, 1);
}

// Null if no transformer changed the class.
Object* transformed(Thread& thread, Loader& loader, std::string_view name, Bytes bytes,
                    Handle domain) {
  const Module& module = moduleOfPackage(loader, packageOf(name));
  const Handle namedModule = module.isNamed() ? module.javaModule : Handle();
  const Rooted javaLoader(thread, loader.javaLoader());
  const Rooted javaName(thread, name.empty() ? nullptr : newString(thread, name));
  const Rooted original(thread,
                        newArray(thread, BasicType::kByte, static_cast<int32_t>(bytes.size())));
  std::ranges::copy(bytes, original.array()->elements<uint8_t>().begin());

  Rooted changed(thread);
  for (const bool retransforming : {false, true}) {
    for (const Agent* agent = firstAgent; agent != nullptr; agent = agent->next) {
      if (!agent->hasTransformers[retransforming ? 1 : 0]) continue;
      const Handle current = changed ? changed : original;
      auto* result =
          names::transform.call<Object*>(thread, agent->instrumentation, namedModule, javaLoader,
                                         javaName, nullptr, domain, current, retransforming);
      if (result != nullptr) changed.set(result);
    }
  }
  // The new code may call the agent's own classes.
  if (changed && namedModule) names::transformedByAgent.call(thread, namedModule);
  return changed.get();
}

// The natives of InstrumentationImpl. Each instance method is passed the Agent's address first.

void startLauncherAgent(Thread& thread, Handle jarPath) {
  startAgent(thread, jarPath, "Launcher-Agent-Class", names::callAgentmain,
             Rooted(thread, newString(thread, "")));
}

template <size_t kKind>
void setHasTransformers(Thread& /*thread*/, Handle /*self*/, int64_t agent, bool has) {
  agentAt(agent).hasTransformers[kKind] = has;
}

bool asksToRetransform(Thread& /*thread*/, Handle /*self*/, int64_t agent) {
  return agentAt(agent).asksToRetransform;
}

bool isModifiable(Thread& /*thread*/) { return false; }

void refuseToRedefine(Thread& thread) {
  raise(thread, names::unmodifiableClassException,
        "Breve does not support redefining loaded classes");
}

Array* allLoadedClasses(Thread& thread) {
  RootedList mirrors(thread);
  forEachClass([&](const Class& type) { mirrors.add(type.mirror); });
  return newArrayOf(thread, library::mirror, mirrors.handles());
}

Array* initiatedClasses(Thread& thread, Handle /*self*/, int64_t /*agent*/, Handle javaLoader) {
  RootedList mirrors(thread);
  const Loader& loader = Loader::of(javaLoader.get());
  {
    const std::lock_guard lock(registry().mutex);
    for (const auto& [name, element] : loader.tables().initiated) {
      for (const Class* type = element; type != nullptr; type = type->arrayClass.acquire()) {
        mirrors.add(type->mirror);
      }
    }
  }
  return newArrayOf(thread, library::mirror, mirrors.handles());
}

int64_t objectSize(Thread& /*thread*/, Handle /*self*/, int64_t /*agent*/, Handle object) {
  return static_cast<int64_t>(sizeOf(object.get()));
}

void appendToSearch(Thread& thread, Handle /*self*/, int64_t /*agent*/, Handle path, bool isBoot) {
  if (isBoot) {
    bootClasses().append(toPlatformText(thread, path));
  } else {
    appendToClassPath(thread, path);
  }
}

const Builtins instrumentationBuiltins{
    "sun/instrument/InstrumentationImpl",
    {builtin<startLauncherAgent>("loadAgent0"),
     builtin<setHasTransformers<0>>("setHasTransformers"),
     builtin<setHasTransformers<1>>("setHasRetransformableTransformers"),
     builtin<asksToRetransform>("isRetransformClassesSupported0"),
     builtin<isModifiable>("isModifiableClass0"), builtin<refuseToRedefine>("retransformClasses0"),
     builtin<refuseToRedefine>("redefineClasses0"),
     builtin<allLoadedClasses>("getAllLoadedClasses0"),
     builtin<initiatedClasses>("getInitiatedClasses0"), builtin<objectSize>("getObjectSize0"),
     builtin<appendToSearch>("appendToClassLoaderSearch0")}};

}  // namespace

void startAgents(Thread& thread) {
  const Options& options = configuration().options;
  for (const AgentRequest& request : options.agents) {
    runOrHalt(thread, request.jar, [&] {
      appendToClassPath(thread, Rooted(thread, newPlatformString(thread, request.jar)));
      startRequested(thread, request);
    });
  }
  if (options.startsManagementAgent) {
    runOrHalt(thread, "for JMX", [&] { library::management::startJmxAgent.call(thread); });
  }
}

std::optional<std::vector<uint8_t>> runTransformers(Thread& thread, Loader& loader,
                                                    std::string_view name, Bytes bytes,
                                                    Handle protectionDomain) {
  if (firstAgent == nullptr || isTransforming) return std::nullopt;
  isTransforming = true;
  Object* result =
      guarded(thread, [&] { return transformed(thread, loader, name, bytes, protectionDomain); });
  isTransforming = false;
  if (thread.pendingException != nullptr) throw PendingException{};
  if (result == nullptr) return std::nullopt;
  const std::span changed = result->asArray()->elements<uint8_t>();
  return std::vector(changed.begin(), changed.end());
}

}  // namespace breve::runtime
