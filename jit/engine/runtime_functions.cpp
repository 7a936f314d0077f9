#include "jit/engine/runtime_functions.h"

#include "jit/code/code_cache.h"
#include "jit/code/runtime_calls.h"
#include "jit/deopt/compiled_frames.h"
#include "jit/deopt/deoptimization.h"
#include "jit/deopt/interventions.h"
#include "jit/engine/compilation.h"
#include "jit/engine/studies.h"
#include "jit/engine/tier_up.h"
#include "jit/lowering/dispatch.h"
#include "vm/base/arena.h"
#include "vm/base/no_safepoint.h"
#include "vm/classes/access.h"
#include "vm/classes/dispatch.h"
#include "vm/classes/loader.h"
#include "vm/classes/resolution.h"
#include "vm/concurrency/monitor.h"
#include "vm/concurrency/stack_check.h"
#include "vm/execution/instructions.h"
#include "vm/heap/heap.h"
#include "vm/interpreter/interpreter.h"
#include "vm/methods/tuning.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/finalization.h"

namespace breve::jit {
namespace {

Arena nearMemory;
[[gnu::tls_model("initial-exec")]] thread_local constinit const Class* rejectedReceiver = nullptr;

// Counts a use of an operand that is resolved for good.
void settle(const CompiledFrame& caller, Cell* cell, uint32_t value) {
  if (cell == nullptr) return;
  const bool isHot = cell->uses.fetch_add(1, std::memory_order_relaxed) >= tuning::kHotCellUses;
  if (!isHot && canRefresh(caller.code)) return;
  cell->value.store(value, std::memory_order_release);
  refresh(caller.code);
}

uint32_t resolveFieldOperand(Thread& thread, const CompiledFrame& caller, Cell& cell) {
  const Field& field = prepareField(thread, caller.method(), caller.instruction());
  cell.isVolatile.store(field.flags.isVolatile() ? 1 : 0, std::memory_order_relaxed);
  const bool isStatic = field.flags.isStatic();
  const uint32_t value = field.offset + (isStatic ? nearAddress(field.holder->mirror) : 0);
  if (!isStatic || field.holder->isInitialized()) settle(caller, &cell, value);
  return value;
}

uint64_t resolve(Thread& thread, Cell* cell) {
  const CompiledFrame caller(thread.compiledExit);
  const Instruction instruction = caller.instruction();
  if (instruction.isInvoke()) {
    CallSite& site = caller.method().body->siteAt(instruction.bci());
    const uint32_t target = nearAddress(&linkCallSite(thread, caller.method(), site));
    if (site.target.acquire() != nullptr) settle(caller, cell, target);
    return target;
  }
  if (isBetween(instruction.opcode(), Opcode::kGetstatic, Opcode::kPutfield)) {
    return resolveFieldOperand(thread, caller, *cell);
  }
  const uint32_t type =
      nearAddress(&resolveClass(thread, caller.method().source(), instruction.poolIndex()));
  settle(caller, cell, type);
  return type;
}

Slot loadConstant(Thread& thread, Cell* cell) {
  const CompiledFrame caller(thread.compiledExit);
  Class& source = caller.method().source();
  const PoolIndex index = caller.instruction().poolIndex();
  const Slot value = resolveConstant(thread, source, index);
  const bool isClass = source.file->tag(index) == ConstantTag::kClass;
  settle(caller, cell,
         nearAddress(isClass ? value.as<Object*>() : resolvedEntry<void>(source, index)));
  return value;
}

Object* allocate(Thread& thread, Cell* cell, Slot length) {
  const CompiledFrame caller(thread.compiledExit);
  Object* object = allocateFor(thread, caller.method(), caller.instruction(), &length);
  const Class& type = *object->type;
  if (type.isArray() || isReadyToInstantiate(type)) settle(caller, cell, nearAddress(&type));
  return object;
}

Object* allocateOfClass(Thread& thread, Class& type, int32_t length) {
  return type.isArray() ? newArray(thread, type, length) : newInstance(thread, type);
}

Object* allocateMany(Thread& thread, const Slot* lengths) {
  const CompiledFrame caller(thread.compiledExit);
  return allocateFor(thread, caller.method(), caller.instruction(), lengths);
}

void stress(Thread& thread) {
  *static_cast<int32_t*>(runtimeCalls().stressCountdown) = stressDeoptimization(thread);
}

void checkStack(Thread& thread) {
  handleStackCheck(thread, reinterpret_cast<uintptr_t>(thread.compiledExit));
  if (agentsHaveIntervened.load(std::memory_order_relaxed)) [[unlikely]] {
    const CompiledFrame frame(thread.compiledExit);
    if (frame.code.optimized == nullptr && isAskedToLeave(thread, frame)) {
      attendToNewestFrames(thread);
      leaveAtPoll(thread, frame);
      return;
    }
  }
  takeSample(thread);
}

void enterSlowly(Thread& thread, Object* object) { enterMonitor(thread, Rooted(thread, object)); }

void exitSlowly(Thread& thread, Object* object) {
  if (object == nullptr) throwNullPointer(thread);
  exitMonitor(thread, object);
}

uint64_t isSubtype(Thread& /*thread*/, const Class& type, const Class& wanted) {
  return type.isSubtypeOf(wanted) ? 1 : 0;
}

void throwObject(Thread& thread, Object* exception) {
  thread.pendingException = exception != nullptr ? exception : newNullPointer(thread);
}

Object* newBadIndex(Thread& thread, Array* array, int32_t index) {
  return newIndexOutOfBounds(thread, index, array->length);
}

Object* newBadCast(Thread& thread, Object* object, const Class& wanted) {
  return newClassCast(thread, *object->type, wanted);
}

Object* newBadElement(Thread& thread, Object* value) { return newArrayStore(thread, *value->type); }

// Leaves the exception pending, which spares the microsecond that a C++ throw takes.
template <auto kMake, typename... Operands>
void throwNew(Thread& thread, Operands... operands) {
  thread.pendingException = kMake(thread, operands...);
}

void throwRejectedReceiver(Thread& thread) {
  const CompiledFrame caller(thread.compiledExit);
  throwBadReceiver(thread, caller.method().body->siteAt(caller.site.bci), *rejectedReceiver);
}

Method* selectForStub(const ExitFrame* stubFrame, CallSite& site, Class& receiver) noexcept {
  const NoSafepoint noSafepoint;
  rejectedReceiver = &receiver;
  if (!settings.inlineCaches) return selectTarget(site, receiver);
  const CompiledMethod& caller = *compiledMethodAt(stubFrame->returnAddress - 1);
  const InlineCache* cache = site.cache.acquire();
  const uint64_t* count = cache == nullptr ? nullptr : cache->countOf(receiver);
  if (count == nullptr) return recordReceiver(*caller.method, site, receiver, Tier::kTemplate);

  const bool isMegamorphic = site.state() == CacheState::kMegamorphic;
  const bool couldBeInline = !settings.countCompiledCalls &&
                             (isMegamorphic || outlives(receiver, caller.method->source()));
  if (couldBeInline && (isMegamorphic ? cache->counts.back() : *count) >= tuning::kHotStubCalls)
    refresh(caller);
  return selectTarget(site, receiver);
}

// NOLINTNEXTLINE(cppcoreguidelines-special-member-functions): a scope guard
struct AttendOnReturn {
  Thread& thread;

