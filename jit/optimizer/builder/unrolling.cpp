// A loop whose few iterations are known is read once for each. Its indices become constants, which
// lets escape analysis remove a small array, such as that of a call with variable arguments.
#include "jit/lowering/arithmetic_opcodes.h"
#include "jit/optimizer/builder/builder.h"

namespace breve::jit {
namespace {

constexpr int64_t kMostIterations = 8;
// Of all the iterations together.
constexpr int64_t kMostUnrolledBytes = 400;
constexpr int64_t kMostBytesToRemoveArray = 1000;
// For what may be inlined there.
constexpr int64_t kBytesPerCall = 50;

}  // namespace

bool Builder::holdsNewArray() const {
  return std::ranges::any_of(std::span(values_).first(body_.maxLocals), [](const Node* local) {
    return local != nullptr && local->is<op::NewArray>() && local->inputs[0]->isConstant();
  });
}

// The header is `index, limit, if_icmpge`, where the limit may be an array's length.
bool Builder::isWorthUnrolling() {
  std::vector<const Node*> operands;
  const Block& header = *step_->block;
  for (uint32_t bci = header.start; bci < header.last; bci = body_.instructionAt(bci).nextBci()) {
    const Instruction instruction = body_.instructionAt(bci);
    const auto access = instruction.localAccess();
    if (access && access->use == LocalAccess::Use::kLoad) {
      operands.push_back(values_[access->slot]);
    } else if (isBetween(instruction.opcode(), Opcode::kIconst0, Opcode::kIconst5) ||
               instruction.opcode() == Opcode::kBipush) {
      operands.push_back(integer(constantOf(instruction)));
    } else if (instruction.opcode() == Opcode::kArraylength && !operands.empty() &&
               operands.back()->is<op::NewArray>()) {
      operands.back() = operands.back()->inputs[0];
    } else {
      return false;
    }
  }
  if (body_.instructionAt(header.last).opcode() != Opcode::kIfIcmpge || operands.size() != 2)
    return false;
  if (!operands[0]->isConstant() || !operands[1]->isConstant()) return false;
  int64_t bytes = 0;
  for (const size_t member : step_->members) {
    const Step& step = plan_.steps()[member];
    if (step.isLoopHeader() && &step != step_) return false;
    bytes += step.block->end - step.block->start;
    // What is inlined would be copied too.
    for (uint32_t bci = step.block->start; bci < step.block->end;
         bci = body_.instructionAt(bci).nextBci()) {
      if (body_.instructionAt(bci).isInvoke()) bytes += kBytesPerCall;
    }
  }
  const int64_t iterations = operands[1]->bits() - operands[0]->bits();
  return iterations <= kMostIterations &&
         iterations * bytes <= (holdsNewArray() ? kMostBytesToRemoveArray : kMostUnrolledBytes);
}

bool Builder::unroll(size_t header) {
  const Step& loop = plan_.steps()[header];
  for (int64_t iteration = 0; iteration <= kMostIterations && isWorthUnrolling(); ++iteration) {
    readBlock();
    for (const size_t member : std::span(loop.members).subspan(1)) {
      if (enterStep(member)) readBlock();
    }
    if (!enterStep(header)) return true;
  }
  return false;
}

}  // namespace breve::jit
