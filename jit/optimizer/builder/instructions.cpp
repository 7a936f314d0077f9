// What each opcode becomes.
#include "vm/execution/instructions.h"

#include <bit>

#include "jit/engine/runtime_calls.h"
#include "jit/lowering/arithmetic_opcodes.h"
#include "jit/optimizer/builder/builder.h"
#include "jit/routines/routines.h"
#include "vm/analysis/stack_shuffle.h"

namespace breve::jit {

// NOLINTNEXTLINE(readability-function-cognitive-complexity,readability-function-size): a table
void Builder::instruction(const Instruction& instruction) {
  using enum Opcode;
  const Opcode op = instruction.opcode();
  const auto in = [op](Opcode first, Opcode last) { return isBetween(op, first, last); };
  const auto branchOn = [&](Opcode equal, Node* right) {
    branch(comparison(Op::kBranch, static_cast<Condition>(op - equal), pop(), right),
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
  else if (isShuffle(op)) depth_ = static_cast<uint32_t>(applyShuffle(shuffleOf(op), operands() + depth_) - operands());
  else if (in(kAconstNull, kSipush)) push(graph_.constant(kindOf(instruction.info().pushes), constantOf(instruction)));
  else if (in(kLdc, kLdc2W)) loadConstant(instruction.poolIndex());
  else if (in(kIadd, kDcmpg)) arithmetic(op);

  else if (in(kIfeq, kIfle)) branchOn(kIfeq, integer(0));
  else if (in(kIfIcmpeq, kIfIcmple)) branchOn(kIfIcmpeq, pop());
  else if (in(kIfAcmpeq, kIfAcmpne)) branchOn(kIfAcmpeq, pop());
  else if (in(kIfnull, kIfnonnull)) branchOn(kIfnull, graph_.constant(Kind::kReference, 0));
  else if (op == kGoto || op == kGotoW) continueAt(instruction.branchTarget());
  else if (instruction.isSwitch()) branchOnSwitch(instruction.switchTable());
  else if (in(kIreturn, kReturn)) returnFromMethod(op == kReturn ? nullptr : pop());

  else if (in(kIaload, kSaload)) loadElement(elementTypeOf(op));
  else if (in(kIastore, kSastore)) storeElement(elementTypeOf(op));
  else if (in(kNew, kAnewarray) || op == kMultianewarray) allocate(instruction);
  else if (in(kCheckcast, kInstanceof)) checkType(instruction.poolIndex(), op == kCheckcast);
  else if (op != kNop) {
    Node* object = pop();
    checkNull(object);
    if (!isLive()) return;
    if (op == kArraylength) push(loadImmutable(object, kArrayLengthOffset));
    else if (op == kAthrow) dispatchException(object);
    else if (op == kMonitorenter) enterMonitor(object, nextBci_);
    else add({.op = Op::kMonitorExit, .state = stateBefore()}, {object});
  }
  // clang-format on
}

Node* Builder::binary(BinaryOperation operation, Node* left, Node* right) {
  return add(binaryNode(operation, left->kind), {left, right});
}

Node* Builder::narrow(BasicType type, Node* value) {
  if (value->kind != Kind::kInt || type == BasicType::kInt) return value;
  return add({.op = Op::kNarrow, .kind = Kind::kInt, .memoryType = type}, {value});
}

void Builder::arithmetic(Opcode opcode) {
  using enum Arithmetic::Family;
  const Arithmetic meaning = arithmeticOf(opcode);
  const Kind kind = meaning.kind;
  Node* last = pop();
  if (meaning.family == kNegate) {
    push(add({.op = Op::kUnary,
              .kind = kind,
              .operandKind = kind,
              .variant = static_cast<uint8_t>(UnaryOperation::kNegate)},
             {last}));
  } else if (meaning.family == kConvert) {
    push(add({.op = Op::kConvert, .kind = meaning.result, .operandKind = kind}, {last}));
  } else if (meaning.family == kNarrow) {
    push(narrow(meaning.narrowed, last));
  } else if (meaning.family == kCompare) {
    push(add(
        {.op = Op::kCompare, .kind = Kind::kInt, .operandKind = kind, .value = meaning.ifUnordered},
        {pop(), last}));
  } else if (isFloat(kind) && meaning.operation == BinaryOperation::kRemainder) {
    push(callRoutine(remainderRoutine(kind), kind, std::array{pop(), last}));
  } else {
    Node* first = pop();
    if (divides(meaning.operation) && !isFloat(kind)) {
      check(comparison(Op::kGuard, Condition::kNotEqual, last, graph_.constant(kind, 0)),
            DeoptCause::kDivisionByZero, runtimeCalls().throwDivisionByZero, {});
    }
    if (isLive()) push(binary(meaning.operation, first, last));
  }
}

void Builder::loadConstant(PoolIndex index) {
  Class& holder = *method_.holder;
  const ConstantTag tag = holder.file->tag(index);
  const Kind kind = kindOfConstant(*holder.file, index);
  if (kind != Kind::kReference && tag != ConstantTag::kDynamic) {
    push(graph_.constant(kind, slotCount(kind) == 2
                                   ? static_cast<int64_t>(holder.file->bits64(index))
                                   : holder.file->bits32(index)));
    return;
  }
  if (Node* constant = inquiry_.poolConstant(holder, index)) {
    push(kind == Kind::kReference ? constant : inquiry_.unboxed(*constant));
  } else {
    giveUpUnresolved();
  }
}

void Builder::returnFromMethod(Node* result) {
  if (result != nullptr) result = narrow(method_.result, result);
  if (lock() != nullptr) add({.op = Op::kMonitorExit, .state = stateBefore()}, {lock()});
  if (method_.isConstructor() && hasFinalInstanceField(*method_.holder))
    add({.op = Op::kFence, .variant = static_cast<uint8_t>(Fence::kStoreStore)});
  if (caller_ == nullptr) {
    terminate(result == nullptr ? make({.op = Op::kReturn}) : make({.op = Op::kReturn}, {result}));
    return;
  }
  std::ranges::fill(values_, nullptr);
  depth_ = 0;
  if (result != nullptr) push(result);
  returns_.push_back(suspend());
}

}  // namespace breve::jit
