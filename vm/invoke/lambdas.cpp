// Resolves what LambdaMetafactory would be given, in the order of JVMS 5.4.3.6.
#include <algorithm>
#include <array>
#include <string>

#include "vm/classes/access.h"
#include "vm/classes/kept_objects.h"
#include "vm/classes/linking.h"
#include "vm/classes/loader.h"
#include "vm/classes/signature_polymorphism.h"
#include "vm/heap/heap.h"
#include "vm/invoke/lambda_class.h"
#include "vm/invoke/linkage.h"
#include "vm/invoke/member_name.h"
#include "vm/invoke/shortcuts.h"
#include "vm/library/bootstrap_names.h"

namespace breve {
namespace {

using enum ConstantTag;

// Leaves room in a constant of 65,535 bytes for what is added to a name or descriptor.
constexpr size_t kLongestText = 60'000;

// With flags, only a serializable lambda with neither marker interfaces nor bridges is usual.
bool hasUsualArguments(const DynamicSite& site, bool hasFlags) {
  constexpr std::array kTags{kMethodType, kMethodHandle, kMethodType, kInteger, kInteger};
  constexpr uint32_t kSerializableWithBridges = 1 | 4;  // FLAG_SERIALIZABLE and FLAG_BRIDGES
  const ClassFile& file = *site.caller.file;
  const auto tagOf = [&](PoolIndex index) { return file.tag(index); };
  if (!std::ranges::equal(site.arguments, std::span(kTags).first(hasFlags ? 5 : 3), {}, tagOf)) {
    return false;
  }
  return parameterSlots(file.text(site.arguments[0])) <= kMostShortcutSlots &&
         (!hasFlags || (file.bits32(site.arguments[3]) == kSerializableWithBridges &&
                        file.bits32(site.arguments[4]) == 0));
}

// The instruction with which a nestmate of the caller has the same effect as the handle.
std::optional<Opcode> instructionFor(ReferenceKind kind, const Class& caller, const Class& holder,
                                     const Member& method) {
  if (method.hints.has(Hint::kCallerSensitive) ||
      (method.flags.isProtected() && !inSamePackage(caller, *method.holder))) {
    return std::nullopt;
  }
  switch (kind) {
    case ReferenceKind::kInvokeStatic: return Opcode::kInvokestatic;
    case ReferenceKind::kNewInvokeSpecial: return Opcode::kNew;
    case ReferenceKind::kInvokeSpecial:
      if (&holder != &caller || method.holder != &caller || !method.flags.isPrivate()) {
        return std::nullopt;
      }
      [[fallthrough]];
    default: return holder.isInterface() ? Opcode::kInvokeinterface : Opcode::kInvokevirtual;
  }
}

// False if it is unusual.
bool resolveImplementation(Thread& thread, Class& caller, PoolIndex handle, Lambda& lambda) {
  const ClassFile& file = *caller.file;
  const auto [kind, reference] = file.methodHandle(handle);
  if (kind <= ReferenceKind::kPutStatic) return false;
  Class& holder = resolveClass(thread, caller, file.memberClass(reference));
  lambda.holder = &holder;
  lambda.member = file.nameAndType(reference);
  if (holder.isArray() || holder.isInterface() != (file.tag(reference) == kInterfaceMethod) ||
      isSignaturePolymorphic(holder.name, lambda.member.name)) {
    return false;
  }
  lambda.implementation = resolveMethodType(thread, caller.self(), lambda.member.descriptor);
  const Member& method = linkMember(thread, &caller.self(), kind, holder, lambda.member);
  const std::optional<Opcode> opcode = instructionFor(kind, caller.self(), holder, method);
  if (!opcode) return false;
  lambda.opcode = *opcode;
  if (opcode == Opcode::kNew) {
    lambda.implementation.result = &holder;
  } else if (opcode != Opcode::kInvokestatic) {
    lambda.implementation.parameters.insert(lambda.implementation.parameters.begin(), &holder);
  }
  return !lambda.isSerializable || (opcode == Opcode::kInvokestatic && method.holder == &holder);
}

CallTarget bind(Thread& thread, Class& caller, Class& type) {
  const Rooted mirror(thread, type.mirror);
  initialize(thread, type);
  if (!type.fields.empty()) {
    return {.method = &type.methods.back(), .appendix = keepWithClass(thread, caller, mirror)};
  }
  const Rooted instance(thread, newInstance(thread, type));
  return {.method = &library::bootstrap::identity.get(thread),
          .appendix = keepWithClass(thread, caller, instance)};
}

}  // namespace

std::optional<CallTarget> linkLambda(Thread& thread, const DynamicSite& site, bool hasFlags) {
  Class& caller = site.caller;
  // No other class can name a hidden one.
  if (caller.isHidden || !hasUsualArguments(site, hasFlags) ||
      site.wanted.name.find_first_of(".;[/<>") != std::string_view::npos ||
      caller.name.size() + site.wanted.descriptor.size() > kLongestText) {
    return std::nullopt;
  }
  Lambda lambda{
      .caller = caller.self(),
      .methodName = site.wanted.name,
      .factory = resolveMethodType(thread, caller.self(), site.wanted.descriptor),
      .declared = resolveMethodType(thread, caller.self(), caller.file->text(site.arguments[0])),
      .isSerializable = hasFlags};
  if (!resolveImplementation(thread, caller, site.arguments[1], lambda)) return std::nullopt;
  lambda.dynamic = resolveMethodType(thread, caller.self(), caller.file->text(site.arguments[2]));
  // The library gives such a class methods that refuse serialization.
  if (!hasFlags && lambda.factory.result->isSubtypeOf(*library::serializable.ifLoaded())) {
    return std::nullopt;
  }

  // The file leaves the number out, so that its bytes are the same in every run.
  const std::string name = std::string(caller.name) + "$$Lambda";
  const std::optional<std::vector<uint8_t>> bytes = writeLambdaClass(lambda, name);
  if (!bytes) return std::nullopt;
  const Rooted domain(thread, library::mirrorProtectionDomain.get(caller.self().mirror.get()));
  return bind(thread, caller,
              defineClass(thread, *caller.loader,
                          {.name = name + library::bootstrap::lambdaNumber(),
                           .bytes = *bytes,
                           .source = caller.externalName(),
                           .protectionDomain = domain,
                           .lookupClass = &caller.self(),
                           .hidden = true,
                           .nestmate = true,
                           .strong = !caller.isLaterVersion()}));
}

}  // namespace breve
