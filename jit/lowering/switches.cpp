#include "jit/lowering/switches.h"

#include <vector>

namespace breve::jit {
namespace {

// Up to this many cases, comparing with each is as quick as a table or a search.
constexpr size_t kMostComparedCases = 4;
// A table may have this many entries for each case.
constexpr int64_t kSparsestTable = 3;

}  // namespace

void emitSwitch(MacroAssembler& code, Register key, Register temporary,
                std::span<const SwitchCase> cases, Label otherwise) {
  if (cases.size() <= kMostComparedCases) {
    for (const SwitchCase& each : cases)
      code.branch(Condition::kEqual, Kind::kInt, key, each.key, each.target);
    code.jump(otherwise);
    return;
  }
  const int64_t lowest = cases.front().key;
  const int64_t span = cases.back().key - lowest + 1;
  if (span <= kSparsestTable * std::ssize(cases)) {
    std::vector<Label> targets(span, otherwise);
    for (const SwitchCase& each : cases) targets[each.key - lowest] = each.target;
    if (lowest != 0) code.binary(BinaryOperation::kSubtract, Kind::kInt, temporary, key, lowest);
    const Register index = lowest != 0 ? temporary : key;
    code.branch(Condition::kAboveOrEqual, Kind::kInt, index, span, otherwise);
    code.jumpThroughTable(index, targets);
    return;
  }
  const size_t middle = cases.size() / 2;
  const Label upperHalf = code.newLabel();
  code.branch(Condition::kGreaterOrEqual, Kind::kInt, key, cases[middle].key, upperHalf);
  emitSwitch(code, key, temporary, cases.first(middle), otherwise);
  code.bind(upperHalf);
  emitSwitch(code, key, temporary, cases.subspan(middle), otherwise);
}

}  // namespace breve::jit
