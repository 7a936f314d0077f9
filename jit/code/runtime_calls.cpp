#include "jit/code/runtime_calls.h"

namespace breve::jit {
namespace {

constinit RuntimeCalls calls{};

}  // namespace

uint32_t emitRuntimeCall(MacroAssembler& code, const RuntimeCall& call) {
  if (!call.first) return code.callRuntime(call.stub, {}, call.result);
  if (!call.second) return code.callRuntime(call.stub, {*call.first}, call.result);
  return code.callRuntime(call.stub, {*call.first, *call.second}, call.result);
}

const RuntimeCalls& runtimeCalls() { return calls; }

void setRuntimeCalls(const RuntimeCalls& generated) { calls = generated; }

}  // namespace breve::jit
