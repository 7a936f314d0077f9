// The intrinsics and routines, on the virtual frame.
#include "jit/lowering/intrinsics.h"

#include "jit/code/calling_convention.h"
#include "jit/code/stubs.h"
#include "jit/routines/routines.h"
#include "jit/template/templates.h"
#include "vm/library/foreign_names.h"
#include "vm/library/reference_names.h"

namespace breve::jit {

using enum Intrinsic::Action;

void Templates::intrinsic(const Intrinsic& intrinsic, const Method& target) {
  const Kind kind = kindOf(target.result);
  switch (intrinsic.action) {
    case kBinary: binary(intrinsic.binary, kind); break;
    case kUnary: unary(intrinsic.unary, frame_.top().kind, kind); break;
    case kMoveBits: {
      const Register source = frame_.popRegister();
      const Register destination = result(kind);
      code_.move(kind, destination, source);
      frame_.push(kind, destination);
      break;
    }
    case kGetClass: {
      const Register object = frame_.popRegister();
      const Register mirror = result(kind, object);
      code_.load(BasicType::kInt, mirror, classWordOf(object));
      code_.load(BasicType::kInt, mirror, Address::at(mirror, offsetof(Class, mirror)));
      frame_.push(kind, mirror, true);
      break;
    }
    case kConstructObject: constructObject(); break;
    case kNothing: frame_.drop(target.argumentSlots); break;
    case kWriteThread:
      code_.store(BasicType::kLong, threadField(intrinsic.threadOffset), frame_.popRegister());
      frame_.drop(target.argumentSlots - 1);
      break;
    case kReadThread: {
      const Register thread = result(kind);
      code_.load(BasicType::kLong, thread, threadField(intrinsic.threadOffset));
      frame_.push(kind, thread);
      break;
    }
    case kRefersTo: {
      const Register object = frame_.popRegister();
      const Register reference = frame_.popRegister();
      const Register referent = frame_.temporary();
      code_.load(BasicType::kReference, referent,
                 Address::at(reference, library::referenceReferent.offset()));
      code_.setIf(Condition::kEqual, Kind::kReference, referent, referent, object);
      frame_.push(kind, referent);
      break;
    }
    case kGetChar:
    case kPutChar: accessChar(intrinsic.action == kPutChar); break;
    case kFence:
      frame_.drop(target.argumentSlots);
      code_.fence(intrinsic.fence);
      break;
    default: unsafeAccess(intrinsic, target);
  }
}

void Templates::constructObject() {
  // The object is a bare Object, or else `this` in a constructor.
  const Class& holder = *method_.holder;
  if (!method_.isConstructor() || (holder.flags.isFinal() && !holder.hasFinalizer)) {
    frame_.drop(1);
    return;
  }
  const Register object = frame_.popRegister();
  const Register type = frame_.temporary();
  const Label done = code_.newLabel();
  code_.load(BasicType::kInt, type, classWordOf(object));
  code_.load(BasicType::kBoolean, type, Address::at(type, offsetof(Class, hasFinalizer)));
  code_.branch(
      Condition::kNotEqual, Kind::kInt, type, 0,
      slowPath("register the finalizer", {runtimeCalls().registerFinalizer, object}, done));
  code_.bind(done);
}

void Templates::accessChar(bool stores) {
  checkNull(stores ? 3 : 2);
  const Register value = stores ? frame_.popRegister() : Register::kNone;
  const Register index = frame_.popRegister();
  const Address place{frame_.popRegister(), kArrayBaseOffset, index, 1};
  if (stores) {
    code_.store(BasicType::kChar, place, value);
    return;
  }
  const Register unit = result(Kind::kInt);
  code_.load(BasicType::kChar, unit, place);
  frame_.push(Kind::kInt, unit);
}

// In the prologue, once the arguments are in their slots. A routine takes at most one that did not
// come in a register.
void Templates::tryRoutine(const Routine& routine) {
  std::vector<ArgumentPlace> places;
  ArgumentPlacer placer;
  for (const Kind kind : body_.parameters.get()) places.push_back(placer.next(kind));
  std::vector<Operand> arguments;
  if (routine.effect == Routine::Effect::kUsesThread) arguments.emplace_back(kThreadRegister);
  for (const ArgumentPlace place : routine.takenOf(std::span(places))) {
    if (place.isOnStack()) code_.load(BasicType::kLong, kMethodRegister, place.inCallee());
    arguments.emplace_back(place.isOnStack() ? kMethodRegister : place.reg());
  }
  const Kind kind = kindOf(method_.result);
  const Register answer = resultRegister(kind);
  const Label declined = code_.newLabel();
  code_.comment("try the routine");
  code_.callLeaf(code_.refer(referent::RoutineAddress{&routine}), arguments, answer);
  const bool mayDecline = routine.effect != Routine::Effect::kTotal;
  if (mayDecline && isFloat(kind))
    code_.branchFloat(Condition::kNotEqual, kind, answer, answer, /*ifUnordered=*/true, declined);
  else if (mayDecline)
    code_.branch(Condition::kLess, Kind::kLong, answer, 0, declined, Reach::kShort);
  code_.leaveFrameAndReturn();
  code_.bind(declined);
  frame_.reset({}, {});
}

// The parameters are the function, its arguments and the NativeEntryPoint.
void Templates::tryPlainDowncall() {
  const std::span<const Kind> kinds = body_.parameters.get();
  if (method_.holder != library::methodHandle.ifLoaded() ||
      kinds.size() > kMostPlainArguments + 2 ||
      std::ranges::any_of(kinds, [](Kind kind) { return isFloat(kind); }))
    return;
  constexpr Register kStub = kCallTemporaries[0];
  const Label general = code_.newLabel();
  code_.comment("is the call plain?");
  code_.load(
      BasicType::kLong, kStub,
      Address::at(kGeneralArguments[kinds.size() - 1], library::entryPointDowncall.offset()));
  code_.load(BasicType::kLong, kStub, Address::at(kStub, offsetof(DowncallEntry, plainStub)));
  code_.branch(Condition::kEqual, Kind::kLong, kStub, 0, general, Reach::kShort);
  for (size_t i = 0; i < kinds.size(); ++i) {
    if (kinds[i] == Kind::kInt)
      code_.convert(Kind::kInt, Kind::kLong, kGeneralArguments[i], kGeneralArguments[i]);
  }
  code_.jump(kStub);
  code_.bind(general);
}

void Templates::unsafeAccess(const Intrinsic& intrinsic, const Method& target) {
  const bool loads = intrinsic.action == kLoad;
  const BasicType type = accessedType(intrinsic, target);
  const Register value = loads ? Register::kNone : frame_.popRegister();
  const Register expected =
      intrinsic.action == kCompareAndSet ? frame_.popRegister() : Register::kNone;
  const Register offset = frame_.popRegister();
  const Address place{frame_.popRegister(), 0, offset};
  frame_.drop(1);
  if (intrinsic.action == kStore) {
    emitHeapStore(code_, type, place, value, intrinsic.ordering, false);
    return;
  }
  const Kind kind = kindOf(target.result);
  const Register destination = frame_.temporary(kind);
  switch (intrinsic.action) {
    case kLoad: code_.load(type, destination, place, intrinsic.ordering); break;
    case kCompareAndSet: code_.compareAndSet(type, destination, place, expected, value); break;
    case kExchange: code_.exchange(type, destination, place, value); break;
    default: code_.fetchAndAdd(type, destination, place, value);
  }
  if (!loads && type == BasicType::kReference) emitWriteBarrier(code_, place);
  if (type == BasicType::kBoolean)  // the byte may hold anything
    code_.binary(BinaryOperation::kMinimum, kind, destination, destination, 1);
  frame_.push(kind, destination);
}

}  // namespace breve::jit
