#include "jit/code/routine_tracing.h"

#include <vector>

#include "jit/assembler/macro_assembler.h"
#include "jit/code/code_cache.h"
#include "vm/model/thread_state.h"

namespace breve::jit {
namespace {

constexpr uint32_t kFrameSize = 16;
constexpr Address kRoutineInFrame{kFramePointer, -static_cast<int32_t>(sizeof(void*))};
constexpr Address kRoutineFrame{kThreadRegister, offsetof(ThreadState, routineFrame)};

constinit std::vector<const void*> stubs;  // by the routine's number

// The arguments and the result pass through in their registers.
const void* generateStub(const Routine& routine) {
  MacroAssembler assembler;
  assembler.enterFrame(kFrameSize);
  assembler.store(BasicType::kLong, kRoutineInFrame, Operand::pointer(&routine));
  assembler.store(BasicType::kLong, kRoutineFrame, kFramePointer);
  assembler.callLeaf(routine.function(), {}, Register::kNone);
  assembler.store(BasicType::kLong, kRoutineFrame, 0);
  assembler.leaveFrameAndReturn();
  return installStub(assembler, routine.name());
}

}  // namespace

void traceRoutines() {
  std::vector<const void*> generated;
  for (const Routine* routine : allRoutines()) generated.push_back(generateStub(*routine));
  stubs = std::move(generated);
}

const void* entryOf(const Routine& routine) {
  return stubs.empty() ? routine.function() : stubs[routine.number()];
}

const Routine& routineCalledFrom(const ExitFrame& routineFrame) {
  return *reinterpret_cast<const Routine* const*>(&routineFrame)[-1];
}

}  // namespace breve::jit
