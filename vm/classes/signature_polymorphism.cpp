#include "vm/classes/signature_polymorphism.h"

#include <algorithm>

#include "vm/library/invoke_names.h"

namespace breve {

MethodKind primitiveKindOf(std::string_view methodName) {
  if (methodName == "invokeBasic") return MethodKind::kInvokeBasic;
  if (methodName == "linkToStatic") return MethodKind::kLinkToStatic;
  if (methodName == "linkToSpecial") return MethodKind::kLinkToSpecial;
  if (methodName == "linkToVirtual") return MethodKind::kLinkToVirtual;
  if (methodName == "linkToInterface") return MethodKind::kLinkToInterface;
  return MethodKind::kNative;
}

bool isSignaturePolymorphic(std::string_view className, std::string_view methodName) {
  if (className == library::methodHandle.name()) {
    return methodName == "invoke" || methodName == "invokeExact" || methodName == kLinkToNative ||
           primitiveKindOf(methodName) != MethodKind::kNative;
  }
  return className == library::varHandle.name() &&
         std::ranges::count(library::kVarHandleAccessModes, methodName) != 0;
}

}  // namespace breve
