#include "runtime/jvmti/transformation.h"

#include <filesystem>

#include "runtime/boot_path/boot_classes.h"
#include "runtime/jni/agent_natives.h"
#include "runtime/jni/platform_strings.h"
#include "runtime/jvmti/function_table.h"
#include "runtime/jvmti/life_cycle.h"
#include "runtime/jvmti/posting.h"
#include "runtime/jvmti/watches.h"
#include "runtime/process/properties.h"
#include "vm/classes/modules.h"
#include "vm/classes/resolution.h"
#include "vm/classfile/descriptor.h"
#include "vm/classfile/spelling.h"
#include "vm/debugging/redefinition.h"
#include "vm/library/agent_names.h"
#include "vm/library/core_names.h"
#include "vm/library/jni_names.h"
#include "vm/model/thread_events.h"

namespace breve::runtime::jvmti {
namespace {

namespace names = library::agents;

// One class file on its way through the agents.
class Transformation {
 public:
  // `redefined` is null for a class that is being loaded.
  Transformation(Thread& thread, Loader& loader, std::string_view name, Handle domain,
                 const Class* redefined)
      : thread_(thread), loader_(loader), name_(name), domain_(domain), redefined_(redefined) {}

  // Those that can retransform come last, and only they see a retransformation.
  std::optional<TransformedClass> run(Bytes bytes, bool retransforms) {
    TransformedClass result{{bytes.begin(), bytes.end()}, {}};
    bool isChanged = !retransforms && offer(result.bytes, false);
    std::vector<uint8_t> before = result.bytes;
    if (offer(result.bytes, true)) {
      isChanged = true;
      result.untransformed = std::move(before);
    }
    if (!isChanged) return std::nullopt;
    // The new code may call the agent's own classes.
    const Module& module = moduleOfPackage(loader_, packageOf(name_));
    if (module.isNamed() && phase == JVMTI_PHASE_LIVE && !std::exchange(isAddingReads, true)) {
      guarded(thread_, [&] { names::transformedByAgent.call(thread_, module.javaModule); });
      isAddingReads = false;
      if (thread_.pendingException != nullptr) throw PendingException{};
    }
    return result;
  }

 private:
  bool offer(std::vector<uint8_t>& bytes, bool toRetransformers) const {
    bool isChanged = false;
    post(thread_, JVMTI_EVENT_CLASS_FILE_LOAD_HOOK, [&](const Posting& to) {
      const Env& env = to.env();
      const bool isEarly = !hasStartedFor(env);
      if (env.can(Can::kRetransform) != toRetransformers || phase == JVMTI_PHASE_DEAD ||
          (isEarly && !(env.can(Can::kHookEarlyClasses) && env.can(Can::kHookAllClasses))))
        return;
      jint size = 0;
      unsigned char* changed = nullptr;
      to.call(to.callbacks().ClassFileLoadHook,
              phase == JVMTI_PHASE_PRIMORDIAL ? nullptr : to.jni(),
              redefined_ == nullptr ? nullptr : to.local(*redefined_),
              to.local(loader_.javaLoader()), name_.empty() ? nullptr : name_.c_str(),
              to.local(domain_), static_cast<jint>(bytes.size()), bytes.data(), &size, &changed);
      if (changed == nullptr) return;
      bytes.assign(changed, changed + std::max(size, 0));
      std::free(changed);  // NOLINT(cppcoreguidelines-no-malloc): it is from Allocate
      isChanged = true;
    });
    return isChanged;
  }

  // That loads classes of java.base itself.
  static inline constinit thread_local bool isAddingReads = false;

