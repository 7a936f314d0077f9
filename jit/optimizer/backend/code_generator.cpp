#include "jit/optimizer/backend/code_generator.h"

#include <fmt/core.h>

#include "jit/engine/runtime_calls.h"
#include "jit/lowering/dispatch.h"
#include "jit/lowering/division.h"
#include "jit/lowering/objects.h"
#include "jit/lowering/switches.h"
#include "jit/optimizer/backend/vector_loop.h"
#include "jit/optimizer/inquiry.h"
#include "jit/routines/routines.h"

namespace breve::jit {
namespace {

using enum Condition;

// A block that runs less often than this, beside the one that leads to it, is moved out of the way.
constexpr float kColdShare = 0.02F;

bool dividesByConstant(const Node& node) {
  return node.dividesIntegers() && node.inputs[1]->isConstant() && node.inputs[1]->value != 0;
}

Address addressOf(Location place) {
  return place.area == Location::Area::kSlot ? Address{kFramePointer, offsetOfSlot(place.index)}
                                             : Address::at(kStackPointer, size_t{8} * place.index);
}

class CodeGenerator {
 public:
  CodeGenerator(const Graph& graph, const Schedule& schedule, CodeBuilder& code,
                OptimizedCode& optimized)
      : graph_(graph),
        schedule_(schedule),
        code_(code),
        optimized_(optimized),
        frameSize_((schedule.slots + schedule.outgoing + 1) / 2 * 16) {}

  uint32_t run() {
    for (size_t i = 0; i < graph_.blocks.size(); ++i) labels_.push_back(code_.newLabel());
    const std::vector<const BasicBlock*> layout = layOut();
    code_.beginSection("prologue");
    code_.enterFrame(frameSize_);
    for (size_t i = 0; i < layout.size(); ++i) {
      const BasicBlock& block = *layout[i];
      next_ = i + 1 < layout.size() ? layout[i + 1] : nullptr;
      if (i != 0 && block.loop != nullptr && !block.loop->contains(*layout[i - 1]) &&
          i < hotBlocks_)
        code_.alignLoop();
      code_.bind(labels_[block.index]);
      if (isLanding(block)) code_.resumeFrame(frameSize_);
      for (const Node* node : block.nodes) emit(*node);
    }
    code_.emitDeferred();
    for (const auto [point, label] : landings_)
      optimized_.points[point].landing = code_.offsetOf(label);
    return frameSize_;
  }

 private:
  static bool isLanding(const BasicBlock& block) {
    const BasicBlock* from = block.predecessors.size() == 1 ? block.predecessors[0] : nullptr;
    return from != nullptr && from->terminator().op == Op::kTry && from->successors[1] == &block;
  }

  bool onlyJumps(const BasicBlock& block) const {
    const MoveRange moves = schedule_.placements[block.terminator().id].before;
    return block.index != 0 && block.nodes.size() == 1 && block.terminator().op == Op::kGoto &&
           moves.start == moves.end && !block.isLoopHeader();
  }

  const BasicBlock* destinationOf(const BasicBlock* block) const {
    while (onlyJumps(*block)) block = block->successors[0];
    return block;
  }
  Label labelOf(const BasicBlock* block) const { return labels_[destinationOf(block)->index]; }

  std::vector<const BasicBlock*> layOut() {
    std::vector<bool> isCold(graph_.blocks.size());
    std::vector<const BasicBlock*> layout;
    std::vector<const BasicBlock*> cold;
    for (const BasicBlock* block : graph_.blocks) {
      const auto leadsHere = [&](const BasicBlock* from) {
        const bool leavesLoop = from->loop != nullptr && !from->loop->contains(*block) &&
                                block->terminator().op < Op::kDeoptimize;
        return from->index < block->index && !isCold[from->index] &&
               (leavesLoop || block->frequency >= kColdShare * from->frequency);
      };
      isCold[block->index] =
          block->index != 0 && std::ranges::none_of(block->predecessors, leadsHere);
      if (!onlyJumps(*block)) (isCold[block->index] ? cold : layout).push_back(block);
    }
    for (const Loop* loop : graph_.loops) rotate(*loop, layout);
    hotBlocks_ = layout.size();
    layout.insert(layout.end(), cold.begin(), cold.end());
    return layout;
  }