  ~AttendOnReturn() {
    if (agentsHaveIntervened.load(std::memory_order_relaxed)) attendToNewestFrames(thread);
  }
};

// No C++ exception may pass through compiled frames.
template <auto kFunction, typename Result, typename... Parameters>
const void* guardedForm(Result (* /*signature*/)(Thread&, Parameters...)) {
  return reinterpret_cast<const void*>(+[](Thread& thread, Parameters... arguments) noexcept {
    const AttendOnReturn attend{thread};
    return guarded(thread, [&] { return kFunction(thread, arguments...); });
  });
}

template <auto kFunction>
const void* stub(std::string_view name, Preserve preserve = Preserve::kNothing) {
  return runtimeStub(name, guardedForm<kFunction>(kFunction), preserve);
}

template <auto kMake, typename... Operands>
FailureStubs failureStubs(const LibraryClass& type, std::string_view throwing) {
  return {&type, stub<kMake>("make an exception"), stub<throwNew<kMake, Operands...>>(throwing)};
}

}  // namespace

void generateRuntimeCalls() {
  constexpr Preserve kAll = Preserve::kAllRegisters;
  setRuntimeCalls({
      .checkStack = stub<checkStack>("check stack", kAll),
      .resolve = stub<resolve>("resolve", kAll),
      .loadConstant = stub<loadConstant>("load constant", kAll),
      .allocate = stub<allocate>("allocate", kAll),
      .allocateOfClass = stub<allocateOfClass>("allocate", kAll),
      .allocateMany = stub<allocateMany>("allocate dimensions", kAll),
      .registerFinalizer = stub<registerIfFinalizable>("register finalizer", kAll),
      .enterMonitor = stub<enterSlowly>("enter monitor", kAll),
      .exitMonitor = stub<exitSlowly>("exit monitor", kAll),
      .isSubtype = stub<isSubtype>("is subtype", kAll),
      .tierUp = stub<tierUp>("tier up", kAll),
      .deoptimize = stub<deoptimize>("deoptimize", kAll),
      .deoptimizeOnReturn = stub<deoptimizeOnReturn>("deoptimize on return", kAll),
      .stress = stub<stress>("stress deoptimization", kAll),
      .stressCountdown = nearMemory.make<int32_t>(),
      .callNative = stub<callNative>("call native"),
      .throwObject = stub<throwObject>("throw"),
      .nullPointer =
          failureStubs<newNullPointer>(library::nullPointerException, "throw NullPointerException"),
      .divisionByZero = failureStubs<newDivisionByZero>(library::arithmeticException,
                                                        "throw ArithmeticException"),
      .badIndex = failureStubs<newBadIndex, Array*, int32_t>(
          library::arrayIndexOutOfBoundsException, "throw ArrayIndexOutOfBoundsException"),
      .badCast = failureStubs<newBadCast, Object*, const Class&>(library::classCastException,
                                                                 "throw ClassCastException"),
      .badElement = failureStubs<newBadElement, Object*>(library::arrayStoreException,
                                                         "throw ArrayStoreException"),
      .throwNotImplemented = stub<throwNotImplemented>("throw IncompatibleClassChangeError"),
      .throwRejectedReceiver = stub<throwRejectedReceiver>("reject receiver"),
  });
  // This stub calls one of the others.
  RuntimeCalls calls = runtimeCalls();
  calls.dispatch = generateDispatchStub(selectForStub);
  setRuntimeCalls(calls);
}

}  // namespace breve::jit
