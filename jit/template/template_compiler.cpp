#include "jit/template/template_compiler.h"

#include <algorithm>

#include "jit/code/calling_convention.h"
#include "jit/code/code_memory.h"
#include "jit/lowering/arithmetic_opcodes.h"
#include "jit/routines/routines.h"
#include "jit/template/templates.h"
#include "vm/base/arena.h"
#include "vm/base/no_safepoint.h"
#include "vm/classes/signature_polymorphism.h"
#include "vm/execution/instructions.h"

namespace breve::jit {
namespace {

// A small frame that calls nothing needs no stack check.
constexpr uint32_t kLargestUncheckedFrame = 1024;

FrameLayout layOut(const MethodBody& body) {
  uint32_t mostArguments = 0;
  for (const CallSite& site : body.sites.get()) {
    mostArguments = std::max<uint32_t>(mostArguments, site.argumentSlots + 1);  // an appendix too
  }
  const uint32_t outgoing =
      mostArguments - std::min<uint32_t>(mostArguments, kGeneralArguments.size());
  // A call keeps its Method above the arguments, and a native method its result.
  const uint32_t slots = body.maxLocals + 1 + std::max(body.maxStack + 1, 2U);
  return {body.maxLocals, slots, (slots + outgoing + 1) / 2 * 16};
}

bool writesReceiver(const MethodBody& body) {
  for (uint32_t bci = 0; bci < body.bytecode.size; bci = body.instructionAt(bci).nextBci()) {
    const Instruction instruction = body.instructionAt(bci);
    const Opcode opcode = instruction.opcode();
    if (opcode == Opcode::kAstore0 ||
        (opcode == Opcode::kAstore && instruction.localOperand() == 0))
      return true;
  }
  return false;
}

}  // namespace

CompileResult compileWithTemplates(Method& method, bool keepsNotes) {
  const NoSafepoint noSafepoint;
  if (!method.body->hasStructuredLocking) return {.refusal = "its monitors do not pair up"};
  const FrameLayout layout = layOut(*method.body);
  if (layout.size > kLargestFrame) return {.refusal = "its frame is larger than 16 KiB"};
  for (const bool longBranches : {false, true}) {
    Templates templates(method, layout, {keepsNotes, longBranches});
    if (CompiledMethod* compiled = templates.compile()) return {.compiled = compiled};
  }
  return {.refusal = "its branches do not reach"};
}

Templates::Templates(Method& method, const FrameLayout& layout, BuildOptions options)
    : method_(method),
      body_(*method.body),
      layout_(layout),
      code_(options),
      frame_(code_, layout_),
      current_(body_.instructionAt(0)),
      keepsReceiver_(!method.flags.isStatic() && !writesReceiver(body_)) {}

CompiledMethod* Templates::compile() {
  if (method_.kind == MethodKind::kBytecode) flow_.emplace(method_);
  if (flow_ && settings.topTier == Tier::kOptimizer) {
    profile_ = &profileOf(method_);
    // A method whose code was evicted goes on with the counts that it has.
    if (profile_->counts.size == 0) {
      profile_->counts = method_.source().arena->makeArray<Counter>(flow_->blocks().size() + 1);
    }
  }
  prologue();
  if (method_.kind == MethodKind::kNative) {
    nativeCall();
  } else {
    compileBlocks();
  }
  code_.emitDeferred();
  if (flow_) emitLandings();
  const MachineCode machine = code_.complete();
  if (!code_.fitsItsBranches()) return nullptr;
  Arena& arena = CodeMemory::arenaFor(method_);
  const auto copy = [&]<typename T>(const std::vector<T>& entries) {
    return entries.empty() ? std::span<T>() : arena.copy<T>(entries);
  };
  const auto handlers = copy(handlers_);
  const auto loops = copy(loops_);
  const auto lazyOperands = copy(lazyOperands_);
  CompiledMethod& compiled =
      install(method_, {machine, layout_, code_.sites(), code_.roots(), code_.takeNotes()});
  compiled.handlers = handlers;
  compiled.loops = loops;
  compiled.lazyOperands = lazyOperands;
  compiled.loopPrologue = loopPrologue_;
  return &compiled;
}

void Templates::prologue() {
  code_.beginSection("prologue");
  if (method_.kind == MethodKind::kNative && method_.name() == kLinkToNative) tryPlainDowncall();
  code_.enterFrame(layout_.size);
  ArgumentPlacer placer;
  FrameSlot local = 0;
  for (const Kind kind : body_.parameters.get()) {
    const ArgumentPlace place = placer.next(kind);
    if (place.isOnStack()) {
      const BasicType bits =
          slotCount(kind) == 2 || kind == Kind::kReference ? BasicType::kLong : BasicType::kInt;
      code_.load(bits, kMethodRegister, place.inCallee());
      code_.store(bits, layout_.addressOf(local), kMethodRegister);
    } else {
      code_.store(frameTypeOf(kind), layout_.addressOf(local), place.reg());
      frame_.adoptLocal({local, kind, place.reg()});
    }
    local += slotCount(kind);
  }
  if (method_.flags.isSynchronized()) {
    const Operand locked =
        method_.flags.isStatic() ? Operand::pointer(method_.holder->mirror) : kGeneralArguments[0];
    code_.store(BasicType::kLong, layout_.addressOf(layout_.lockSlot()), locked);
  }
  if (const Routine* routine = findRoutine(method_)) tryRoutine(*routine);
  const bool calls = body_.sites.size != 0 || method_.kind == MethodKind::kNative;
  if (calls || settings.isDebuggable || layout_.size > kLargestUncheckedFrame) poll();
  if (profile_ != nullptr) countCall();
  if (method_.flags.isSynchronized()) methodMonitor(true);
  siteKind_ = SiteKind::kSlowPath;
  if (flow_) pollForDebugger(0);
}

void Templates::countCall() {
  const Address count = Address::near(code_.named(&profile_->calls(), [] { return "calls"; }));
  const Label resume = code_.newLabel();
  code_.comment("count the call");
  code_.load(BasicType::kInt, kMethodRegister, count);
  code_.binary(BinaryOperation::kAdd, Kind::kInt, kMethodRegister, kMethodRegister, 1);
  code_.store(BasicType::kInt, count, kMethodRegister);
  const Address limit = Address::near(code_.named(&profile_->callLimit, [] { return "limit"; }));
  code_.branch(Condition::kBelowOrEqual, Kind::kInt, limit, kMethodRegister,
               slowPath("ask for the optimizer", {runtimeCalls().tierUp}, resume));
  code_.bind(resume);
}

void Templates::nativeCall() {
  code_.beginSection("call the native method");
  frame_.reset({}, {});
  const Kind kind = kindOf(method_.result);
  const Register result = resultRegister(kind);
  code_.loadAddress(kGeneralResult, layout_.addressOf(0));
  callRuntime({runtimeCalls().callNative, code_.constant(method_), kGeneralResult, result}, {},
              siteKind_);
  if (kind == Kind::kInt) code_.convert(Kind::kLong, Kind::kInt, result, result);
  if (kind != Kind::kVoid) frame_.push(kind, result);
  returnFromMethod(kind);
}

// NOLINTNEXTLINE(readability-function-cognitive-complexity,readability-function-size): a table
void Templates::instruction() {
  using enum Opcode;
  const Opcode op = current_.opcode();
  const auto in = [op](Opcode first, Opcode last) { return isBetween(op, first, last); };
  const auto condition = [op](Opcode equal) { return static_cast<Condition>(op - equal); };

  // clang-format off
  if (const auto access = current_.localAccess()) {
    using enum LocalAccess::Use;
    if (access->use == kLoad) frame_.pushLocal(access->kind, access->slot, access->slot == 0 && keepsReceiver_);
    else if (access->use == kStore) frame_.storeLocal(access->slot);
    else frame_.incrementLocal(access->slot, current_.increment());
  }
  else if (in(kInvokevirtual, kInvokedynamic)) invoke();
  else if (in(kGetstatic, kPutfield)) accessField();
  else if (isShuffle(op)) frame_.shuffle(shuffleOf(op));

  else if (in(kAconstNull, kSipush)) frame_.pushConstant(kindOf(current_.info().pushes), constantOf(current_));
  else if (in(kLdc, kLdc2W)) loadConstant();
  else if (in(kIadd, kDcmpg)) arithmetic(op);

  else if (in(kIfeq, kIfle)) branchOnValues(condition(kIfeq), Kind::kInt, false, current_);
  else if (in(kIfIcmpeq, kIfIcmple)) branchOnValues(condition(kIfIcmpeq), Kind::kInt, true, current_);
  else if (in(kIfAcmpeq, kIfAcmpne)) branchOnValues(condition(kIfAcmpeq), Kind::kReference, true, current_);
  else if (in(kIfnull, kIfnonnull)) branchOnValues(condition(kIfnull), Kind::kReference, false, current_);
  else if (op == kGoto || op == kGotoW) jumpTo(current_.branchTarget());
  else if (in(kTableswitch, kLookupswitch)) branchOnSwitch();
  else if (in(kIreturn, kReturn)) returnFromMethod(static_cast<Kind>(op - kIreturn));

  else if (in(kIaload, kSaload)) loadElement(elementTypeOf(op));
  else if (in(kIastore, kSastore)) storeElement(elementTypeOf(op));
  else if (op == kArraylength) arrayLength();
  else if (op == kNew) newInstance();
  else if (in(kNewarray, kAnewarray)) newArray();
  else if (op == kMultianewarray) newMultiArray();
  else if (in(kCheckcast, kInstanceof)) checkType(op == kCheckcast);
  else if (in(kMonitorenter, kMonitorexit)) monitor(frame_.popRegister(), op == kMonitorenter);
  else if (op == kAthrow) callRuntime({runtimeCalls().throwObject, frame_.popOperand()}, {}, siteKind_);
  // clang-format on
}

void Templates::returnFromMethod(Kind kind) {
  if (kind == Kind::kInt && method_.result != BasicType::kInt) narrow(method_.result);
  if (method_.flags.isSynchronized()) methodMonitor(false);
  if (kind != Kind::kVoid) frame_.popInto(resultRegister(kind));
  if (method_.isConstructor() && hasFinalInstanceField(*method_.holder))
    code_.fence(Fence::kStoreStore);
  code_.leaveFrameAndReturn();
}

void Templates::methodMonitor(bool enters) {
  code_.comment(enters ? "enter the method's monitor" : "leave the method's monitor");
  const Register object = frame_.temporary();
  code_.load(BasicType::kLong, object, layout_.addressOf(layout_.lockSlot()));
  monitor(object, enters);
}

std::optional<Instruction> Templates::following() const {
  return nextBci_ < blockEnd_ && !settings.isDebuggable
             ? std::optional(body_.instructionAt(nextBci_))
             : std::nullopt;
}

Register Templates::result(Kind kind, Register preferred) {
  const auto next = following();
  const auto access = next ? next->localAccess() : std::nullopt;
  const bool isStored = access && access->use == LocalAccess::Use::kStore;
  return frame_.result(kind, isStored ? std::optional(access->slot) : std::nullopt, preferred);
}

void Templates::callRuntime(const RuntimeCall& call, RootSet roots, SiteKind kind) {
  mayHaveStopped_ = true;
  code_.recordSite(emitRuntimeCall(code_, call), roots, kind);
}

Label Templates::slowPath(std::string_view title, const RuntimeCall& call, Label resume) {
  mayHaveStopped_ = true;
  return code_.defer(title, [=, this, roots = frame_.roots(), kind = siteKind_] {
    callRuntime(call, roots, kind);
    code_.jump(resume);
  });
}

Label Templates::throwingPath(std::string_view title, const RuntimeCall& call) {
  return code_.defer(title, [=, this] { callRuntime(call, {}, SiteKind::kSlowPath); });
}

void Templates::poll() {
  const Label resume = code_.newLabel();
  code_.comment("stack check and safepoint poll");
  code_.branchIfStackExhausted(
      0, slowPath("safepoint or stack overflow", {runtimeCalls().checkStack}, resume));
  code_.bind(resume);
  mayHaveStopped_ = false;
}

// A frame can be left only at a call or a poll. A debugger may have set a breakpoint just ahead
// while the thread was in a slow path.
void Templates::pollForDebugger(uint32_t bci) {
  if (!settings.isDebuggable || !mayHaveStopped_) return;
  frame_.beginInstruction();
  frame_.flushOperands();
  code_.beginInstruction(bci);
  poll();
}

}  // namespace breve::jit