  // With its test at the bottom, an iteration takes one branch and not two.
  void rotate(const Loop& loop, std::vector<const BasicBlock*>& layout) const {
    const auto isInside = [&](const BasicBlock* block) { return loop.contains(*block); };
    const auto header = std::ranges::find(layout, loop.header);
    const auto end = std::find_if_not(header, layout.end(), isInside);
    if (end - header < 2 || loop.header->terminator().op != Op::kBranch ||
        std::ranges::all_of(loop.header->successors, isInside))
      return;
    const BasicBlock& last = *end[-1];
    if (last.successors.size() == 1 && destinationOf(last.successors[0]) == loop.header)
      std::rotate(header, header + 1, end);
  }

  // Operands.

  Operand constantOf(const Node& constant) {
    if (constant.subject == nullptr) return constant.value;
    const auto& type = constant.about<Class>();
    if (constant.kind == Kind::kInt) return code_.constant(type);
    return Operand::pointer(
        code_.named(type.mirror, [&] { return type.externalName() + ".class"; }));
  }

  Register reg(size_t input) const { return placement_->inputs[input]; }
  Operand operand(size_t input) {
    return reg(input) != Register::kNone ? reg(input) : constantOf(*node_->inputs[input]);
  }

  Address accessedPlace() {
    const Node& node = *node_;
    const bool hasIndex = node.op == Op::kAtomic || node.index() != nullptr;
    Address place{reg(0), static_cast<int32_t>(node.value), hasIndex ? reg(1) : Register::kNone,
                  node.shift};
    if (place.base == Register::kNone) place.offset += static_cast<int32_t>(node.inputs[0]->value);
    if (node.op != Op::kAtomic && node.access() == Access::kField) {
      code_.comment([&] {
        return fmt::format("{}.{}", node.about<Field>().holder->externalName(),
                           node.about<Field>().name());
      });
    }
    return place;
  }

  void loadInto(Register destination, const Move& move) {
    const Node* constant = move.from.constant;
    if (move.from.area == Location::Area::kRegister) {
      code_.move(move.kind, destination, move.from.reg());
    } else if (constant == nullptr) {
      code_.load(frameTypeOf(move.kind), destination, addressOf(move.from));
    } else if (constant->isConstant()) {
      code_.move(move.kind, destination, constantOf(*constant));
    } else {
      const auto name = [&] { return "a constant " + constant->type.type->externalName(); };
      code_.load(BasicType::kReference, destination,
                 Address::near(code_.named(constant->about<ObjectConstant>().place, name)));
    }
  }

  void emit(const Move& move) {
    const BasicType type = frameTypeOf(move.kind);
    if (move.to.area == Location::Area::kRegister) {
      loadInto(move.to.reg(), move);
    } else if (move.from.area == Location::Area::kRegister) {
      code_.store(type, addressOf(move.to), move.from.reg());
    } else if (move.from.area == Location::Area::kSlot) {
      const BasicType bits = sizeShift(type) == 2 ? BasicType::kFloat : BasicType::kDouble;
      code_.load(bits, kTransferRegister, addressOf(move.from));
      code_.store(bits, addressOf(move.to), kTransferRegister);
    } else if (move.from.constant->isConstant()) {
      code_.store(type, addressOf(move.to), constantOf(*move.from.constant));
    } else {
      code_.move(Kind::kLong, kTransferRegister, kGeneralResult);
      loadInto(kGeneralResult, move);
      code_.store(type, addressOf(move.to), kGeneralResult);
      code_.move(Kind::kLong, kGeneralResult, kTransferRegister);
    }
  }

  // Sites.

  // The sites recorded from here on stand for the node's state.
  void beginPoint(DeoptCause cause) {
    const FrameState& state = *node_->state;
    code_.setSiteKey(static_cast<uint32_t>(optimized_.points.size()));
    optimized_.points.push_back({placement_->state, 0, state.bci,
                                 static_cast<uint16_t>(state.scope->index), cause,
                                 state.awaitsResult});
  }

  void recordFault() {
    if (!node_->faultCause) return;
    beginPoint(*node_->faultCause);
    code_.recordNullCheck();
  }

  Label deoptimization() {
    beginPoint(node_->cause);
    return code_.defer("deoptimize", [this] {
      code_.recordSite(code_.callRuntime(runtimeCalls().deoptimize, {}), {});
    });
  }

