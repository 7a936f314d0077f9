#include "runtime/report/stack_walk.h"

#include <pthread.h>
#include <ucontext.h>

#include "jit/code/optimized_code.h"
#include "jit/code/routine_tracing.h"
#include "jit/deopt/compiled_frames.h"
#include "vm/execution/interpreter_frame.h"

extern "C" void* __libc_stack_end;  // NOLINT(readability-identifier-naming)

namespace breve::runtime {
namespace {

uintptr_t addressOf(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }

// A thread's pthread structure lies just above its stack, except for the first thread of the
// process.
uintptr_t stackEndAbove(uintptr_t stackPointer) {
  return pthread_self() > stackPointer ? pthread_self() : addressOf(__libc_stack_end);
}

// Where a callee would return to if it had no frame, and its caller's stack pointer in that case.
struct Link {
  const std::byte* returnAddress;
  uintptr_t stackPointer;
};

Link linkOf(const void* context, uintptr_t stackPointer) {
#ifdef __aarch64__
  const auto& registers = static_cast<const ucontext_t*>(context)->uc_mcontext.regs;
  return {reinterpret_cast<const std::byte*>(registers[30]), stackPointer};
#else
  // A prologue may have pushed the frame pointer, and not yet set it.
  const auto framePointer = static_cast<const ucontext_t*>(context)->uc_mcontext.gregs[REG_RBP];
  if (*reinterpret_cast<const greg_t*>(stackPointer) == framePointer) stackPointer += sizeof(void*);
  return {*reinterpret_cast<const std::byte**>(stackPointer), stackPointer + sizeof(void*)};
#endif
}

class Walk {
 public:
  Walk(const ThreadState& thread, const void* context, std::span<SampledFrame> frames)
      : thread_(thread),
        machine_(jit::machineStateOf(context)),
        link_(linkOf(context, machine_.stackPointer)),
        stackEnd_(stackEndAbove(machine_.stackPointer)),
        frames_(frames) {}

  size_t run() {
    addNewestCompiledFrames();
    for (const auto* frame = thread_.topFrame; frame != nullptr && hasRoom();
         frame = frame->caller) {
      const uint32_t bci = frame->bci();  // of another method, until the frame has stored its own
      frames_[size_++] = {frame->method, nullptr, bci < frame->body->bytecode.size ? bci : 0,
                          Tier::kInterpreter, nullptr};
      follow(frame->compiledCallers, stackEnd_);
    }
    return size_;
  }

 private:
  bool hasRoom() const { return size_ < frames_.size(); }

  bool isOnStack(const ExitFrame* frame, uintptr_t above, uintptr_t end) const {
    const uintptr_t address = addressOf(frame);
    return address % alignof(ExitFrame) == 0 && address >= above &&
           address <= end - sizeof(ExitFrame);
  }

  void add(const std::byte* instruction) {
    const jit::CompiledMethod* code = jit::compiledMethodAt(instruction);
    if (code == nullptr || !hasRoom()) return;
    frames_[size_++] = {code->method, code, static_cast<uint32_t>(instruction - code->code.data()),
                        code->tier(), nullptr};
  }

  // Adds compiled frames along the frame pointers, up to the next interpreted frame.
  void follow(const ExitFrame* frame, uintptr_t end) {
    for (uintptr_t above = machine_.stackPointer; isOnStack(frame, above, end) && hasRoom();) {
      if (addressOf(frame->caller) == end) return;  // the interpreter is finishing that frame
      above = addressOf(frame + 1);
      if (!jit::returnsToEntry(*frame)) {
        add(frame->returnAddress - 1);
        frame = frame->caller;
      } else {
        frame =
            isOnStack(frame->caller, above, end) ? jit::exitBeforeEntry(frame->caller) : nullptr;
      }
    }
  }

  // Adds the compiled frames that are newer than every interpreted frame.
  void addNewestCompiledFrames() {
    const uintptr_t end = startOfOlderCompiledFrames();
    if (const ExitFrame* frame = thread_.routineFrame) {
      follow(frame, end);
      if (size_ != 0) frames_[0].routine = &jit::routineCalledFrom(*frame);
      return;
    }
    add(machine_.instruction);
    if (isCalledWithoutFrame()) add(link_.returnAddress - 1);
    follow(machine_.frame, end);
    // Native libraries keep no frame pointers.
    if (size_ == 0) follow(thread_.compiledExit, end);
  }

  // Whether the running code has no frame of its own, and was called by compiled code. That holds
  // for a method at its first and last instructions, and for the dispatch stub throughout.
  bool isCalledWithoutFrame() const {
    const jit::CompiledMethod* caller = jit::compiledMethodAt(link_.returnAddress);
    return caller != nullptr && caller != jit::compiledMethodAt(machine_.instruction) &&
           addressOf(machine_.frame) - link_.stackPointer == caller->frame.size &&
           isOnStack(machine_.frame, machine_.stackPointer, stackEnd_) &&
           machine_.frame->returnAddress != link_.returnAddress;
  }

  uintptr_t startOfOlderCompiledFrames() const {
    const InterpreterFrame* frame = thread_.topFrame;
    for (size_t depth = 0; frame != nullptr; frame = frame->caller) {
      if (frame->compiledCallers != nullptr) return addressOf(frame->compiledCallers);
      if (++depth == frames_.size()) return machine_.stackPointer;
    }
    return stackEnd_;
  }

  const ThreadState& thread_;
  const jit::MachineState machine_;
  const Link link_;
  const uintptr_t stackEnd_;
  const std::span<SampledFrame> frames_;
  size_t size_ = 0;
};

}  // namespace

size_t walkInterruptedStack(const ThreadState& thread, const void* context,
                            std::span<SampledFrame> frames) {
  return Walk(thread, context, frames).run();
}

void forEachMethodIn(const SampledFrame& frame,
                     FunctionRef<void(const Method&, uint32_t bci, bool isInlined)> visit) {
  const jit::CompiledMethod* code = frame.code;
  if (code == nullptr) return visit(*frame.method, frame.offset, false);
  const jit::Site* site = code->siteAt(code->code.data() + frame.offset);
  if (site == nullptr || code->optimized == nullptr)
    return visit(*frame.method, site == nullptr ? 0 : site->bci, false);
  const jit::Point& point = code->optimized->points[site->bci];
  uint32_t bci = point.bci;
  for (uint32_t index = point.scope; index != 0;) {
    const jit::InlinedScope& scope = code->optimized->scopes[index];
    visit(*scope.method, std::exchange(bci, scope.callerBci), true);
    index = scope.parent;
  }
  visit(*frame.method, bci, false);
}

}  // namespace breve::runtime
