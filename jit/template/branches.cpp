// Comparisons, conditional branches and switches.
#include "jit/lowering/switches.h"
#include "jit/template/templates.h"

namespace breve::jit {
namespace {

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
  std::vector<SwitchCase> cases(table.size());
  for (uint32_t i = 0; i < table.size(); ++i) {
    cases[i] = {table.key(i),
                table.target(i) == table.defaultTarget() ? otherwise : edgeTo(table.target(i))};
  }
  emitSwitch(code_, key, index, cases, otherwise);
}

}  // namespace breve::jit