  // Runs `emitUsual` with the label of a path that calls the runtime instead.
  template <typename Emitter>
  void withSlowPath(std::string_view title, const RuntimeCall& call, Emitter emitUsual) {
    const Label done = code_.newLabel();
    const SiteKind kind = node_->isEntryPoll() ? SiteKind::kPrologue : SiteKind::kCall;
    beginPoint({});
    emitUsual(code_.defer(title, [=, this] {
      code_.recordSite(emitRuntimeCall(code_, call), {}, kind);
      code_.jump(done);
    }));
    code_.bind(done);
  }

  // Tests.

  void branchIf(Test test, Label target) {
    const Node& node = *node_;
    if (test.kind == TestKind::kExact) {
      code_.branch(test.condition, Kind::kInt, classWordOf(reg(0)),
                   code_.constant(node.about<Class>()), target);
    } else if (test.kind == TestKind::kInstance) {
      const Label otherwise = code_.newLabel();
      if (node.checksNull)
        code_.branch(kEqual, Kind::kReference, reg(0), 0, test.otherwise ? target : otherwise);
      const ClassOperand wanted{static_cast<const Class*>(node.subject),
                                node.subject == nullptr ? reg(1) : Register::kNone};
      emitTypeCheck(code_, reg(0), wanted, placement_->temporaries,
                    test.condition == kEqual ? otherwise : target);
      if (test.condition == kEqual) code_.jump(target);
      code_.bind(otherwise);
    } else if (isFloat(node.operandKind)) {
      code_.branchFloat(test.condition, node.operandKind, reg(0), reg(1), test.otherwise, target);
    } else {
      code_.branch(test.condition, node.operandKind, reg(0), operand(1), target);
    }
  }

  void emitTest(const Node& node, Register result) {
    if (node.test.kind == TestKind::kCompare && !isFloat(node.operandKind)) {
      code_.setIf(node.test.condition, node.operandKind, result, reg(0), operand(1));
      return;
    }
    const Label done = code_.newLabel();
    code_.move(Kind::kInt, result, 0);
    branchIf(!node.test, done);
    code_.move(Kind::kInt, result, 1);
    code_.bind(done);
  }

  void jumpTo(const BasicBlock* block) {
    if (destinationOf(block) != next_) code_.jump(labelOf(block));
  }

  void emitBranch(const Node& node) {
    const auto& successors = node.block->successors;
    bool fallsIntoFirst = destinationOf(successors[0]) == next_;
    if (!fallsIntoFirst && destinationOf(successors[1]) != next_)
      fallsIntoFirst = successors[0]->frequency < successors[1]->frequency;
    // A test for instances falls through where it holds.
    if (node.test.kind == TestKind::kInstance) fallsIntoFirst = node.test.condition == kEqual;
    branchIf(fallsIntoFirst ? !node.test : node.test, labelOf(successors[fallsIntoFirst ? 1 : 0]));
    jumpTo(successors[fallsIntoFirst ? 0 : 1]);
  }

  void emitSwitchNode(const Node& node) {
    std::vector<SwitchCase> cases;
    for (const auto [key, successor] : node.about<SwitchCases>().cases)
      cases.push_back({key, labelOf(node.block->successors[successor])});
    emitSwitch(code_, reg(0), placement_->temporaries[0], cases,
               labelOf(node.block->successors[0]));
  }

  // Operations.

  void emitAtomic(const Node& node, Register result) {
    const Address place = accessedPlace();
    switch (node.atomic()) {
      case AtomicKind::kCompareAndSet:
        code_.compareAndSet(node.memoryType, result, place, reg(3), reg(2));
        break;
      case AtomicKind::kExchange: code_.exchange(node.memoryType, result, place, reg(2)); break;
      case AtomicKind::kFetchAndAdd:
        code_.fetchAndAdd(node.memoryType, result, place, reg(2));
        break;
    }
    if (node.needsBarrier) code_.dirtyCard(place);
  }

  void emitStore(const Node& node) {
    const Address place = accessedPlace();
    code_.store(node.memoryType, place, operand(node.inputs.size() - 1), node.ordering);
    recordFault();
    if (!node.needsBarrier) return;
    code_.comment("write barrier");
    code_.dirtyCard(place);
  }

  void emitAllocation(const Node& node, Register result) {
    const auto& type = node.about<Class>();
    const Register temporary = placement_->temporaries[0];
    const Operand length = node.op == Op::kNew ? 0 : operand(0);
    withSlowPath(
        "allocate in the runtime",
        {runtimeCalls().allocateOfClass, code_.constant(type), length, result}, [&](Label slow) {
          if (node.op == Op::kNew) {
            emitNewInstance(code_, result, {&type}, temporary, slow);
          } else {
            emitNewArray(code_, result, {&type}, type.elementShift, length, temporary, slow);
          }
        });
  }

