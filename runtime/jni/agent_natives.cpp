#include "runtime/jni/agent_natives.h"

#include <dlfcn.h>

#include <algorithm>
#include <mutex>
#include <ranges>

#include "vm/base/mutex.h"

namespace breve::runtime {
namespace {

struct Prefix {
  const void* agent;
  std::string text;
};

constinit Mutex<LockRank::kAgentNatives> mutex;
constinit std::vector<void*> libraries;
constinit std::vector<Prefix> allPrefixes;  // in the order in which they are applied

}  // namespace

void addAgentLibrary(void* library) {
  const std::scoped_lock lock(mutex);
  if (std::ranges::count(libraries, library) == 0) libraries.push_back(library);
}

std::vector<void*> agentLibraries() {
  const std::scoped_lock lock(mutex);
  return libraries;
}

void* findInAgentLibraries(const char* symbol) {
  for (void* library : agentLibraries()) {
    if (void* code = dlsym(library, symbol)) return code;
  }
  return nullptr;
}

void setNativeMethodPrefixes(const void* agent, std::vector<std::string> prefixes) {
  const std::scoped_lock lock(mutex);
  std::erase_if(allPrefixes, [&](const Prefix& prefix) { return prefix.agent == agent; });
  for (std::string& text : prefixes) allPrefixes.push_back({agent, std::move(text)});
}

const Method* wrapperOf(const Method& method) {
  const std::scoped_lock lock(mutex);
  std::string_view name = method.name();
  for (const Prefix& prefix : std::views::reverse(allPrefixes)) {
    if (name.starts_with(prefix.text)) name.remove_prefix(prefix.text.size());
  }
  const Method* wrapper =
      name == method.name() ? nullptr : method.holder->findMethod(name, method.descriptor());
  return wrapper != nullptr && !wrapper->flags.isNative() ? wrapper : &method;
}

Method* wrappedBy(const Method& wrapper) {
  const std::scoped_lock lock(mutex);
  std::string name(wrapper.name());
  for (const Prefix& prefix : allPrefixes) {
    Method* next = wrapper.holder->findMethod(prefix.text + name, wrapper.descriptor());
    if (next != nullptr && next->flags.isNative()) return next;
    if (next != nullptr) name.insert(0, prefix.text);
  }
  return nullptr;
}

}  // namespace breve::runtime