  Thread& thread_;
  Loader& loader_;
  std::string name_;
  Handle domain_;
  const Class* redefined_;
};

jvmtiError errorFor(RefusedVersion::Reason reason) {
  using enum RefusedVersion::Reason;
  switch (reason) {
    case kMalformed: return JVMTI_ERROR_INVALID_CLASS_FORMAT;
    case kUnsupportedVersion: return JVMTI_ERROR_UNSUPPORTED_VERSION;
    case kOtherName: return JVMTI_ERROR_NAMES_DONT_MATCH;
    case kUnverifiable: return JVMTI_ERROR_FAILS_VERIFICATION;
    case kOtherSupertypes: return JVMTI_ERROR_UNSUPPORTED_REDEFINITION_HIERARCHY_CHANGED;
    case kOtherModifiers: return JVMTI_ERROR_UNSUPPORTED_REDEFINITION_CLASS_MODIFIERS_CHANGED;
    case kOtherFields: return JVMTI_ERROR_UNSUPPORTED_REDEFINITION_SCHEMA_CHANGED;
    case kOtherRelations: return JVMTI_ERROR_UNSUPPORTED_REDEFINITION_CLASS_ATTRIBUTE_CHANGED;
    case kAddsMethod: return JVMTI_ERROR_UNSUPPORTED_REDEFINITION_METHOD_ADDED;
    case kRemovesMethod: return JVMTI_ERROR_UNSUPPORTED_REDEFINITION_METHOD_DELETED;
    case kOtherMethodModifiers:
      return JVMTI_ERROR_UNSUPPORTED_REDEFINITION_METHOD_MODIFIERS_CHANGED;
  }
}

struct Replacement {
  Class* type;
  TransformedClass file;
};

Replacement transformed(Call& call, Class& type, Bytes given, bool retransforms) {
  std::vector<uint8_t> bytes(given.begin(), given.end());
  const Rooted domain(call.thread, library::mirrorProtectionDomain.get(type.mirror.get()));
  std::optional<TransformedClass> changed =
      Transformation(call.thread, *type.loader, type.name, domain, &type).run(bytes, retransforms);
  return {&type, changed ? *std::move(changed) : TransformedClass{std::move(bytes), {}}};
}

void install(Call& call, const std::vector<Replacement>& replacements) {
  std::vector<NewVersion> versions;
  versions.reserve(replacements.size());
  for (const Replacement& each : replacements)
    versions.push_back({each.type, each.file.bytes, each.file.untransformed});
  try {
    // Libraries find out what a VM refuses by trying, so only a debugger may do more than on
    // HotSpot.
    redefineClasses(
        call.thread, versions,
        call.env.can(Can::kSetBreakpoints) ? MethodChanges::kAny : MethodChanges::kCodeOnly);
  } catch (const RefusedVersion& refused) {
    throw Failure{errorFor(refused.reason)};
  }
  for (const Replacement& each : replacements) clearBreakpointsIn(call.thread, *each.type);
}

Class& modifiableClass(jclass reference) {
  Class& type = classOf(reference);
  require(isModifiable(type), JVMTI_ERROR_UNMODIFIABLE_CLASS);
  return type;
}

void redefine(Call& call, jint count, const jvmtiClassDefinition& first) {
  require(count >= 0, JVMTI_ERROR_ILLEGAL_ARGUMENT);
  std::vector<Replacement> replacements;
  for (const jvmtiClassDefinition& given : std::span(&first, count)) {
    require(given.class_bytes != nullptr, JVMTI_ERROR_NULL_POINTER);
    require(given.class_byte_count >= 0, JVMTI_ERROR_INVALID_CLASS_FORMAT);
    replacements.push_back(
        transformed(call, modifiableClass(given.klass),
                    {given.class_bytes, static_cast<size_t>(given.class_byte_count)}, false));
  }
  install(call, replacements);
  for (const Replacement& each : replacements) announce(call.thread, ClassReplaced{each.type});
}

void retransform(Call& call, jint count, const jclass& first) {
  require(count >= 0, JVMTI_ERROR_ILLEGAL_ARGUMENT);
  std::vector<Replacement> replacements;
  for (jclass given : std::span(&first, count)) {
    Class& type = modifiableClass(given);
    replacements.push_back(transformed(call, type, untransformedBytes(type), true));
  }
  install(call, replacements);
}

void requireJarIfLive(std::string_view path) {
  std::error_code error;
  require(phase == JVMTI_PHASE_ONLOAD || std::filesystem::is_regular_file(path, error),
          JVMTI_ERROR_ILLEGAL_ARGUMENT);
}

void appendToBootPath(Env& /*env*/, std::string_view path) {
  requireJarIfLive(path);
  bootClasses().append(std::string(path));
}

void appendToClassPath(Env& /*env*/, std::string_view path) {
  requireJarIfLive(path);
  if (phase == JVMTI_PHASE_ONLOAD) {
    const std::string former = systemProperties()["java.class.path"];
    setPropertyForAgent("java.class.path",
                        former + (former.empty() ? "" : ":") + std::string(path));
    return;
  }
  inVm([&](Thread& thread) {
    const Rooted loader(thread, library::systemClassLoader.getStatic());
    Method* append =
        lookUpMethod(*loader->type, names::kAppendToClassPath, "(Ljava/lang/String;)V");
    require(append != nullptr && !append->flags.isStatic(), JVMTI_ERROR_CLASS_LOADER_UNSUPPORTED);
    call(thread, *append, loader, Rooted(thread, newPlatformString(thread, std::string(path))));
  });
}

void setNativePrefixes(Env& env, jint count, char** prefixes) {
  require(count >= 0, JVMTI_ERROR_ILLEGAL_ARGUMENT);
  require(
      count == 0 || (prefixes != nullptr && std::count(prefixes, prefixes + count, nullptr) == 0),
      JVMTI_ERROR_NULL_POINTER);
  setNativeMethodPrefixes(&env, {prefixes, prefixes + count});
}

void setNativePrefix(Env& env, const char* prefix) {
  setNativePrefixes(env, prefix == nullptr ? 0 : 1, const_cast<char**>(&prefix));
}

}  // namespace

std::optional<TransformedClass> transformClass(Thread& thread, Loader& loader,
                                               std::string_view name, Bytes bytes,
                                               Handle protectionDomain) {
  if (!isActive(JVMTI_EVENT_CLASS_FILE_LOAD_HOOK)) return std::nullopt;
  const Pinned pinned(thread);
  return Transformation(thread, loader, name, protectionDomain, nullptr).run(bytes, false);
}

void addTransformationFunctions(FunctionTable& table) {
  expose<redefine, kLive, Can::kRedefine>(table.RedefineClasses);
  expose<retransform, kLive, Can::kRetransform>(table.RetransformClasses);
  expose<appendToBootPath, kOnLoadOrLive>(table.AddToBootstrapClassLoaderSearch);
  expose<appendToClassPath, kOnLoadOrLive>(table.AddToSystemClassLoaderSearch);
  expose<setNativePrefix, kAnyPhase, Can::kPrefixNatives>(table.SetNativeMethodPrefix);
  expose<setNativePrefixes, kAnyPhase, Can::kPrefixNatives>(table.SetNativeMethodPrefixes);
}

}  // namespace breve::runtime::jvmti
