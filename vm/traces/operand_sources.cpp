#include "vm/traces/operand_sources.h"

#include <set>

#include "vm/methods/stack_shuffle.h"

namespace breve {
namespace {

constexpr uint32_t kUnknown = UINT32_MAX;
constexpr uint32_t kTrackedLocals = 64;
// Bounds time and memory for a method with a freakishly deep stack, whose message is then shorter.
constexpr size_t kMostSlotsCopied = 1'000'000;

struct StackEffect {
  uint32_t popped = 0;
  uint32_t pushed = 0;
};

uint32_t slotsOfKinds(std::string_view letters) {
  uint32_t slots = 0;
  for (const char letter : letters) slots += slotCount(kindOf(basicTypeOf(letter)));
  return slots;
}

StackEffect effectOf(const ClassFile& file, const Instruction& instruction) {
  using enum Opcode;
  const Opcode opcode = instruction.opcode();
  if (isBetween(opcode, kGetstatic, kInvokedynamic)) {
    const std::string_view descriptor = file.nameAndType(instruction.poolIndex()).descriptor;
    if (instruction.isInvoke()) {
      const uint32_t receiver = opcode == kInvokestatic || opcode == kInvokedynamic ? 0 : 1;
      return {receiver + parameterSlots(descriptor), slotCount(kindOf(returnType(descriptor)))};
    }
    const uint32_t receiver = opcode == kGetfield || opcode == kPutfield ? 1 : 0;
    const uint32_t value = slotCount(kindOf(descriptor));
    if (opcode == kGetstatic || opcode == kGetfield) return {receiver, value};
    return {receiver + value, 0};
  }
  switch (opcode) {
    case kLdc:
    case kLdcW:
    case kJsr:
    case kJsrW: return {0, 1};
    case kLdc2W: return {0, 2};
    case kCheckcast: return {};
    case kMultianewarray: return {instruction.u8(3), 1};
    default:
      return {slotsOfKinds(instruction.info().pops), slotsOfKinds(instruction.info().pushes)};
  }
}

// False if the stack is too short.
bool execute(const ClassFile& file, const Instruction& instruction, std::vector<uint32_t>& stack) {
  if (isShuffle(instruction.opcode())) {
    const StackShuffle shuffle = shuffleOf(instruction.opcode());
    const size_t depth = stack.size();
    if (depth < shuffle.taken) return false;
    stack.resize(depth + shuffle.left.size());
    stack.resize(applyShuffle(shuffle, stack.data() + depth) - stack.data());
    return true;
  }
  const StackEffect effect = effectOf(file, instruction);
  if (stack.size() < effect.popped) return false;
  stack.resize(stack.size() - effect.popped);
  stack.insert(stack.end(), effect.pushed, instruction.bci());
  return true;
}

uint64_t localsWrittenBy(const Instruction& instruction) {
  const std::optional<LocalAccess> access = instruction.localAccess();
  if (!access || access->use != LocalAccess::Use::kStore || access->slot >= kTrackedLocals)
    return 0;
  return uint64_t{slotCount(access->kind) == 2 ? 3U : 1U} << access->slot;
}

}  // namespace

OperandSources::OperandSources(const ClassFile& file, const Code& code, uint32_t goal) {
  std::set<uint32_t> pending;
  size_t slotsCopied = 0;
  const auto flowTo = [&](uint32_t bci, const State& state) {
    slotsCopied += state.stack.size();
    if (bci < code.bytes.size() && slotsCopied <= kMostSlotsCopied && reach(bci, state)) {
      pending.insert(bci);
    }
  };
  flowTo(0, {});
  for (const ExceptionHandler& handler : code.handlers) flowTo(handler.handler, {{kUnknown}});

  while (!pending.empty() && *pending.begin() != goal) {
    const Instruction instruction(code.bytes, pending.extract(pending.begin()).value());
    const State& before = states_.at(instruction.bci());
    State after = before;
    if (!execute(file, instruction, after.stack)) continue;
    after.writtenLocals |= localsWrittenBy(instruction);
    instruction.forEachTarget([&](uint32_t target) { flowTo(target, after); });
    if ((instruction.info().flags & kStops) == 0) {
      flowTo(instruction.nextBci(), isJsr(instruction.opcode()) ? before : after);
    }
  }
}

// Returns whether this is the first path to get there.
bool OperandSources::reach(uint32_t bci, const State& state) {
  const auto [place, isFirst] = states_.try_emplace(bci, state);
  if (isFirst) return true;
  State& joined = place->second;
  joined.writtenLocals |= state.writtenLocals;
  for (size_t i = 0; i < joined.stack.size(); ++i) {
    if (i >= state.stack.size() || joined.stack[i] != state.stack[i]) joined.stack[i] = kUnknown;
  }
  return false;
}

std::optional<uint32_t> OperandSources::sourceOf(uint32_t bci, uint32_t depth) const {
  const auto found = states_.find(bci);
  if (found == states_.end() || depth >= found->second.stack.size()) return std::nullopt;
  const uint32_t source = found->second.stack.rbegin()[depth];
  return source == kUnknown ? std::nullopt : std::optional(source);
}

bool OperandSources::mayBeWritten(uint32_t bci, uint32_t slot) const {
  return slot >= kTrackedLocals || (states_.at(bci).writtenLocals >> slot & 1) != 0;
}

}  // namespace breve
