// What each opcode becomes.
#include "vm/execution/instructions.h"

#include <bit>

#include "jit/code/runtime_calls.h"
#include "jit/lowering/arithmetic_opcodes.h"
#include "jit/optimizer/builder/builder.h"
#include "jit/routines/routines.h"
#include "vm/methods/stack_shuffle.h"

namespace breve::jit {

// NOLINTNEXTLINE(readability-function-cognitive-complexity,readability-function-size): a table
void Builder::instruction(const Instruction& instruction) {
  using enum Opcode;
  const Opcode opcode = instruction.opcode();
  const auto in = [opcode](Opcode first, Opcode last) { return isBetween(opcode, first, last); };
  const auto branchOn = [&](Opcode equal, Node* right) {
    branch(Predicate::compare(pop(), static_cast<Condition>(opcode - equal), right),
           instruction.branchTarget());
  };

  // clang-format off
  if (const auto access = instruction.localAccess()) {
    Node*& local = values_[access->slot];
    if (access->use == LocalAccess::Use::kLoad) push(local);
    else if (access->use == LocalAccess::Use::kStore) local = pop();
    else local = binary(BinaryOperation::kAdd, local, integer(instruction.increment()));
  }
  else if (instruction.isInvoke()) invoke(instruction);
  else if (in(kGetstatic, kPutfield)) accessField(instruction);
  else if (isShuffle(opcode)) depth_ = static_cast<uint32_t>(applyShuffle(shuffleOf(opcode), operands() + depth_) - operands());
  else if (in(kAconstNull, kSipush)) push(graph_.constant(kindOf(instruction.info().pushes), constantOf(instruction)));
  else if (in(kLdc, kLdc2W)) loadConstant(instruction.poolIndex());
  else if (in(kIadd, kDcmpg)) arithmetic(opcode);

  else if (in(kIfeq, kIfle)) branchOn(kIfeq, integer(0));
  else if (in(kIfIcmpeq, kIfIcmple)) branchOn(kIfIcmpeq, pop());
  else if (in(kIfAcmpeq, kIfAcmpne)) branchOn(kIfAcmpeq, pop());
  else if (in(kIfnull, kIfnonnull)) branchOn(kIfnull, null());
  else if (opcode == kGoto || opcode == kGotoW) continueAt(instruction.branchTarget());
  else if (instruction.isSwitch()) branchOnSwitch(instruction.switchTable());
  else if (in(kIreturn, kReturn)) returnFromMethod(opcode == kReturn ? nullptr : pop());

  else if (in(kIaload, kSaload)) loadElement(elementTypeOf(opcode));
  else if (in(kIastore, kSastore)) storeElement(elementTypeOf(opcode));
  else if (in(kNew, kAnewarray) || opcode == kMultianewarray) allocate(instruction);
  else if (in(kCheckcast, kInstanceof)) checkType(instruction.poolIndex(), opcode == kCheckcast);
  else if (opcode != kNop) {
    Node* object = pop();
    checkNull(object);
    if (!isLive()) return;
    if (opcode == kArraylength) push(lengthOf(object));
    else if (opcode == kAthrow) dispatchException(object);
    else if (opcode == kMonitorenter) enterMonitor(object, nextBci_);
    else add(op::MonitorExit{}, {object}, stateBefore());
  }
  // clang-format on
}

Node* Builder::binary(BinaryOperation operation, Node* left, Node* right) {
  return add(op::Binary{operation}, {left, right});
}

Node* Builder::narrow(BasicType type, Node* value) {
  if (value->kind != Kind::kInt || type == BasicType::kInt) return value;
  return add(op::Narrow{type}, {value});
}

void Builder::arithmetic(Opcode opcode) {
  using enum Arithmetic::Family;
  const Arithmetic meaning = arithmeticOf(opcode);
  const Kind kind = meaning.kind;
  Node* last = pop();
  if (meaning.family == kNegate) {
    push(add(op::Unary{UnaryOperation::kNegate, kind}, {last}));
  } else if (meaning.family == kConvert) {
    push(add(op::Convert{meaning.result}, {last}));
  } else if (meaning.family == kNarrow) {
    push(narrow(meaning.narrowed, last));
  } else if (meaning.family == kCompare) {
    push(add(op::Compare{meaning.ifUnordered}, {pop(), last}));
  } else if (isFloat(kind) && meaning.operation == BinaryOperation::kRemainder) {
    push(callRoutine(remainderRoutine(kind), kind, {pop(), last}));
  } else {
    Node* first = pop();
    if (divides(meaning.operation) && !isFloat(kind)) {
      check(Predicate::compare(last, Condition::kNotEqual, graph_.constant(kind, 0)),
            DeoptCause::kDivisionByZero, runtimeCalls().divisionByZero, {});
    }
    if (isLive()) push(binary(meaning.operation, first, last));
  }
}

void Builder::loadConstant(PoolIndex index) {
  Class& source = method_.source();
  const ConstantTag tag = source.file->tag(index);
  const Kind kind = kindOfConstant(*source.file, index);
  if (kind != Kind::kReference && tag != ConstantTag::kDynamic) {
    push(graph_.constant(kind, slotCount(kind) == 2
                                   ? static_cast<int64_t>(source.file->bits64(index))
                                   : source.file->bits32(index)));
    return;
  }
  if (Node* constant = inquiry_.poolConstant(source, index)) {
    push(kind == Kind::kReference ? constant : inquiry_.unboxed(*constant));
  } else {
    giveUpUnresolved();
  }
}

void Builder::returnFromMethod(Node* result) {
  if (result != nullptr) result = narrow(method_.result, result);
  if (lock() != nullptr) add(op::MonitorExit{}, {lock()}, stateBefore());
  if (method_.isConstructor() && hasFinalInstanceField(*method_.holder))
    add(op::MemoryFence{Fence::kStoreStore});
  if (caller_ == nullptr) {
    terminate(result == nullptr ? make(op::Return{}) : make(op::Return{}, {result}));
    return;
  }
  std::ranges::fill(values_, nullptr);
  depth_ = 0;
  if (result != nullptr) push(result);
  returns_.push_back(suspend());
}

}  // namespace breve::jit
