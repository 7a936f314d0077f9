#include "jit/deopt/compiled_frames.h"

#include <algorithm>

#include "jit/assembler/macro_assembler.h"
#include "jit/code/calling_convention.h"
#include "jit/deopt/deoptimization.h"
#include "jit/deopt/frame_reader.h"
#include "jit/deopt/interventions.h"
#include "vm/execution/engine.h"
#include "vm/execution/frame_roots.h"
#include "vm/execution/handlers.h"
#include "vm/execution/interpreter_frame.h"
#include "vm/methods/control_flow.h"
#include "vm/threads/thread.h"

namespace breve::jit {
namespace {

const std::byte* returnToEntry = nullptr;
const std::byte* returnAtOnce = nullptr;
// The stub, and the return address of the call that it makes.
std::array<const std::byte*, 2> returnToDeoptimize = {};

uint64_t& reservedWordOf(ExitFrame* frame) { return reinterpret_cast<uint64_t*>(frame)[-1]; }

bool isRedirected(const ExitFrame* callee) {
  return callee->returnAddress == returnToDeoptimize[0] ||
         callee->returnAddress == returnToDeoptimize[1];
}

void visitTemplateFrame(const CompiledFrame& frame, RootVisitor visit) {
  Slot* slots = frame.slots();
  const std::span<const Root> roots = frame.code.rootsOf(frame.site);
  const auto isNamed = [&](Object** place) {
    return std::ranges::any_of(roots, [&](Root root) {
      return root.reg == Register::kNone && place == &slots[root.slot].reference();
    });
  };
  // An operand may still lie in its local, and no place is to be visited twice.
  visitSlots(frame.method(), frame.site.bci, slots, {}, [&](Object*& local) {
    if (!isNamed(&local)) visit(local);
  });
  if (frame.method().flags.isSynchronized()) visit(slots[frame.code.frame.lockSlot()].reference());
  for (const Root root : roots) {
    if (root.reg == Register::kNone) {
      visit(slots[root.slot].reference());
    } else if (root.slot == Root::kNoSlot) {
      visit(reinterpret_cast<Object*&>(savedRegister(frame.callee, root.reg)));
    } else {
      savedRegister(frame.callee, root.reg) = slots[root.slot].bits;  // copies come last
    }
  }
}

std::optional<ExitFrame> unwindTemplateFrame(Thread& thread, const CompiledFrame& frame) {
  if (frame.site.kind == SiteKind::kPrologue) return std::nullopt;
  if (const auto handler = findHandler(thread, frame.method(), frame.site.bci)) {
    const Rooted exception(thread, thread.pendingException);
    noteCatch(thread, exception, frame.method(), *handler);
    if (!mustBeInterpreted(thread, frame))
      return ExitFrame{frame.callee->caller, frame.code.find(frame.code.handlers, *handler)};
    return catchInInterpreter(thread, frame, *handler);
  }
  if (frame.method().flags.isSynchronized())
    exitMonitorAbruptly(thread, frame.slots()[frame.code.frame.lockSlot()].reference());
  return std::nullopt;
}

// Moves `exit` on as Engine::visitFrames does.
template <typename Visitor>
bool walk(ExitFrame*& exit, Visitor visit) {
  for (; exit->returnAddress != returnToEntry; exit = exit->caller) {
    if (!visit(CompiledFrame(exit))) return false;
  }
  exit = exitBeforeEntry(exit->caller);
  return true;
}

}  // namespace

const std::byte* trueReturnAddress(const ExitFrame* callee) {
  return isRedirected(callee) ? reinterpret_cast<const std::byte*>(reservedWordOf(callee->caller))
                              : callee->returnAddress;
}

CompiledFrame::CompiledFrame(ExitFrame* calleeFrame)
    : callee(calleeFrame),
      code(*compiledMethodAt(trueReturnAddress(callee))),
      site(*code.siteAt(trueReturnAddress(callee))) {}

FrameImage CompiledFrame::templateImage(bool hasOperands) const {
  Method& method = *code.method;
  const FrameLayout& layout = code.frame;
  const uint32_t bci = site.kind == SiteKind::kPrologue ? 0 : site.bci;
  const bool awaitsResult = hasOperands && site.kind == SiteKind::kCall;
  size_t depth = hasOperands ? ControlFlow(method).stackBefore(bci).size() : 0;
  if (awaitsResult) depth -= method.body->siteAt(bci).argumentSlots;
  FrameImage image{&method, bci, awaitsResult, {slots(), slots() + layout.operandSlot(depth)}};
  if (!method.flags.isSynchronized()) image.slots[layout.lockSlot()] = {};
  if (!awaitsResult) return image;
  for (const LazyOperand& operand :
       std::ranges::equal_range(code.lazyOperands.get(), bci, {}, &LazyOperand::bci)) {
    image.slots[layout.operandSlot(operand.position)] = operand.local == LazyOperand::kConstant
                                                            ? Slot::of(operand.constant)
                                                            : slots()[operand.local];
  }
  return image;
}

bool CompiledFrame::visitMethods(FrameVisitor visit, FrameDetail detail) const {
  const auto visitImage = [&](Method& method, uint32_t at, std::span<const Slot> values) {
    const std::span afterLocals = values.subspan(method.body->maxLocals);
    return visit({&method, at, code.optimized == nullptr ? Tier::kTemplate : Tier::kOptimizer,
                  values.data(), callee, afterLocals[0].as<Object*>(), afterLocals.subspan(1)});
  };
  if (code.optimized == nullptr) {
    if (detail == FrameDetail::kOperands && site.kind == SiteKind::kCall &&
        code.method->kind == MethodKind::kBytecode)
      return visitImage(*code.method, bci(), templateImage(true).slots);
    Object* locked =
        code.method->flags.isSynchronized() ? slots()[code.frame.lockSlot()].reference() : nullptr;
    return visit({code.method, bci(), Tier::kTemplate, slots(), callee, locked});
  }
  if (detail == FrameDetail::kPlace)
    return forEachScope([&](Method& method, uint32_t at) {
      return visit({&method, at, Tier::kOptimizer, nullptr, callee});
    });
  return FrameReader(*this).forEachFrame(visitImage);
}

void CompiledFrame::visitRoots(RootVisitor visit) const {
  code.optimized == nullptr ? visitTemplateFrame(*this, visit)
                            : FrameReader(*this).visitRoots(visit);
}

void CompiledFrame::deoptimizeOnReturn() const {
  if (isRedirected(callee)) return;
  reservedWordOf(callee->caller) =
      reinterpret_cast<uint64_t>(std::exchange(callee->returnAddress, returnToDeoptimize[0]));
}

bool CompiledFrame::isToBeDeoptimized() const { return isRedirected(callee); }

ExitFrame CompiledFrame::returnFromCallee() const { return {callee, returnAtOnce}; }

void CompiledFrame::finish(Thread& thread, FunctionRef<Slot()> run) const {
  const Kind kind = kindOf(code.method->result);  // the code may be freed meanwhile
  thread.compiledExit = callee->caller;
  reservedWordOf(callee->caller) = registerBits(kind, run());
  callee->returnAddress = returnAtOnce;
  thread.compiledExit = callee;
}

bool returnsToEntry(const ExitFrame& frame) { return frame.returnAddress == returnToEntry; }

void generateFrameStubs(const std::byte* entryReturn, const void* deoptimizeStub) {
  returnToEntry = entryReturn;
  {
    MacroAssembler assembler;
    assembler.load(BasicType::kLong, kGeneralResult, {kFramePointer, offsetOfSlot(0)});
    assembler.move(Kind::kLong, kFloatResult, kGeneralResult);
    assembler.leaveFrameAndReturn();
    returnAtOnce = installStub(assembler, "return at once");
  }
  MacroAssembler assembler;
  const uint32_t returnOffset = assembler.callRuntime(deoptimizeStub, {});
  assembler.trap();
  const std::byte* stub = installStub(assembler, "return to deoptimize");
  returnToDeoptimize = {stub, stub + returnOffset};
}

const CompiledMethod* optimizedCode(const Method& method) {
  const CompiledMethod* code = compiledMethodAt(
      static_cast<const std::byte*>(method.entry.load(std::memory_order_acquire)) + 1);
  return code != nullptr && code->optimized != nullptr && code->method == &method ? code : nullptr;
}

void forEachOptimizedFrame(const ThreadState& thread, FunctionRef<void(const CompiledFrame&)> visit,
                           size_t mostFrames) {
  const auto visitIfOptimized = [&](const CompiledFrame& frame) {
    if (frame.code.optimized != nullptr) visit(frame);
  };
  forEachCompiledFrame(thread, visitIfOptimized, mostFrames);
}

void forEachCompiledFrame(const ThreadState& thread, FunctionRef<void(const CompiledFrame&)> visit,
                          size_t mostFrames) {
  Thread::assertCallerOrStopped(thread);
  ExitFrame* exit = thread.compiledExit;
  for (const InterpreterFrame* frame = thread.topFrame;; frame = frame->caller) {
    while (exit != nullptr) {
      const bool goesOn = walk(exit, [&](const CompiledFrame& compiled) {
        visit(compiled);
        return --mostFrames != 0;
      });
      if (!goesOn) return;
    }
    if (frame == nullptr || --mostFrames == 0) return;
    exit = frame->compiledCallers;
  }
}

bool visitCompiledFrames(ExitFrame*& exit, FrameVisitor visit, FrameDetail detail) {
  return walk(exit, [&](const CompiledFrame& frame) { return frame.visitMethods(visit, detail); });
}

void visitCompiledRoots(ExitFrame*& exit, RootVisitor visit) {
  walk(exit, [&](const CompiledFrame& frame) {
    frame.visitRoots(visit);
    if (frame.code.optimized == nullptr) return true;
    for (const Class* type : frame.code.optimized->classes) {
      Object* mirror = type->mirror;
      visit(mirror);
    }
    return true;
  });
}

// Frames are given up one by one, so that a collection meanwhile sees only those that are left.
ExitFrame unwindCompiledFrames(Thread& thread) noexcept {
  const ExitFrame* const stubFrame = thread.compiledExit;
  for (ExitFrame*& exit = thread.compiledExit;; exit = exit->caller) {
    if (exit->returnAddress == returnToEntry) return *exit;
    if (exit->returnAddress == returnAtOnce) continue;
    const CompiledFrame frame(exit);
    const bool hasBegun = frame.site.kind != SiteKind::kPrologue;
    if (hasBegun) noteThrow(thread);
    const auto handler = hasBegun && mustBeInterpreted(thread, frame)
                             ? unwindInInterpreter(thread, frame, exit == stubFrame)
                         : frame.code.optimized == nullptr
                             ? unwindTemplateFrame(thread, frame)
                             : unwindOptimizedFrame(thread, frame, exit == stubFrame);
    if (!handler && agentsHaveIntervened) takeEdits(thread, exit->caller);
    if (handler) return *handler;
  }
}

}  // namespace breve::jit
