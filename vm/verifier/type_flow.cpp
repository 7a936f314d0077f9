#include "vm/verifier/type_flow.h"

#include <algorithm>
#include <array>

namespace breve {

using enum Opcode;
using Tag = SlotType::Tag;

TypeFlow::TypeFlow(CheckedMethod& method)
    : method_(method), file_(method.file()), types_(method.types()) {
  // Enough for most methods, whatever limits they claim.
  constexpr size_t kUsualSlots = 32;
  locals_.reserve(kUsualSlots);
  stack_.reserve(kUsualSlots);
  if (!method.info().flags.isStatic()) {
    thisIsUninitialized_ =
        file_.utf8(method.info().name) == "<init>" && types_.thisClass() != types_.object();
    locals_.push_back(thisIsUninitialized_ ? kUninitializedThisType : types_.thisClass());
  }
  const TypeSystem::Signature signature = types_.signature(method.info().descriptor);
  for (const SlotType parameter : signature.parameters) {
    store(static_cast<uint32_t>(locals_.size()), parameter);
  }
  result_ = signature.result;
}

void TypeFlow::setFrame(const FrameTypes& frame) {
  method_.spend(frame.locals.size() + frame.stack.size());
  locals_.assign(frame.locals.begin(), frame.locals.end());
  stack_.assign(frame.stack.begin(), frame.stack.end());
  thisIsUninitialized_ = frame.thisIsUninitialized;
  localsChanged_ = true;
}

void TypeFlow::execute(Instruction instruction) {
  method_.moveTo(instruction.bci());
  if (localsChanged_ || method_.hasMark(instruction.bci(), CheckedMethod::kBoundsTryRange)) {
    reachHandlers();
    localsChanged_ = false;
  }
  if (const std::optional<LocalAccess> access = instruction.localAccess()) {
    accessLocal(*access);
  } else {
    applyEffect(instruction);
  }
}

void TypeFlow::reachHandlers() {
  const std::vector<ExceptionHandler>& handlers = method_.code().handlers;
  method_.spend(handlers.size());
  for (uint32_t row = 0; row < handlers.size(); ++row) {
    if (!handlers[row].covers(method_.bci())) continue;
    const SlotType caught = method_.caughtType(handlers[row]);
    reachHandler(row, {locals_, {&caught, 1}, thisIsUninitialized_});
  }
}

void TypeFlow::applyEffect(Instruction instruction) {
  const Opcode opcode = instruction.opcode();
  if (isBetween(opcode, kIaload, kSaload)) return accessArray(opcode - kIaload, false);
  if (isBetween(opcode, kIastore, kSastore)) return accessArray(opcode - kIastore, true);
  if (isBetween(opcode, kDup, kDup2X2)) {
    return duplicate(1 + (opcode - kDup) / 3, (opcode - kDup) % 3);
  }
  if (isBetween(opcode, kIreturn, kReturn)) return returnValue(opcode);
  if (isBetween(opcode, kGetstatic, kPutfield)) return accessField(instruction);
  if (instruction.isInvoke()) return invoke(instruction);
  switch (opcode) {
    case kAconstNull: push(kNullType); break;
    case kLdc:
    case kLdcW:
    case kLdc2W: loadConstant(instruction.poolIndex()); break;
    case kPop:
    case kPop2:
      requireWholeValues(0, 1 + (opcode - kPop));
      stack_.resize(stack_.size() - 1 - (opcode - kPop));
      break;
    case kSwap:
      requireWholeValues(0, 1);
      requireWholeValues(1, 1);
      std::swap(stack_.back(), stack_[stack_.size() - 2]);
      break;
    case kNew:
      replace(SlotType(Tag::kUninitialized, instruction.bci()), kTopType);
      push(SlotType(Tag::kUninitialized, instruction.bci()));
      break;
    case kNewarray:
      pop(kIntType);
      push(SlotType::arrayOf(BasicType{instruction.u8(1)}));
      break;
    case kAnewarray: {
      pop(kIntType);
      const SlotType element = types_.ofClass(instruction.poolIndex());
      push(element.withDimensions(element.dimensions() + 1));
      break;
    }
    case kMultianewarray:
      for (int i = 0; i < instruction.u8(3); ++i) pop(kIntType);
      push(types_.ofClass(instruction.poolIndex()));
      break;
    case kArraylength:
      popArray();
      push(kIntType);
      break;
    case kAthrow: pop(types_.throwable()); break;
    case kCheckcast:
    case kInstanceof:
      pop(types_.object());
      push(opcode == kCheckcast ? types_.ofClass(instruction.poolIndex()) : kIntType);
      break;
    case kIfnull:
    case kIfnonnull: popAnyReference(); break;
    case kJsr:
    case kJsrW: break;
    default: applyPlainEffect(instruction.info());
  }
}

// For an instruction that the opcode table describes in full.
void TypeFlow::applyPlainEffect(const OpcodeInfo& info) {
  const auto typeOf = [](char letter) { return SlotType::of(kindOf(basicTypeOf(letter))); };
  for (size_t i = info.pops.size(); i-- > 0;) {
    if (info.pops[i] != 'A') {
      pop(typeOf(info.pops[i]));
    } else if (types_.rules() != Rules::kInference) {
      popAnyReference();
    } else {
      pop(types_.object());
    }
  }
  if (!info.pushes.empty()) push(typeOf(info.pushes[0]));
}

void TypeFlow::push(SlotType type) {
  stack_.push_back(type);
  if (type.isWide()) stack_.push_back(kTopType);
  method_.require(stack_.size() <= method_.code().maxStack, "Operand stack overflow");
}

SlotType TypeFlow::popSlot() {
  method_.require(!stack_.empty(), "Operand stack underflow");
  const SlotType type = stack_.back();
  stack_.pop_back();
  return type;
}

SlotType TypeFlow::pop(SlotType expected) {
  SlotType found = popSlot();
  if (expected.isWide() && found == kTopType) found = popSlot();
  if (!types_.isAssignable(found, expected)) failOperand(found, types_.describe(expected));
  return found;
}

SlotType TypeFlow::popAnyReference() {
  const SlotType found = popSlot();
  if (!found.isInitialized() && !found.isUninitialized()) failOperand(found, "a reference");
  return found;
}

SlotType TypeFlow::popArray() {
  const SlotType found = popSlot();
  if (!found.isArray() && found != kNullType) failOperand(found, "an array");
  return found;
}

void TypeFlow::failOperand(SlotType found, std::string_view expected) const {
  method_.failType("Bad type on operand stack", found, expected);
}

// The `count` slots that lie under `depth` others must not begin in the middle of a value.
void TypeFlow::requireWholeValues(size_t depth, size_t count) const {
  method_.require(depth + count <= stack_.size(), "Operand stack underflow");
  const size_t end = stack_.size() - depth;
  for (size_t slot = end - count; slot < end; slot += stack_[slot].isWide() ? 2 : 1) {
    if (stack_[slot] == kTopType) failOperand(kTopType, "a whole value");
  }
}

void TypeFlow::duplicate(size_t count, size_t under) {
  requireWholeValues(0, count);
  requireWholeValues(count, under);
  method_.require(stack_.size() + count <= method_.code().maxStack, "Operand stack overflow");
  const auto shift = static_cast<ptrdiff_t>(count);
  stack_.resize(stack_.size() + count);
  const auto insertion = stack_.end() - static_cast<ptrdiff_t>(2 * count + under);
  std::copy_backward(insertion, stack_.end() - shift, stack_.end());
  std::copy(stack_.end() - shift, stack_.end(), insertion);
}

void TypeFlow::accessLocal(const LocalAccess& access) {
  const bool isReference = access.kind == Kind::kReference;
  const SlotType primitive = SlotType::of(access.kind);
  if (access.use == LocalAccess::Use::kStore) {
    if (!isReference) return store(access.slot, pop(primitive));
    const bool isAddress = !stack_.empty() && stack_.back().is(Tag::kReturnAddress);
    return store(access.slot, isAddress ? popSlot() : popAnyReference());
  }
  const SlotType found = frame().local(access.slot);
  if (isReference ? !found.isInitialized() && !found.isUninitialized() : found != primitive) {
    method_.failType("Bad local variable type", found,
                     isReference ? "a reference" : types_.describe(primitive));
  }
  if (access.use == LocalAccess::Use::kLoad) push(found);
}

void TypeFlow::store(uint32_t slot, SlotType type) {
  const size_t end = slot + (type.isWide() ? 2 : 1);
  if (end > locals_.size()) {
    method_.spend(end - locals_.size());
    locals_.resize(end);
  }
  if (locals_[slot] == type) return;
  if (slot > 0 && locals_[slot - 1].isWide()) locals_[slot - 1] = kTopType;
  locals_[end - 1] = kTopType;
  locals_[slot] = type;
  localsChanged_ = true;
}

void TypeFlow::replace(SlotType from, SlotType to) {
  method_.spend(locals_.size() + stack_.size());
  std::ranges::replace(stack_, from, to);
  if (std::ranges::find(locals_, from) == locals_.end()) return;
  std::ranges::replace(locals_, from, to);
  localsChanged_ = true;
}

void TypeFlow::forgetNewObjects() {
  const auto isNew = [](SlotType type) { return type.is(Tag::kUninitialized); };
  std::ranges::replace_if(locals_, isNew, kTopType);
  std::ranges::replace_if(stack_, isNew, kTopType);
}

void TypeFlow::loadConstant(PoolIndex index) {
  using enum ConstantTag;
  switch (file_.tag(index)) {
    case kInteger: return push(kIntType);
    case kFloat: return push(SlotType(Tag::kFloat));
    case kLong: return push(SlotType(Tag::kLong));
    case kDouble: return push(SlotType(Tag::kDouble));
    case kString: return push(types_.named("java/lang/String"));
    case kClass: return push(types_.named("java/lang/Class"));
    case kMethodHandle: return push(types_.named("java/lang/invoke/MethodHandle"));
    case kMethodType: return push(types_.named("java/lang/invoke/MethodType"));
    default: return push(types_.ofField(file_.descriptorIndex(index)));
  }
}

void TypeFlow::accessArray(int family, bool stores) {
  using enum BasicType;
  static constexpr std::array kElements = {kInt,       kLong, kFloat, kDouble,
                                           kReference, kByte, kChar,  kShort};
  const BasicType element = kElements[family];
  const SlotType value = element == kReference ? types_.object() : SlotType::of(kindOf(element));
  if (stores) pop(value);
  pop(kIntType);
  const SlotType expected =
      element == kReference ? types_.object().withDimensions(1) : SlotType::arrayOf(element);
  const bool holdsBooleans =
      element == kByte && !stack_.empty() && stack_.back() == SlotType::arrayOf(kBoolean);
  const SlotType array = holdsBooleans ? popSlot() : pop(expected);
  if (stores) return;
  if (element != kReference) return push(value);
  push(array == kNullType ? kNullType : array.withDimensions(array.dimensions() - 1));
}

void TypeFlow::returnValue(Opcode opcode) {
  const auto kind = static_cast<Kind>(opcode - kIreturn);
  method_.require(
      kind == Kind::kReference ? result_.is(Tag::kReference) : result_ == SlotType::of(kind),
      "Wrong return type");
  if (kind != Kind::kVoid) pop(result_);
  method_.require(!thisIsUninitialized_ || kind != Kind::kVoid,
                  "Constructor must call super() or this() before return");
}

void TypeFlow::accessField(Instruction instruction) {
  const Opcode opcode = instruction.opcode();
  const PoolIndex field = instruction.poolIndex();
  const SlotType holder = types_.ofClass(file_.memberClass(field));
  method_.require(!holder.isArray() || types_.rules() != Rules::kChecking,
                  "Expecting reference to class");
  const SlotType value = types_.ofField(file_.descriptorIndex(field));
  const bool stores = opcode == kPutstatic || opcode == kPutfield;
  if (stores) pop(value);
  if (opcode == kGetfield || opcode == kPutfield) {
    // A constructor may set its own class's fields before it calls another constructor.
    if (stores && !stack_.empty() && stack_.back() == kUninitializedThisType &&
        types_.declaresField(field)) {
      popSlot();
    } else {
      checkProtected(field, pop(holder));
    }
  }
  if (!stores) push(value);
}

void TypeFlow::invoke(Instruction instruction) {
  const Opcode opcode = instruction.opcode();
  const PoolIndex callee = instruction.poolIndex();
  const TypeSystem::Signature signature = types_.signature(file_.descriptorIndex(callee));
  for (size_t i = signature.parameters.size(); i-- > 0;) pop(signature.parameters[i]);
  if (opcode != kInvokestatic && opcode != kInvokedynamic) {
    const SlotType holder = types_.ofClass(file_.memberClass(callee));
    if (opcode == kInvokevirtual) {
      checkProtected(callee, pop(holder));
    } else if (opcode == kInvokeinterface) {
      pop(holder);
    } else if (file_.utf8(file_.nameIndex(callee)) == "<init>") {
      construct(callee, holder);
    } else {
      checkSpecialCall(callee, holder);
      pop(types_.thisClass());
    }
  }
  if (!signature.result.is(Tag::kVoid)) push(signature.result);
}

void TypeFlow::checkSpecialCall(PoolIndex member, SlotType holder) {
  if (types_.rules() != Rules::kChecking) return;  // CheckedMethod::checkInvoke has checked it
  if (holder == types_.thisClass() || types_.isDirectSuperclass(holder)) return;
  method_.spend(file_.interfaces().size());
  if (types_.isDirectSuperinterface(holder)) return;
  method_.require(
      types_.isAssignable(types_.thisClass(), holder),
      "Bad invokespecial instruction: current class isn't assignable to reference class");
  method_.require(
      file_.tag(member) != ConstantTag::kInterfaceMethod,
      "Bad invokespecial instruction: interface method reference is in an indirect superinterface");
}

void TypeFlow::construct(PoolIndex constructor, SlotType holder) {
  const SlotType receiver = popSlot();
  SlotType constructed = types_.thisClass();
  if (receiver == kUninitializedThisType) {
    method_.require(holder == constructed || types_.isDirectSuperclass(holder),
                    "Bad <init> method call");
  } else {
    if (!receiver.is(Tag::kUninitialized)) failOperand(receiver, "an uninitialized object");
    constructed = types_.ofClass(method_.at(receiver.payload()).poolIndex());
    method_.require(holder == constructed, "Call to wrong <init> method");
    checkProtected(constructor, constructed);
  }
  replace(receiver, constructed);
  // The constructor may throw when it has done all or none of its work, so a handler must accept
  // the object both initialized and not. That makes the object unusable in the handler.
  if (localsChanged_) reachHandlers();
  if (receiver != kUninitializedThisType) return;
  thisIsUninitialized_ = false;
  localsChanged_ = true;
}

// JVMS 4.10.1.8
void TypeFlow::checkProtected(PoolIndex member, SlotType receiver) {
  if (receiver == types_.thisClass() || !types_.isProtectedAccess(member)) return;
  // Arrays make Object's clone public.
  if (receiver.isArray() && file_.nameAndType(member).name == "clone") return;
  const bool isMerelyObject = receiver == types_.object();
  if (isMerelyObject || !types_.isAssignable(receiver, types_.thisClass())) {
    method_.failType("Bad access to protected data", receiver, file_.name());
  }
}

}  // namespace breve
