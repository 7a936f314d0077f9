// The crossings between the interpreter's slots and compiled code's registers.
#include "jit/engine/engine.h"

#include <utility>

#include "jit/code/calling_convention.h"
#include "jit/code/runtime_calls.h"
#include "jit/deopt/compiled_frames.h"
#include "jit/deopt/dependencies.h"
#include "jit/deopt/frame_reader.h"
#include "jit/deopt/frozen_frames.h"
#include "jit/deopt/interventions.h"
#include "jit/engine/compilation.h"
#include "jit/engine/crossings.h"
#include "jit/engine/runtime_functions.h"
#include "jit/engine/stale_code.h"
#include "jit/engine/studies.h"
#include "vm/continuations/suspension_point.h"
#include "vm/execution/engine.h"
#include "vm/interpreter/interpreter.h"
#include "vm/objects/exceptions.h"

namespace breve::jit {
namespace {

Stubs stubs;

uint64_t interpret(Thread& thread, Method& called, const Arguments& arguments) noexcept {
  if (agentsHaveIntervened.load(std::memory_order_relaxed)) attendToNewestFrames(thread);
  Method& method = called.current();
  const MethodBody* body = guarded(thread, [&] { return &bodyOf(method); });
  if (body == nullptr) return 0;
  Slot* const first = placeForArguments(thread, method);
  if (Slot* slot = first) {
    const std::array areas = {arguments.general.data(), arguments.floating.data(), arguments.stack};
    ArgumentPlacer placer;
    for (const Kind kind : body->parameters.get()) {
      const ArgumentPlace place = placer.next(kind);
      slot->bits = areas[static_cast<size_t>(place.area)][place.index];
      slot += slotCount(kind);
    }
  }
  return registerBits(kindOf(method.result), runMethod(thread, method, first));
}

class CompilingEngine final : public Engine {
 public:
  bool compile(Method& method, CompileReason reason) override {
    return jit::compile(method, reason);
  }

  Slot call(Thread& thread, Method& method, Slot* slots) override {
    return callCompiled(thread, method, slots);
  }

  Slot enterLoop(Thread& thread, Method& method, uint32_t bci,
                 std::span<const Slot> slots) override {
    const CompiledMethod& code = *currentCode(method);
    const Arguments arguments{.general = {reinterpret_cast<uint64_t>(slots.data()), slots.size(),
                                          reinterpret_cast<uint64_t>(code.find(code.loops, bci))}};
    return enterCompiled(thread, method, code.code.data() + code.loopPrologue, arguments);
  }

  bool visitFrames(ExitFrame*& exit, FrameVisitor visit, FrameDetail detail) override {
    return visitCompiledFrames(exit, visit, detail);
  }
  void visitRoots(ExitFrame*& exit, RootVisitor visit) override { visitCompiledRoots(exit, visit); }
  bool gatherFrames(ExitFrame*& exit, Standing newest, FrameBatch& batch) override {
    return gatherCompiledFrames(exit, newest, batch);
  }
  Slot resumeFrame(Thread& thread, const SuspensionPoint& point, Object* chunk,
                   Slot result) override {
    const Resumption resumption(point, chunk, result);
    return enterCompiled(thread, *point.method, resumption.code(), resumption.arguments());
  }
  bool visitFrozenFrame(const SuspensionPoint& point, Slot* slots, FrameVisitor visit,
                        FrameDetail detail) override {
    return jit::visitFrozenFrame(point, slots, visit, detail);
  }
  void methodIsOverridden(Thread& thread, const Method& method) override {
    invalidateForOverride(thread, method);
  }
  void fieldIsRewritten(Thread& thread, const Field& field) override {
    invalidateForRewrite(thread, field);
  }
  void changeCallSite(Thread& thread, Handle site, FunctionRef<void()> storeTarget) override {
    jit::changeCallSite(thread, site, storeTarget);
  }
  void forgetLoadsFrom(const ThreadState& thread, Object* object) override {
    forEachOptimizedFrame(thread, [object](const CompiledFrame& frame) {
      if (frame.point().awaitsResult) return;  // no load is kept across a call
      FrameReader(frame).visitRoots([&](Object*& root) {
        if (root == object) frame.deoptimizeOnReturn();
      });
    });
  }
  void changeMethods(Thread& thread, FunctionRef<void(const StoppedWorld&)> change,
                     FunctionRef<bool(const Method&)> isAffected) override {
    jit::changeMethods(thread, change, isAffected);
  }

  void interpretFrames(Thread& thread) override { jit::interpretFrames(thread); }

  Slot readLocal(Thread& thread, const CompiledLocal& local) override {
    return jit::readLocal(thread, local);
  }

  bool writeLocal(const CompiledLocal& local, Slot value) override {
    return jit::writeLocal(local, value);
  }

  void freeRetiredCode(const StoppedWorld& world) override {
    freeIdleCode(world, IdleCode::kRetired);
    freeIdleStaleCode(world);
  }
  void forgetClasses(FunctionRef<bool(const Class&)> isDying) override {
    forgetOptimizedCode(isDying);
    forgetStaleCode(isDying);
    forgetStudies(isDying);
  }
  void discardCode(Method& method) override { jit::discardCode(method); }
};

}  // namespace

Slot enterCompiled(Thread& thread, Method& method, const void* code, const Arguments& arguments) {
  thread.assertMayReachSafepoint();
  ExitFrame* const exit = thread.compiledExit;
  const Results results = stubs.enterCompiled(thread, method, code, arguments);
  thread.compiledExit = exit;
  return {isFloat(kindOf(method.result)) ? results.floating : results.general};
}

Slot callCompiled(Thread& thread, Method& method, Slot* slots) {
  // An argument for the stack is packed into a slot that has been read already.
  auto* stack = reinterpret_cast<uint64_t*>(slots);
  Arguments arguments;
  const std::array areas = {arguments.general.data(), arguments.floating.data(), stack};
  ArgumentPlacer placer;
  for (const Kind kind : method.body->parameters.get()) {
    const ArgumentPlace place = placer.next(kind);
    areas[static_cast<size_t>(place.area)][place.index] = registerBits(kind, *slots);
    slots += slotCount(kind);
  }
  arguments.stack = stack;
  arguments.stackCount = placer.onStack();
  return enterCompiled(thread, method, method.entry.load(std::memory_order_acquire), arguments);
}

void start() {
  stubs = generateStubs({interpret, unwindCompiledFrames});
  interpreterEntry = stubs.interpreterEntry;
  generateRuntimeCalls();
  generateFrameStubs(stubs.returnToEntry, runtimeCalls().deoptimizeOnReturn);
  generateResumingStubs();
  static CompilingEngine instance;
  engine = &instance;
}

bool handleFault(const siginfo_t& signal, void* context) {
  if (engine == nullptr || reinterpret_cast<uintptr_t>(signal.si_addr) >= kNullRegion) return false;
  const std::byte* instruction = machineStateOf(context).instruction;
  const CompiledMethod* code = compiledMethodAt(instruction);
  const Site* site = code == nullptr ? nullptr : code->siteAt(instruction + 1);
  if (site == nullptr || site->kind != SiteKind::kNullCheck) return false;
  simulateCall(
      context,
      code->optimized == nullptr ? runtimeCalls().nullPointer.raise : runtimeCalls().deoptimize,
      code->code.data() + site->offset);
  return true;
}

}  // namespace breve::jit
