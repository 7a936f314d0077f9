// The five invoke instructions.
#include "jit/code/calling_convention.h"
#include "jit/lowering/accessors.h"
#include "jit/lowering/dispatch.h"
#include "jit/lowering/intrinsics.h"
#include "jit/template/templates.h"
#include "vm/classes/signature_polymorphism.h"
#include "vm/invoke/linkage.h"

namespace breve::jit {
namespace {

// How a call differs from an ordinary one, which its names tell before it is linked.
struct CallShape {
  bool hasReceiver;
  bool hasAppendix = false;
  std::optional<MethodKind> primitive = {};
};

CallShape shapeOf(const ClassFile& file, const Instruction& invoke, const Method* target) {
  const Opcode opcode = invoke.opcode();
  if (opcode == Opcode::kInvokedynamic) return {false, true};
  const bool hasReceiver = opcode != Opcode::kInvokestatic;
  const bool isPlainly = target != nullptr && target->kind < MethodKind::kInvokeBasic &&
                         target->flags.isStatic() != hasReceiver;
  if (isPlainly) return {hasReceiver};
  const std::string_view name = file.nameAndType(invoke.poolIndex()).name;
  if (!isSignaturePolymorphic(file.className(file.memberClass(invoke.poolIndex())), name))
    return {hasReceiver};
  const MethodKind kind = primitiveKindOf(name);
  return kind == MethodKind::kNative ? CallShape{hasReceiver, true}
                                     : CallShape{hasReceiver, false, kind};
}

}  // namespace

void Templates::invoke() {
  const CallSite& site = body_.siteAt(current_.bci());
  const Method* target = site.target.acquire();
  const CallShape shape = shapeOf(*method_.source().file, current_, target);
  const bool isDirect = !shape.hasReceiver || shape.hasAppendix ||
                        (target != nullptr && site.dispatch == Dispatch::kDirect);
  const bool isOrdinary = !shape.hasAppendix && !shape.primitive;
  if (target != nullptr && isDirect && isOrdinary && inlineCall(*target, site)) return;

  const Register linked =
      target == nullptr ? resolveAtRunTime(newCell(), frame_.temporary()) : Register::kNone;
  if (shape.hasReceiver && isDirect && !shape.primitive) checkNull(site.argumentSlots);
  if (shape.hasAppendix) pushAppendix(site, target != nullptr);
  uint32_t slots = site.argumentSlots + (shape.hasAppendix ? 1 : 0);
  const bool passesMember =
      shape.primitive && shape.primitive != MethodKind::kInvokeBasic && slots != 0;
  const bool passesTarget = !shape.primitive && isDirect && target == nullptr;
  if (passesMember) --slots;
  if (passesTarget) frame_.push(Kind::kInt, linked);
  frame_.passArguments(slots, passesMember || passesTarget);

  frame_.appendLazyOperands(current_.bci(), lazyOperands_);
  const RootSet roots = frame_.roots();
  if (shape.primitive) {
    emitPrimitiveCall(code_, *shape.primitive, roots);
  } else if (!isDirect) {
    emitInstanceCall(code_, method_, site, roots);
  } else if (passesTarget) {
    emitCallOfSelected(code_, roots);
  } else {
    emitDirectCall(code_, *target, roots);
  }
  if (site.result != Kind::kVoid) frame_.push(site.result, resultRegister(site.result));
}

void Templates::pushAppendix(const CallSite& site, bool isLinked) {
  const Register appendix = frame_.temporary();
  if (isLinked && site.appendix != nullptr) {
    code_.load(BasicType::kReference, appendix,
               Address::near(code_.named(site.appendix, [] { return "appendix"; })));
  } else {
    // A call with nearly 255 arguments gets none, and its adapter ignores the null.
    const Label loaded = code_.newLabel();
    code_.load(BasicType::kInt, appendix, Address::near(&site.appendix));
    code_.branch(Condition::kEqual, Kind::kInt, appendix, 0, loaded, Reach::kShort);
    code_.load(BasicType::kReference, appendix, {appendix});
    code_.bind(loaded);
  }
  frame_.push(Kind::kReference, appendix);
}

// A direct call that needs no call at all, so registers stay as they are.
bool Templates::inlineCall(const Method& target, const CallSite& site) {
  const Intrinsic* known = findIntrinsic(target);
  const auto accessor = known == nullptr ? asAccessor(target) : std::nullopt;
  if (known == nullptr && !accessor) return false;
  code_.comment(known != nullptr ? "intrinsic" : "inlined accessor");
  if (accessor && accessor->field != nullptr) {
    accessKnownField(*accessor->field, accessor->action == Accessor::Action::kSet);
    return true;
  }
  if (!target.flags.isStatic()) checkNull(site.argumentSlots);
  if (accessor) {
    frame_.drop(site.argumentSlots);
    if (accessor->action == Accessor::Action::kConstant)
      frame_.pushConstant(Kind::kInt, accessor->constant);
  } else {
    frame_.beginInstruction();
    intrinsic(*known, target);
  }
  return true;
}

}  // namespace breve::jit
