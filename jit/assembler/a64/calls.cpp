// Frames and calls on AArch64. A direct call reaches all of the code cache.
#include <ucontext.h>

#include "jit/assembler/a64/emitter.h"
#include "jit/assembler/machine_state.h"

namespace breve::jit {
namespace {

constexpr uint32_t kCall = 0x9400'0000;
constexpr Register kLinkRegister{30};
constexpr int32_t kLinkageSize = sizeof(ExitFrame);

}  // namespace

void MacroAssembler::enterFrame(uint32_t size) {
  assert(size % 16 == 0);
  emitter_.stp(gp(kFramePointer), gp(kLinkRegister), a64::ptr_pre(a64::sp, -kLinkageSize));
  move(Kind::kLong, kFramePointer, kStackPointer);
  emitter_.addConstant(Kind::kLong, kStackPointer, kStackPointer, -int64_t{size}, kAddressScratch);
  emitter_.frameSize = size;
}

void MacroAssembler::resumeFrame(uint32_t size) {
  emitter_.addConstant(Kind::kLong, kStackPointer, kFramePointer, -int64_t{size}, kAddressScratch);
  emitter_.frameSize = size;
}

void MacroAssembler::extendFrame(Register bytes) {
  emitter_.sub(a64::sp, a64::sp, gp(bytes));
  emitter_.frameSize.reset();
}

void MacroAssembler::leaveFrame() {
  move(Kind::kLong, kStackPointer, kFramePointer);
  emitter_.ldp(gp(kFramePointer), gp(kLinkRegister), a64::ptr_post(a64::sp, kLinkageSize));
}

void MacroAssembler::leaveFrameAndReturn() {
  leaveFrame();
  emitter_.ret(gp(kLinkRegister));
}

void MacroAssembler::call(Address placeOfTarget) {
  load(BasicType::kLong, kValueScratch, placeOfTarget);
  call(kValueScratch);
}

void MacroAssembler::call(Register target) { emitter_.blr(gp(target)); }

void MacroAssembler::call(const void* nearCode) {
  emitter_.emitWithDistance(kCall, FieldForm::kDistance26, nearCode);
}

MachineState machineStateOf(const void* context) {
  const mcontext_t& machine = static_cast<const ucontext_t*>(context)->uc_mcontext;
  return {reinterpret_cast<const std::byte*>(machine.pc),
          reinterpret_cast<ExitFrame*>(machine.regs[indexOf(kFramePointer)]), machine.sp};
}

// The interrupted code has a frame, so its own return address is saved.
void simulateCall(void* context, const void* stub, const std::byte* returnAddress) {
  mcontext_t& machine = static_cast<ucontext_t*>(context)->uc_mcontext;
  machine.regs[indexOf(kLinkRegister)] = reinterpret_cast<uintptr_t>(returnAddress);
  machine.pc = reinterpret_cast<uintptr_t>(stub);
}

bool skipInstruction(void* context) {
  static_cast<ucontext_t*>(context)->uc_mcontext.pc += sizeof(uint32_t);
  return true;
}

}  // namespace breve::jit
