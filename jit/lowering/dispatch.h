// Calls as machine code. In all of these the arguments are in their places, the receiver first,
// every other register is free, and the result is left in its register.
#pragma once

#include "jit/assembler/machine_state.h"
#include "jit/code/code_builder.h"

namespace breve::jit {

// Calls the method in kMethodRegister.
void emitCallOfSelected(CodeBuilder& code, RootSet roots);
void emitDirectCall(CodeBuilder& code, const Method& target, RootSet roots);

struct TableCall {
  const Method* resolved;
  const Class* requiredInterface;
  bool isFixed;  // the receiver must have the interface, but does not select the method
};
void emitTableCall(CodeBuilder& code, const TableCall& call, RootSet roots);

// A site with a receiver, which this checks for null. Once the site is linked, the code follows its
// inline cache as it now stands, and receivers that come later go to the dispatch stub.
void emitInstanceCall(CodeBuilder& code, const Method& caller, const CallSite& site, RootSet roots);

// invokeBasic, or a linkTo method whose MemberName is in kMethodRegister.
void emitPrimitiveCall(CodeBuilder& code, MethodKind primitive, RootSet roots);

// The dispatch stub's slow path. Null if the receiver has no target. Not a safepoint.
using TargetSelector = Method* (*)(const ExitFrame* stubFrame, CallSite& site,
                                   Class& receiver) noexcept;

// Selects and enters the target of any linked site: by its inline cache, which it widens, or by
// table. It takes the CallSite and the receiver's class in kCallTemporaries.
const void* generateDispatchStub(TargetSelector select);

}  // namespace breve::jit
