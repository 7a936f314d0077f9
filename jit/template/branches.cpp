// Comparisons, conditional branches and switches.
#include "jit/code/calling_convention.h"
#include "jit/template/templates.h"

namespace breve::jit {
namespace {

// Up to this many cases, comparing with each is as quick as a table or a search.
constexpr uint32_t kMostComparedCases = 4;

bool holds(Condition condition, int64_t left, int64_t right) {
  const std::array outcomes = {left == right, left != right,  (left < right),
                               left >= right, (left > right), left <= right};
  return outcomes[static_cast<size_t>(condition)];
}

}  // namespace

void Templates::branchOnValues(Condition condition, Kind kind, bool hasRight,
                               const Instruction& branch) {
  const Operand right = hasRight ? frame_.popOperand() : 0;
  if (frame_.top().isConstant() && !right.isRegister()) {
    if (holds(condition, frame_.popOperand().value(), right.value())) jumpTo(branch.branchTarget());
    return;
  }
  const Register left = frame_.popRegister();
  frame_.flushOperands();
  code_.branch(condition, kind, left, right, edgeTo(branch.branchTarget()));
}

// The three-way result is nearly always tested at once, and then never made.
void Templates::compare(Kind kind, int ifUnordered) {
  const auto branch = following();
  if (!branch || !isBetween(branch->opcode(), Opcode::kIfeq, Opcode::kIfle)) {
    const Register right = frame_.popRegister();
    const Register left = frame_.popRegister();
    const Register destination = result(Kind::kInt);
    code_.compare(kind, destination, left, right, ifUnordered);
    frame_.push(Kind::kInt, destination);
    return;
  }
  nextBci_ = branch->nextBci();
  const auto condition = static_cast<Condition>(branch->opcode() - Opcode::kIfeq);
  if (!isFloat(kind)) {
    branchOnValues(condition, kind, true, *branch);
    return;
  }
  const Register right = frame_.popRegister();
  const Register left = frame_.popRegister();
  frame_.flushOperands();
  code_.branchFloat(condition, kind, left, right, holds(condition, ifUnordered, 0),
                    edgeTo(branch->branchTarget()));
}

void Templates::branchOnSwitch() {
  const SwitchTable table = current_.switchTable();
  const Register key = frame_.popRegister();
  const Register index = frame_.temporary();
  frame_.flushOperands();
  const Label otherwise = edgeTo(table.defaultTarget());
  if (!table.isDense() || table.size() <= kMostComparedCases) {
    searchSwitch(key, table, 0, table.size(), otherwise);
    return;
  }
  std::vector<Label> targets(table.size());
  for (uint32_t i = 0; i < table.size(); ++i) {
    targets[i] = table.target(i) == table.defaultTarget() ? otherwise : edgeTo(table.target(i));
  }
  code_.binary(BinaryOperation::kSubtract, Kind::kInt, index, key, table.key(0));
  code_.branch(Condition::kAboveOrEqual, Kind::kInt, index, table.size(), otherwise);
  code_.jumpThroughTable(index, targets);
}

void Templates::searchSwitch(Register key, const SwitchTable& table, uint32_t from, uint32_t to,
                             Label otherwise) {
  if (to - from <= kMostComparedCases) {
    for (uint32_t i = from; i < to; ++i) {
      code_.branch(Condition::kEqual, Kind::kInt, key, table.key(i), edgeTo(table.target(i)));
    }
    code_.jump(otherwise);
    return;
  }
  const uint32_t middle = (from + to) / 2;
  const Label upperHalf = code_.newLabel();
  code_.branch(Condition::kGreaterOrEqual, Kind::kInt, key, table.key(middle), upperHalf);
  searchSwitch(key, table, from, middle, otherwise);
  code_.bind(upperHalf);
  searchSwitch(key, table, middle, to, otherwise);
}

}  // namespace breve::jit
