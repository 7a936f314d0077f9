#include "vm/verifier/type_inference.h"

#include <limits>
#include <set>
#include <unordered_map>

#include "vm/verifier/type_flow.h"

namespace breve {
namespace {

constexpr uint32_t kNowhere = std::numeric_limits<uint32_t>::max();
constexpr uint32_t kMainBody = kNowhere - 1;
// Nested subroutines multiply the blocks. A method without any has at most a fraction of this many.
constexpr size_t kMostBlocks = size_t{1} << 18;

// For each instruction, the outermost subroutine (by its first offset) that reaches it. A jump or
// an exception that goes to a caller's code has left the subroutine without a ret.
std::vector<uint32_t> findOwners(CheckedMethod& method) {
  std::vector<uint32_t> owners(method.length(), kNowhere);
  std::vector<uint32_t> subroutines = {kMainBody};
  for (size_t i = 0; i < subroutines.size(); ++i) {
    const uint32_t owner = subroutines[i];
    std::vector<uint32_t> pending;
    const auto claim = [&](uint32_t bci) {
      if (bci == method.length() || owners[bci] != kNowhere) return;
      owners[bci] = owner;
      pending.push_back(bci);
    };
    claim(owner == kMainBody ? 0 : owner);
    while (!pending.empty()) {
      const Instruction instruction = method.at(pending.back());
      pending.pop_back();
      if (isJsr(instruction.opcode())) {
        subroutines.push_back(instruction.branchTarget());
      } else {
        instruction.forEachTarget(claim);
      }
      if ((instruction.info().flags & kStops) == 0) claim(instruction.nextBci());
      method.spend(method.code().handlers.size());
      for (const ExceptionHandler& handler : method.code().handlers) {
        if (handler.covers(instruction.bci())) claim(handler.handler);
      }
    }
  }
  return owners;
}

class TypeInference final : TypeFlow {
 public:
  explicit TypeInference(CheckedMethod& method) : TypeFlow(method) {
    if (method.hasSubroutines()) owners_ = findOwners(method);
  }

  std::vector<FlowBlock> run() {
    mergeInto(0, 0, frame());
    while (!changed_.empty()) {
      current_ = changed_.extract(changed_.begin()).value().second;
      interpretBlock();
    }
    return std::move(blocks_);
  }

 private:
  struct SubroutineCall {
    uint32_t caller;  // an index into calls_
    uint32_t subroutine;
    uint32_t returnBci;
    uint32_t retBci = kNowhere;
  };

  struct EntryTypes {
    std::vector<SlotType> locals;
    std::vector<SlotType> stack;
    bool thisIsUninitialized = false;
  };

  static uint64_t keyOf(uint32_t call, uint32_t bci) { return uint64_t{call} << 32 | bci; }

  FlowBlock& block() { return blocks_[current_]; }

  void interpretBlock() {
    const EntryTypes& entry = entries_[current_];
    setFrame({entry.locals, entry.stack, entry.thisIsUninitialized});
    block().successors.clear();
    Instruction instruction = method().at(block().start);
    for (execute(instruction); !endsBlock(instruction); execute(instruction)) {
      instruction = method().at(instruction.nextBci());
    }
    block().end = instruction.nextBci();
    method().spend(block().end - block().start);
    if (isJsr(instruction.opcode())) return callSubroutine(instruction);
    if (instruction.opcode() == Opcode::kRet) return leaveSubroutine(instruction);
    const auto goTo = [&](uint32_t bci) { addSuccessor(callOwning(bci, block().call), bci); };
    instruction.forEachTarget(goTo);
    if ((instruction.info().flags & kStops) == 0) goTo(instruction.nextBci());
  }

  bool endsBlock(Instruction instruction) const {
    const uint32_t next = instruction.nextBci();
    return (instruction.info().flags & (kBranches | kStops)) != 0 || next == method().length() ||
           method().hasMark(next, CheckedMethod::kIsTarget | CheckedMethod::kBoundsTryRange);
  }

  // The innermost of the calls in progress that satisfies `test`.
  uint32_t findCall(uint32_t call, const auto& test) const {
    for (; call != kNowhere && !test(call); call = calls_[call].caller) method().spend(1);
    return call;
  }

  uint32_t callOwning(uint32_t bci, uint32_t call) const {
    method().require(bci < method().length(), "Falling off the end of the code");
    if (call == 0) return 0;
    const uint32_t owner =
        findCall(call, [&](uint32_t each) { return calls_[each].subroutine == owners_[bci]; });
    return owner == kNowhere ? call : owner;
  }

  void callSubroutine(Instruction jsr) {
    const uint32_t caller = block().call;
    const uint32_t subroutine = jsr.branchTarget();
    const auto isSame = [&](uint32_t call) { return calls_[call].subroutine == subroutine; };
    method().require(findCall(caller, isSame) == kNowhere, "Recursive call to jsr entry");
    const auto [call, isNew] = callNumbers_.try_emplace(keyOf(caller, jsr.bci()), calls_.size());
    if (isNew) calls_.push_back({caller, subroutine, jsr.nextBci()});
    forgetNewObjects();
    matchOtherCallers(subroutine);
    push(SlotType(SlotType::Tag::kReturnAddress, call->second));
    addSuccessor(call->second, subroutine);
  }

