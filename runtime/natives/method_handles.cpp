// The natives of java.lang.invoke.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "runtime/binding/builtin.h"
#include "runtime/reflection/reflected.h"
#include "vm/classes/signature_polymorphism.h"
#include "vm/execution/engine.h"
#include "vm/execution/fixed_fields.h"
#include "vm/invoke/linkage.h"
#include "vm/invoke/member_name.h"
#include "vm/library/invoke_names.h"
#include "vm/library/reflection_names.h"
#include "vm/objects/boxes.h"
#include "vm/objects/strings.h"

namespace breve::runtime {
namespace {

void initFromReflected(Thread& /*thread*/, Handle memberName, Handle reflected) {
  if (library::reflectedField.type.isInstance(reflected.get())) {
    describeField(memberName, fieldOfReflected(reflected.get()), /*isSetter=*/false);
    return;
  }
  Method& method = methodOfReflected(reflected.get());
  // The library finds such a MemberName still empty, and makes an invoker.
  if (isSignaturePolymorphic(method.holder->name, method.name())) return;
  describeMethod(memberName, method);
}

Object* resolve(Thread& thread, Handle memberName, Handle caller, int32_t lookupMode,
                bool isSpeculative) {
  // The public lookup borrows Object as its class, which must not constrain the boot loader.
  // The library checks that what it finds is public.
  constexpr int32_t kUnconditional = 0x20;
  const bool isChecked = caller && (lookupMode & kUnconditional) == 0;
  Class* accessor = isChecked ? &classOfMirror(caller.get()) : nullptr;
  return resolveMemberName(thread, memberName, accessor, isSpeculative) ? memberName.get()
                                                                        : nullptr;
}

template <bool kIsStatic>
Field& resolvedField(Thread& thread, Handle memberName) {
  Member* member = memberOf(memberName.get());
  if (member == nullptr || !flagsOf(memberName).isField() ||
      member->flags.isStatic() != kIsStatic) {
    raise(thread, library::internalError,
          kIsStatic ? "static field required" : "non-static field required");
  }
  return static_cast<Field&>(*member);
}

template <bool kIsStatic>
int64_t fieldOffset(Thread& thread, Handle memberName) {
  Field& field = resolvedField<kIsStatic>(thread, memberName);
  if (flagsOf(memberName).referenceKind() == ReferenceKind::kPutField) expectWrites(thread, field);
  return field.offset;
}

Object* staticFieldBase(Thread& thread, Handle memberName) {
  return resolvedField<true>(thread, memberName).holder->mirror;
}

// For the library's assertions: a field's offset and class, or a method's slot, which is negative
// unless the call is dispatched, and its MemberName.
Object* getMemberVmInfo(Thread& thread, Handle memberName) {
  const Member* member = memberOf(memberName.get());
  if (member == nullptr) return nullptr;
  const MemberNameFlags flags = flagsOf(memberName);
  int64_t index = Method::kNoSlot;
  if (flags.isField()) {
    index = static_cast<const Field*>(member)->offset;
  } else if (flags.referenceKind() == ReferenceKind::kInvokeVirtual ||
             flags.referenceKind() == ReferenceKind::kInvokeInterface) {
    index = std::max(static_cast<const Method*>(member)->slot, 0);
  }
  const Rooted boxed(thread, box(thread, BasicType::kLong, Slot::of(index)));
  Array* info = library::object.newArray(thread, 2);
  info->put(0, boxed.get());
  info->put(1, flags.isField() ? member->holder->mirror.get() : memberName.get());
  return info;
}

// Lets the library assert that its constants agree with ours.
int32_t getNamedConstant(Thread& thread, int32_t which, Handle nameBox) {
  static constexpr auto kConstants = std::to_array<std::pair<std::string_view, uint32_t>>({
      {"MN_IS_METHOD", MemberNameFlags::kIsMethod},
      {"MN_IS_CONSTRUCTOR", MemberNameFlags::kIsConstructor},
      {"MN_IS_FIELD", MemberNameFlags::kIsField},
      {"MN_CALLER_SENSITIVE", MemberNameFlags::kCallerSensitive},
      {"MN_TRUSTED_FINAL", MemberNameFlags::kTrustedFinal},
      {"MN_REFERENCE_KIND_SHIFT", MemberNameFlags::kReferenceKindShift},
      {"MN_REFERENCE_KIND_MASK", MemberNameFlags::kReferenceKindMask},
  });
  if (static_cast<size_t>(which) >= kConstants.size()) return 0;
  Object* name = newString(thread, kConstants[which].first);
  nameBox.array()->put(0, name);
  return static_cast<int32_t>(kConstants[which].second);
}

template <std::memory_order kOrder>
void setCallSiteTarget(Thread& thread, Handle site, Handle target) {
  const auto store = [&] {
    storeAt<Object*>(site->addressOf(library::callSiteTarget.offset()), target.get(), kOrder);
  };
  if (engine == nullptr) {
    store();
  } else {
    engine->changeCallSite(thread, site, store);
  }
}

// getMembers and copyOutBootstrapArguments are left unbound: the library has no use of the first,
// and needs the second only if a VM withholds bootstrap arguments.
const Builtins nativesBuiltins{
    "java/lang/invoke/MethodHandleNatives",
    {
        noOperation("registerNatives"),
        builtin<initFromReflected>("init"),
        builtin<expandMemberName>("expand"),
        builtin<resolve>("resolve"),
        builtin<fieldOffset<false>>("objectFieldOffset"),
        builtin<fieldOffset<true>>("staticFieldOffset"),
        builtin<staticFieldBase>("staticFieldBase"),
        builtin<getMemberVmInfo>("getMemberVMInfo"),
        builtin<getNamedConstant>("getNamedCon"),
        builtin<setCallSiteTarget<std::memory_order_release>>("setCallSiteTargetNormal"),
        builtin<setCallSiteTarget<std::memory_order_seq_cst>>("setCallSiteTargetVolatile"),
        // What depends on a call site is found by its identity hash.
        noOperation("clearCallSiteContext"),
    }};

// Bytecode never reaches the declaration of a signature-polymorphic method. Reflection and JNI do.
Builtin notReflective(std::string_view name) {
  return {name, {}, [](Thread& thread, Method& method, Slot* /*arguments*/) -> Slot {
            const std::string_view holder = method.holder->name;
            raise(thread, library::unsupportedOperationException,
                  fmt::format("{}.{} cannot be invoked reflectively",
                              holder.substr(holder.rfind('/') + 1), method.name()));
          }};
}

const Builtins methodHandleBuiltins{"java/lang/invoke/MethodHandle",
                                    {notReflective("invoke"), notReflective("invokeExact")}};

template <size_t... kMode>
Builtins registerAccessModes(std::index_sequence<kMode...> /*modes*/) {
  return {"java/lang/invoke/VarHandle", {notReflective(library::kVarHandleAccessModes[kMode])...}};
}

const Builtins varHandleBuiltins =
    registerAccessModes(std::make_index_sequence<library::kVarHandleAccessModes.size()>());

// There is no archive of lambda classes, so none is added or found.
const Builtins archiveBuiltins{"java/lang/invoke/LambdaProxyClassArchive",
                               {noOperation("addToArchive"), noOperation("findFromArchive")}};

}  // namespace
}  // namespace breve::runtime
