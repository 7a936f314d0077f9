// The methods of MethodHandle and VarHandle that take any descriptor.
#pragma once

#include <string_view>

#include "vm/model/member.h"

namespace breve {

// The primitive of the foreign function API. Each of its descriptors gets an ordinary native
// method.
inline constexpr std::string_view kLinkToNative = "linkToNative";

// JVMS 2.9.3, from the names alone.
bool isSignaturePolymorphic(std::string_view className, std::string_view methodName);
// kInvokeBasic or a kLinkTo kind, for those methods of MethodHandle; otherwise kNative.
MethodKind primitiveKindOf(std::string_view methodName);

}  // namespace breve