  void emitCall(const Node& node, Register result) {
    const BasicBlock& block = *node.block;
    if (block.terminator().op == Op::kTry && &node == block.nodes[block.nodes.size() - 2]) {
      landings_.emplace_back(optimized_.points.size(), labels_[block.successors[1]->index]);
    }
    beginPoint({});
    switch (node.call()) {
      case CallKind::kDirect: emitDirectCall(code_, node.about<Method>(), {}); break;
      case CallKind::kByTable: emitTableCall(code_, node.about<TableCall>(), {}); break;
      case CallKind::kPrimitive: emitPrimitiveCall(code_, node.about<Method>().kind, {}); break;
      case CallKind::kRuntime: {
        const auto argument = [&](size_t i) {
          return i < node.inputs.size() ? std::optional(operand(i)) : std::nullopt;
        };
        code_.recordSite(emitRuntimeCall(code_, {node.subject, argument(0), argument(1)}), {});
        break;
      }
      case CallKind::kNewMultiArray:
        code_.move(Kind::kLong, result, kStackPointer);
        code_.recordSite(code_.callRuntime(runtimeCalls().allocateMany, {result}, result), {});
        break;
    }
  }

  void emitLeafCall(const Node& node, Register result) {
    const Routine& routine = routineNumbered(node.value);
    std::vector<Operand> arguments;
    arguments.reserve(node.inputs.size());
    for (size_t i = 0; i < node.inputs.size(); ++i) arguments.push_back(operand(i));
    code_.callLeaf(code_.named(routine.function(), [&] { return std::string(routine.name); }),
                   arguments, result);
  }

  void emitStress() {
    const Address countdown = Address::near(runtimeCalls().stressCountdown);
    withSlowPath("stress deoptimization", {runtimeCalls().stress}, [&](Label slow) {
      code_.addToMemory(Kind::kInt, countdown, -1);
      code_.branch(kLessOrEqual, Kind::kInt, countdown, 0, slow);
    });
  }

  // NOLINTNEXTLINE(readability-function-size): a table
  void emit(const Node& node) {
    node_ = &node;
    placement_ = &schedule_.placements[node.id];
    code_.beginInstruction(node.bci, node.scope->index);
    for (uint32_t i = placement_->before.start; i < placement_->before.end; ++i)
      emit(schedule_.moves[i]);
    const Register result = placement_->result;
    const auto& temporaries = placement_->temporaries;
    const RuntimeCalls& runtime = runtimeCalls();
    switch (node.op) {
      case Op::kParameter:
        if (parameterPlace(node).isOnStack())
          code_.load(frameTypeOf(node.kind), result, parameterPlace(node).inCallee());
        break;
      case Op::kBinary:
        if (dividesByConstant(node)) {
          emitDivisionByConstant(code_,
                                 {node.kind, node.binary() == BinaryOperation::kRemainder, reg(0),
                                  node.inputs[1]->value},
                                 result, temporaries[0]);
        } else {
          code_.binary(node.binary(), node.kind, result, reg(0), operand(1));
        }
        break;
      case Op::kUnary: code_.unary(node.unary(), node.operandKind, result, reg(0)); break;
      case Op::kConvert: code_.convert(node.operandKind, node.kind, result, reg(0)); break;
      case Op::kNarrow: code_.narrow(node.memoryType, result, reg(0)); break;
      case Op::kMoveBits: code_.move(node.kind, result, reg(0)); break;
      case Op::kCompare:
        code_.compare(node.operandKind, result, reg(0), reg(1), static_cast<int>(node.value));
        break;
      case Op::kTest: emitTest(node, result); break;
      case Op::kSelect:
        code_.select(node.test.condition, node.operandKind, reg(0), operand(1), result, reg(2),
                     reg(3));
        break;
      case Op::kLoad:
        code_.load(node.memoryType, result, accessedPlace(), node.ordering);
        recordFault();
        break;
      case Op::kCurrentThread: code_.load(BasicType::kLong, result, threadField(node.value)); break;
      case Op::kNew:
      case Op::kNewArray: emitAllocation(node, result); break;
      case Op::kCaught: emitTakeException(code_, result); break;
      case Op::kStore: emitStore(node); break;
      case Op::kAtomic: emitAtomic(node, result); break;
      case Op::kFence: code_.fence(node.fence()); break;
      case Op::kGuard:
        code_.comment([&] { return fmt::format("guard: {}", nameOf(node.cause)); });
        branchIf(!node.test, deoptimization());
        recordFault();
        break;
      case Op::kMonitorEnter:
        withSlowPath("contended monitor", {runtime.enterMonitor, reg(0)},
                     [&](Label slow) { emitMonitorEnter(code_, reg(0), temporaries, slow); });
        break;
      case Op::kMonitorExit:
        withSlowPath("contended monitor", {runtime.exitMonitor, reg(0)},
                     [&](Label slow) { emitMonitorExit(code_, reg(0), temporaries, slow); });
        break;
      case Op::kPoll:
        code_.comment("stack check and safepoint poll");
        withSlowPath("safepoint or stack overflow", {runtime.checkStack},
                     [&](Label slow) { code_.branchIfStackExhausted(0, slow); });
        break;
      case Op::kStress: emitStress(); break;
      case Op::kCall: emitCall(node, result); break;
      case Op::kLeafCall: emitLeafCall(node, result); break;
      case Op::kVectorLoop: emitVectorLoop(code_, node, *placement_); break;
      case Op::kGoto:
      case Op::kTry: jumpTo(node.block->successors[0]); break;
      case Op::kBranch: emitBranch(node); break;
      case Op::kSwitch: emitSwitchNode(node); break;
      case Op::kReturn:
        if (!node.inputs.empty())
          code_.move(node.inputs[0]->kind, resultRegister(node.inputs[0]->kind), operand(0));
        code_.leaveFrameAndReturn();
        break;
      case Op::kDeoptimize:
        code_.comment([&] { return fmt::format("deoptimize: {}", nameOf(node.cause)); });
        beginPoint(node.cause);
        code_.recordSite(code_.callRuntime(runtime.deoptimize, {}), {});
        break;
      case Op::kUnreachable: code_.trap(); break;
      default: break;
    }
  }

