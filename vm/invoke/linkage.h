// The VM's half of java.lang.invoke. The library spins the adapters; these functions ask it to.
#pragma once

#include <string_view>

#include "vm/classes/resolution.h"

namespace breve {

// Runs the bootstrap method of one invokedynamic instruction. The caller remembers the outcome.
CallTarget linkDynamicCall(Thread& thread, Class& caller, PoolIndex index);

// What the primitives call, neither being a safepoint: handle.form.vmentry.vmtarget for
// invokeBasic, and memberName.vmtarget for the linkTo methods. `vmtarget` is an injected int field
// that holds a Method's near address. linkToVirtual and linkToInterface go on to selectMethod.
Method& targetOfHandle(Object* methodHandle);
Method& targetOfMember(Object* memberName);

struct InvokeOffsets {
  uint32_t handleForm;
  uint32_t formEntry;
  uint32_t memberTarget;
};
// For compiled code. Valid once MethodHandle, LambdaForm and MemberName are loaded, as at boot.
InvokeOffsets invokeOffsets();

}  // namespace breve
