// The natives that ask who is calling: Reflection.getCallerClass, SecurityManager's class context,
// the latest user-defined loader, and AccessController.
#include <optional>
#include <vector>

#include "runtime/binding/builtin.h"
#include "runtime/binding/object_arrays.h"
#include "vm/classes/loader.h"
#include "vm/execution/frames.h"
#include "vm/library/stack_names.h"
#include "vm/library/thread_names.h"
#include "vm/traces/go_betweens.h"

namespace breve::runtime {
namespace {

// The parameters of AccessController.executePrivileged(action, context, caller).
constexpr uint32_t kContextSlot = 1;
constexpr uint32_t kCallerSlot = 2;

Object* getCallerClass(Thread& thread) {
  Object* caller = nullptr;
  size_t depth = 0;
  bool isSensitive = true;
  forEachFrame(thread, [&](const Frame& frame) {
    // This native comes first, and then the method that wants to know its caller.
    if (++depth == 2) isSensitive = frame.method->hints.has(Hint::kCallerSensitive);
    if (depth <= 2 || isGoBetween(*frame.method)) return isSensitive;
    caller = frame.method->holder->mirror;
    return false;
  });
  if (!isSensitive) {
    raise(thread, library::internalError, "CallerSensitive annotation expected at frame 1");
  }
  return caller;
}

Array* getClassContext(Thread& thread, Handle /*self*/) {
  std::vector<Object*> mirrors;  // pinned, and alive while their methods run
  forEachFrame(thread, [&](const Frame& frame) {
    const Method& method = *frame.method;
    if (!method.flags.isNative() && !isGoBetween(method)) mirrors.push_back(method.holder->mirror);
    return true;
  });
  return newArrayFrom(thread, library::mirror, mirrors,
                      [](Thread& /*thread*/, Object* mirror) { return mirror; });
}

Object* latestUserDefinedLoader(Thread& thread) {
  Object* found = nullptr;
  forEachFrame(thread, [&](const Frame& frame) {
    const Class& holder = *frame.method->holder;
    if (holder.loader->isPrivileged() || isGoBetween(*frame.method) ||
        extendsBootClass(holder, library::kConstructorAccessorName)) {
      return true;
    }
    found = holder.loader->javaLoader();
    return false;
  });
  return found;
}

Object* getProtectionDomain(Thread& /*thread*/, Class& type) {
  return library::mirrorProtectionDomain.get(type.mirror);
}

// The stack as far as the newest doPrivileged, whose caller counts as its last frame.
struct ProtectedStack {
  // One for each change of protection domain. They are pinned, and the stack keeps them alive.
  std::vector<Object*> mirrors;
  std::optional<size_t> privilegedDepth;
};

ProtectedStack findProtectedStack(Thread& thread) {
  ProtectedStack stack;
  Object* previousDomain = nullptr;
  const auto add = [&](Object* mirror) {
    Object* domain = mirror == nullptr ? nullptr : library::mirrorProtectionDomain.get(mirror);
    if (domain == nullptr || domain == previousDomain) return;
    previousDomain = domain;
    stack.mirrors.push_back(mirror);
  };
  const Class* controller = library::accessController.ifLoaded();
  size_t depth = 0;
  forEachFrame(thread, [&](const Frame& frame) {
    if (frame.method->holder == controller && frame.method->name() == "executePrivileged") {
      stack.privilegedDepth = depth;
      return false;
    }
    add(frame.method->holder->mirror);
    ++depth;
    return true;
  });
  if (stack.privilegedDepth) add(localReference(thread, *stack.privilegedDepth, kCallerSlot));
  return stack;
}

// Null if there is only privileged system code.
Object* getStackAccessControlContext(Thread& thread) {
  const auto [mirrors, privilegedDepth] = findProtectedStack(thread);
  const Rooted given(
      thread, privilegedDepth ? localReference(thread, *privilegedDepth, kContextSlot) : nullptr);
  if (mirrors.empty() && privilegedDepth && !given) return nullptr;

  const auto domainOf = [](Thread& /*thread*/, Object* mirror) {
    return library::mirrorProtectionDomain.get(mirror);
  };
  const Rooted domains(
      thread,
      mirrors.empty() ? nullptr : newArrayFrom(thread, library::securityDomain, mirrors, domainOf));
  Object* context = library::accessContext.allocate(thread);
  library::accessContextDomains.set(context, domains.get());
  library::accessContextPrivileged.set(context, given.get());
  library::accessContextIsPrivileged.set(context, privilegedDepth.has_value());
  library::accessContextIsAuthorized.set(context, true);
  return context;
}

Object* getInheritedAccessControlContext(Thread& thread) {
  return library::threadInheritedContext.get(thread.currentThread);
}

const Builtins reflectionBuiltins{"jdk/internal/reflect/Reflection",
                                  {builtin<getCallerClass>("getCallerClass")}};

const Builtins managerBuiltins{"java/lang/SecurityManager",
                               {builtin<getClassContext>("getClassContext")}};

const Builtins vmBuiltins{"jdk/internal/misc/VM",
                          {builtin<latestUserDefinedLoader>("latestUserDefinedLoader0")}};

// Passing a local to ensureMaterializedForStackWalk is what keeps it live for localReference.
const Builtins controllerBuiltins{
    "java/security/AccessController",
    {builtin<getProtectionDomain>("getProtectionDomain"),
     builtin<getStackAccessControlContext>("getStackAccessControlContext"),
     builtin<getInheritedAccessControlContext>("getInheritedAccessControlContext"),
     noOperation("ensureMaterializedForStackWalk")}};

}  // namespace
}  // namespace breve::runtime
