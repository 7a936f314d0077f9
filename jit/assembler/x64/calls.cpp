// Frames and calls on x86-64.
#include <ucontext.h>

#include <array>

#include "jit/assembler/machine_state.h"
#include "jit/assembler/x64/emitter.h"
#include "jit/assembler/x64/instruction_length.h"

namespace breve::jit {

void MacroAssembler::enterFrame(uint32_t size) {
  assert(size % 16 == 0);
  emitter_.push(x86::rbp);
  emitter_.mov(x86::rbp, x86::rsp);
  if (size != 0) emitter_.sub(x86::rsp, size);
}

void MacroAssembler::resumeFrame(uint32_t size) {
  loadAddress(kStackPointer, {kFramePointer, -static_cast<int32_t>(size)});
}

void MacroAssembler::extendFrame(Register bytes) { emitter_.sub(x86::rsp, gp(bytes)); }

void MacroAssembler::leaveFrame() { emitter_.leave(); }

void MacroAssembler::leaveFrameAndReturn() {
  leaveFrame();
  emitter_.ret();
}

void MacroAssembler::call(Address placeOfTarget) {
  emitter_.call(memory(placeOfTarget, Kind::kLong));
}

void MacroAssembler::call(Register target) { emitter_.call(gp(target)); }

void MacroAssembler::call(const void* nearCode) {
  static constexpr std::array<uint8_t, 5> kRelativeCall = {0xe8};
  emitter_.embed(kRelativeCall.data(), kRelativeCall.size());
  emitter_.buffer.setDistance(FieldForm::kDistance32, offset() - 4, nearCode);
}

MachineState machineStateOf(const void* context) {
  const auto& registers = static_cast<const ucontext_t*>(context)->uc_mcontext.gregs;
  return {reinterpret_cast<const std::byte*>(registers[REG_RIP]),
          reinterpret_cast<ExitFrame*>(registers[REG_RBP]),
          static_cast<uintptr_t>(registers[REG_RSP])};
}

// The word that is pushed lies in the red zone, which the signal's own frame leaves alone.
void simulateCall(void* context, const void* stub, const std::byte* returnAddress) {
  auto& registers = static_cast<ucontext_t*>(context)->uc_mcontext.gregs;
  registers[REG_RSP] -= sizeof(returnAddress);
  *reinterpret_cast<const std::byte**>(registers[REG_RSP]) = returnAddress;
  registers[REG_RIP] = reinterpret_cast<greg_t>(stub);
}

bool skipInstruction(void* context) {
  const size_t length = lengthOfMemoryAccess(machineStateOf(context).instruction);
  static_cast<ucontext_t*>(context)->uc_mcontext.gregs[REG_RIP] += static_cast<greg_t>(length);
  return length != 0;
}

}  // namespace breve::jit