  const Graph& graph_;
  const Schedule& schedule_;
  CodeBuilder& code_;
  OptimizedCode& optimized_;
  const uint32_t frameSize_;
  std::vector<Label> labels_;
  size_t hotBlocks_ = 0;
  std::vector<std::pair<size_t, Label>> landings_;

  const BasicBlock* next_ = nullptr;
  const Node* node_ = nullptr;
  const Placement* placement_ = nullptr;
};

}  // namespace

Demands demandsOf(const Node& node) {
  if (node.hasTest()) {
    const bool isSet = node.op == Op::kTest;
    if (node.test.kind == TestKind::kCompare)
      return {.immediateInputs = static_cast<uint8_t>(isFloat(node.operandKind) ? 0 : 0b10)};
    if (node.test.kind == TestKind::kExact) return {.keepsResultApart = isSet};
    return {
        0,
        static_cast<uint8_t>(node.subject == nullptr || node.about<Class>().isInterface() ? 3 : 1),
        isSet};
  }
  switch (node.op) {
    case Op::kBinary:
      return dividesByConstant(node)
                 ? Demands{0b10, 1, true}
                 : Demands{static_cast<uint8_t>(
                       isFloat(node.kind) || node.inputs[1]->isConstant(0) ? 0 : 0b10)};
    case Op::kSelect: return {0b10};
    case Op::kLoad: return {0b1};
    case Op::kStore: return {static_cast<uint8_t>(1 | 1 << (node.inputs.size() - 1))};
    case Op::kAtomic: return {0b1, 0, true};
    case Op::kNew:
    case Op::kNewArray: return {0b1, 1, true};
    case Op::kMonitorEnter:
    case Op::kMonitorExit: return {0, 3};
    case Op::kSwitch: return {0, 1};
    case Op::kVectorLoop: return demandsOfVectorLoop(node);
    case Op::kLeafCall: return {static_cast<uint8_t>(isFloat(node.kind) ? 0 : 0b11'1111)};
    case Op::kCall:
    case Op::kReturn: return {0b11};
    default: return {};
  }
}

uint32_t generateCode(const Graph& graph, const Schedule& schedule, CodeBuilder& code,
                      OptimizedCode& optimized) {
  return CodeGenerator(graph, schedule, code, optimized).run();
}

}  // namespace breve::jit
