#include "vm/invoke/primitives.h"

#include <string>
#include <unordered_map>

#include "vm/base/arena.h"
#include "vm/base/mutex.h"
#include "vm/base/no_safepoint.h"
#include "vm/classes/signature_polymorphism.h"
#include "vm/invoke/linkage.h"
#include "vm/invoke/member_name.h"
#include "vm/library/invoke_names.h"

namespace breve {
namespace {

std::string_view erasedType(std::string_view type) {
  switch (kindOf(type)) {
    case Kind::kReference: return "Ljava/lang/Object;";
    case Kind::kInt: return "I";
    default: return type;
  }
}

// The name and then the erased descriptor.
std::string signatureOf(const NameAndType& method) {
  std::string signature(method.name);
  signature += '(';
  const std::string_view result = forEachParameter(
      method.descriptor, [&](std::string_view type) { signature += erasedType(type); });
  signature += ')';
  signature += erasedType(result);
  return signature;
}

// `signature` lies in the holder's arena.
Method* makePrimitive(Class& holder, MethodKind kind, std::string_view signature) {
  const std::string_view name = signature.substr(0, signature.find('('));

  auto* method = holder.arena->make<Method>();
  method->identify(holder, name, signature.substr(name.size()));
  method->flags.bits = AccessFlags::kNative | AccessFlags::kFinal | AccessFlags::kSynthetic;
  if (kind != MethodKind::kInvokeBasic) method->flags.bits |= AccessFlags::kStatic;
  method->hints.add(Hint::kHidden);
  method->kind = kind;
  method->readDescriptor();
  return method;
}

struct PrimitiveTable {
  Mutex<LockRank::kHandlePrimitives> mutex;
  std::unordered_map<std::string_view, Method*> bySignature;
};

}  // namespace

Method* findPrimitive(Thread& thread, const NameAndType& method) {
  const MethodKind kind = primitiveKindOf(method.name);
  if (kind == MethodKind::kNative && method.name != kLinkToNative) return nullptr;
  Class& holder = library::methodHandle.load(thread);
  const std::string signature = signatureOf(method);

  static PrimitiveTable table;
  const std::scoped_lock lock(table.mutex);
  const auto known = table.bySignature.find(signature);
  if (known != table.bySignature.end()) return known->second;
  const std::string_view lasting = holder.arena->copy(std::string_view(signature));
  return table.bySignature.emplace(lasting, makePrimitive(holder, kind, lasting)).first->second;
}

Method& targetOfMember(Object* memberName) {
  const NoSafepoint noSafepoint;
  return static_cast<Method&>(*memberOf(memberName));
}

Method& targetOfHandle(Object* methodHandle) {
  const NoSafepoint noSafepoint;
  return targetOfMember(library::formEntry.get(library::handleForm.get(methodHandle)));
}

InvokeOffsets invokeOffsets() {
  return {.handleForm = library::handleForm.offset(),
          .formEntry = library::formEntry.offset(),
          .memberTarget = library::memberNameTarget.offset()};
}

}  // namespace breve