  // All callers of a subroutine must agree on the operands that lie under its return address.
  void matchOtherCallers(uint32_t subroutine) {
    const FrameTypes operands{.stack = frame().stack};
    const auto [known, isFirst] = callerOperands_.try_emplace(subroutine);
    if (isFirst) known->second.stack.assign(operands.stack.begin(), operands.stack.end());
    widen(known->second, operands);
  }

  void leaveSubroutine(Instruction ret) {
    const SlotType address = frame().local(ret.localOperand());
    if (!address.is(SlotType::Tag::kReturnAddress)) {
      method().failType("Bad local variable type", address, "a return address");
    }
    const auto isSame = [&](uint32_t call) { return call == address.payload(); };
    method().require(findCall(block().call, isSame) != kNowhere, "Illegal return from subroutine");
    SubroutineCall& call = calls_[address.payload()];
    method().require(call.retBci == kNowhere || call.retBci == ret.bci(),
                     "Multiple returns to single jsr");
    call.retBci = ret.bci();
    forgetNewObjects();
    addSuccessor(callOwning(call.returnBci, call.caller), call.returnBci);
  }

  void addSuccessor(uint32_t call, uint32_t bci) {
    const uint32_t successor = mergeInto(call, bci, frame());
    method().spend(1);
    block().successors.push_back(successor);
  }

  void reachHandler(uint32_t row, const FrameTypes& frame) override {
    method().require(method().code().maxStack > 0, "Operand stack overflow");
    const uint32_t bci = method().code().handlers[row].handler;
    const uint32_t handler = mergeInto(callOwning(bci, block().call), bci, frame);
    // Rows come in ascending order, and the same ones each time.
    if (!block().catches.empty() && block().catches.back().row >= row) return;
    method().keep(sizeof(FlowBlock::Catch) / sizeof(SlotType));
    block().catches.push_back({row, handler});
  }

  // Merges `frame` into the block that starts at `bci`, and returns the block's number.
  uint32_t mergeInto(uint32_t call, uint32_t bci, const FrameTypes& frame) {
    const auto [found, isNew] = blockNumbers_.try_emplace(keyOf(call, bci), blocks_.size());
    const uint32_t number = found->second;
    if (isNew) {
      method().require(blocks_.size() < kMostBlocks, "Too many nested subroutine calls");
      method().keep(frame.locals.size() + frame.stack.size());
      if (!owners_.empty()) matchOtherCalls(bci, frame);
      blocks_.push_back({.call = call, .start = bci});
      entries_.push_back({{frame.locals.begin(), frame.locals.end()},
                          {frame.stack.begin(), frame.stack.end()},
                          frame.thisIsUninitialized});
    }
    if (isNew || widen(entries_[number], frame)) changed_.emplace(bci, number);
    return number;
  }

  // An instruction has one stack height, whichever calls of subroutines lead to it (JVMS 4.9.2).
  void matchOtherCalls(uint32_t bci, const FrameTypes& frame) {
    const size_t height = heights_.try_emplace(bci, frame.stack.size()).first->second;
    method().require(height == frame.stack.size(), "Inconsistent stack height");
  }

  // Returns whether anything changed.
  bool widen(EntryTypes& entry, const FrameTypes& frame) {
    // A look-up of the block costs about as much as this many slots.
    constexpr size_t kLookUpCost = 8;
    method().spend(kLookUpCost + entry.locals.size() + entry.stack.size());
    method().require(entry.stack.size() == frame.stack.size(), "Inconsistent stack height");
    bool changed = frame.thisIsUninitialized && !entry.thisIsUninitialized;
    entry.thisIsUninitialized = entry.thisIsUninitialized || frame.thisIsUninitialized;
    const auto widenSlot = [&](SlotType& slot, SlotType incoming) {
      const SlotType merged = types().merge(slot, incoming);
      changed = changed || merged != slot;
      slot = merged;
    };
    for (size_t i = 0; i < entry.stack.size(); ++i) {
      if (entry.stack[i] == frame.stack[i]) continue;
      widenSlot(entry.stack[i], frame.stack[i]);
      method().require(entry.stack[i] != kTopType, "Mismatched stack types");
    }
    for (size_t i = 0; i < entry.locals.size(); ++i) widenSlot(entry.locals[i], frame.local(i));
    return changed;
  }

  std::vector<uint32_t> owners_;
  std::vector<SubroutineCall> calls_ = {{kNowhere, kMainBody, kNowhere}};
  std::unordered_map<uint64_t, uint32_t> callNumbers_;       // by caller and the offset of the jsr
  std::unordered_map<uint32_t, EntryTypes> callerOperands_;  // by subroutine
  std::unordered_map<uint32_t, size_t> heights_;             // by offset
  std::vector<FlowBlock> blocks_;
  std::vector<EntryTypes> entries_;                      // one for each block
  std::unordered_map<uint64_t, uint32_t> blockNumbers_;  // by call and offset
  std::set<std::pair<uint32_t, uint32_t>> changed_;      // offset and block, to go in code order
  uint32_t current_ = 0;
};

}  // namespace

std::vector<FlowBlock> inferTypes(CheckedMethod& method) { return TypeInference(method).run(); }

}  // namespace breve
