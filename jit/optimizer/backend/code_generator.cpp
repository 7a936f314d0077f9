#include "jit/optimizer/backend/code_generator.h"

#include "jit/optimizer/backend/emitters.h"

namespace breve::jit {
namespace {

// In bytes. See VectorAssembler::finish.
constexpr uint32_t kNarrowVector = 16;

Address addressOf(Location place) {
  return place.area == Location::Area::kSlot ? Address{kFramePointer, offsetOfSlot(place.index)}
                                             : Address::at(kStackPointer, size_t{8} * place.index);
}

// Whether the unwinder enters here.
bool isLanding(const BasicBlock& block) {
  const BasicBlock* from = block.predecessors.size() == 1 ? block.predecessors[0] : nullptr;
  return from != nullptr && from->terminator().is<op::Try>() && from->successors[1] == &block;
}

}  // namespace

Referent referentOf(const Node& named) {
  if (const auto* object = named.tryAs<op::ObjectConstant>())
    return referent::ObjectPlace{*object->held, named.type.type};
  if (const auto* mirror = named.tryAs<op::MirrorConstant>())
    return referent::MirrorAddress{mirror->type};
  if (const auto* removed = named.tryAs<op::RemovedObject>())
    return referent::ClassAddress{removed->type};
  return referent::ClassAddress{named.as<op::ClassConstant>().type};
}

CodeGenerator::CodeGenerator(const Graph& graph, const Schedule& schedule, CodeBuilder& builder)
    : code(builder),
      schedule_(schedule),
      layout_(graph, schedule),
      frameSize_((schedule.slots + schedule.outgoing + 1) / 2 * 16),
      labels_(graph.blocks.size()) {
  for (Label& label : labels_) label = code.newLabel();
  findWideVectors(graph);
}

// Whether the node hands over to other code while wide vectors are in use.
bool CodeGenerator::walkForWideVectors(const Node& node, bool& areInUse) const {
  if (schedule_.vectorBytes <= kNarrowVector) return false;
  const MoveRange range = schedule_.placements[node.id].before;
  const auto moves = std::span(schedule_.moves).subspan(range.start, range.end - range.start);
  areInUse |=
      node.kind == Kind::kVector || std::ranges::count(moves, Kind::kVector, &Move::kind) != 0;
  return (node.has(kClobbersRegisters) || node.is<op::Return>()) && std::exchange(areInUse, false);
}

void CodeGenerator::findWideVectors(const Graph& graph) {
  followsWideVectors_.resize(graph.blocks.size());
  for (bool changed = schedule_.vectorBytes > kNarrowVector; std::exchange(changed, false);) {
    for (const BasicBlock* block : graph.blocks) {
      bool areInUse = followsWideVectors_[block->index];
      for (const Node* node : block->nodes) walkForWideVectors(*node, areInUse);
      for (const BasicBlock* next : block->successors) {
        if (!areInUse || followsWideVectors_[next->index]) continue;
        followsWideVectors_[next->index] = true;
        changed = true;
      }
    }
  }
}

std::vector<Point> CodeGenerator::run() {
  code.beginSection("prologue");
  code.enterFrame(frameSize_);
  const std::vector<const BasicBlock*>& blocks = layout_.blocks();
  for (size_t i = 0; i < blocks.size(); ++i) {
    next_ = i + 1 < blocks.size() ? blocks[i + 1] : nullptr;
    if (layout_.startsHotLoop(i))
      runsLong(*blocks[i]->loop) ? code.alignToLine() : code.alignLoop();
    code.bind(labels_[blocks[i]->index]);
    if (isLanding(*blocks[i])) code.resumeFrame(frameSize_);
    emitBlock(*blocks[i], layout_.isWorthCopying(*blocks[i]));
  }
  code.emitDeferred();
  for (const auto [point, label] : landings_) points_[point].landing = code.offsetOf(label);
  return std::move(points_);
}

void CodeGenerator::emitBlock(const BasicBlock& block, bool copiesSuccessors) {
  const BasicBlock* const next = next_;
  const BasicBlock* copied = copiesSuccessors && block.terminator().is<op::Goto>()
                                 ? layout_.destinationOf(block.successors[0])
                                 : nullptr;
  if (copied != nullptr) next_ = copied;
  areWideVectorsInUse_ = followsWideVectors_[block.index];
  for (const Node* node : block.nodes) emitNode(*node);
  next_ = next;
  if (copied != nullptr && copied != next) emitBlock(*copied, true);
}

void CodeGenerator::emitNode(const Node& node) {
  node_ = &node;
  placement_ = &schedule_.placements[node.id];
  code.beginInstruction(node.bci, node.scope->index);
  for (const Register reference : placement_->expanded) code.expand(reference);
  emitMoves(placement_->before);
  if (walkForWideVectors(node, areWideVectorsInUse_)) vectors.finish();
  emitOperation(*this);
  if (!node.has(kEndsBlock)) recordFault();
}

void CodeGenerator::recordFault() {
  if (placement_->isReadByNext) return;
  const Node& access = postponed_ != nullptr ? *std::exchange(postponed_, nullptr) : *node_;
  if (!access.faultCause) return;
  beginPointOf(access, *access.faultCause);
  code.recordNullCheck();
}

Address CodeGenerator::placeIn(size_t input, size_t offset) {
  const auto narrow = static_cast<int32_t>(offset);
  if (!isCompressed(input)) return Address::from(operand(input), narrow);
  return {.offset = narrow, .index = reg(input), .shift = static_cast<uint8_t>(referenceShift)};
}

Address CodeGenerator::memoryInput() const {
  return placement_->slot ? addressOf(Location::ofSlot(*placement_->slot)) : postponedPlace_;
}

void CodeGenerator::load(BasicType type, Address address, Ordering ordering) {
  if (placement_->isReadByNext) {
    postponed_ = node_;
    postponedPlace_ = address;
    return;
  }
  code.load(placement_->keepsCompressed ? BasicType::kInt : type, result(), address, ordering);
}

Operand CodeGenerator::immediate(const Node& constant) {
  return constant.isConstant() ? constant.bits() : code.refer(referentOf(constant));
}

void CodeGenerator::loadInto(Register destination, const Move& move) {
  const Node* constant = move.from.constant;
  if (move.from.area == Location::Area::kRegister) {
    code.move(move.kind, destination, move.from.reg());
  } else if (constant == nullptr) {
    code.load(frameTypeOf(move.kind), destination, addressOf(move.from));
  } else if (constant->isImmediate()) {
    code.move(move.kind, destination, immediate(*constant));
  } else {
    // Moved as an int, an object stays compressed.
    code.load(move.kind == Kind::kInt ? BasicType::kInt : BasicType::kReference, destination,
              Address::from(code.refer(referentOf(*constant))));
  }
}

void CodeGenerator::emitMove(const Move& move) {
  const BasicType type = frameTypeOf(move.kind);
  if (move.to.area == Location::Area::kRegister) {
    loadInto(move.to.reg(), move);
  } else if (move.from.area == Location::Area::kRegister) {
    code.store(type, addressOf(move.to), move.from.reg());
  } else if (move.from.area == Location::Area::kSlot) {
    const BasicType bits = sizeShift(type) == 2 ? BasicType::kFloat : BasicType::kDouble;
    code.load(bits, kTransferRegister, addressOf(move.from));
    code.store(bits, addressOf(move.to), kTransferRegister);
  } else if (move.from.constant->isImmediate()) {
    code.store(type, addressOf(move.to), immediate(*move.from.constant));
  } else {
    code.move(Kind::kLong, kTransferRegister, kGeneralResult);
    loadInto(kGeneralResult, move);
    code.store(type, addressOf(move.to), kGeneralResult);
    code.move(Kind::kLong, kGeneralResult, kTransferRegister);
  }
}

void CodeGenerator::emitVectorMove(const Move& move) {
  const uint32_t bytes = schedule_.vectorBytes;
  const bool isToRegister = move.to.area == Location::Area::kRegister;
  Register value = isToRegister ? move.to.reg() : kTransferRegister;
  if (move.from.area != Location::Area::kRegister) {
    vectors.load(value, addressOf(move.from), bytes);
  } else if (isToRegister) {
    vectors.move(value, move.from.reg(), bytes);
  } else {
    value = move.from.reg();
  }
  if (!isToRegister) vectors.store(addressOf(move.to), value, bytes);
}

void CodeGenerator::emitMoves(MoveRange range) {
  for (const Move& move : std::span(schedule_.moves).subspan(range.start, range.end - range.start))
    move.kind == Kind::kVector ? emitVectorMove(move) : emitMove(move);
}

void CodeGenerator::beginPoint(DeoptCause cause) { beginPointOf(*node_, cause); }

void CodeGenerator::beginPointOf(const Node& node, DeoptCause cause) {
  const FrameState& state = *node.state;
  code.setSiteKey(static_cast<uint32_t>(points_.size()));
  points_.push_back({schedule_.placements[node.id].state, 0, state.bci,
                     static_cast<uint16_t>(state.scope->index), cause, state.awaitsResult});
}

void CodeGenerator::beginCall() {
  const BasicBlock& block = *node_->block;
  if (block.terminator().is<op::Try>() && node_ == block.nodes[block.nodes.size() - 2])
    landings_.emplace_back(points_.size(), labels_[block.successors[1]->index]);
  beginPoint();
}

Label CodeGenerator::deoptimization(DeoptCause cause) {
  beginPoint(cause);
  return code.defer("deoptimize", [this, saves = placement_->saves] {
    emitMoves(saves);
    code.recordSite(code.callRuntime(runtimeCalls().deoptimize, {}), {});
  });
}

void CodeGenerator::withSlowPath(std::string_view title, const RuntimeCall& call,
                                 FunctionRef<void(Label)> emitUsual, SiteKind kind) {
  const Label done = code.newLabel();
  beginPoint();
  emitUsual(code.defer(title, [=, this, placement = placement_] {
    emitMoves(placement->saves);
    for (const Register reference : placement->compressed) code.expand(reference);
    code.recordSite(emitRuntimeCall(code, call), {}, kind);
    for (const Register reference : placement->compressed) code.compress(reference);
    emitMoves(placement->restores);
    code.jump(done);
  }));
  code.bind(done);
}

const BasicBlock* CodeGenerator::successor(size_t which) const {
  return layout_.destinationOf(node_->block->successors[which]);
}

Label CodeGenerator::labelOfSuccessor(size_t which) const {
  return labels_[successor(which)->index];
}

bool CodeGenerator::fallsIntoSuccessor(size_t which) const { return successor(which) == next_; }

void CodeGenerator::jumpToSuccessor(size_t which) {
  if (!fallsIntoSuccessor(which)) code.jump(labelOfSuccessor(which));
}

}  // namespace breve::jit
