// One forward walk, as in Maglev, in place of linear scan's intervals. Each path has its own idea
// of which values are in registers and which have been stored, and a merge takes the hottest
// path's. So a call on a rare path costs the usual path nothing, and a loop chooses at its header
// what it keeps in registers.
//
// A loaded reference stays compressed in its register until a use, a slot or a merge needs the full
// address. Most are only tested and read through, and never are expanded.
#include <functional>
#include <map>

#include "jit/code/calling_convention.h"
#include "jit/optimizer/backend/allocation.h"
#include "jit/optimizer/backend/emitters.h"
#include "jit/optimizer/backend/liveness.h"
#include "jit/optimizer/backend/state_encoder.h"
#include "jit/optimizer/backend/vector_emitters.h"

namespace breve::jit {
namespace {

// A use or a call that is rarer than this, beside the code at hand, does not decide anything.
constexpr float kRareShare = 0.1F;
constexpr float kUsualCallShare = 0.5F;
// What a loop leaves for the values that live within one iteration.
constexpr int kLoopTemporaries = 3;
// A longer loop may have to evict an invariant, so those are stored before it.
constexpr uint32_t kLongestTightLoop = 48;

// An access through a compressed reference is a longer instruction.
constexpr size_t kMostCompressedUses = 4;
// These cannot be evicted, so enough others must be left for any operation.
constexpr int kMostCompressed = 3;

constexpr uint32_t kSmallestVector = 16;

constexpr uint32_t kNoSlot = UINT32_MAX;

constexpr RegisterSet registersFor(Kind kind) {
  return needsFloatRegister(kind) ? kFloatRegisters - RegisterSet{kTransferRegister}
                                  : kGeneralRegisters;
}

// Unsafe's loads are left out, as an instruction that meets a bus error is skipped.
bool isWholeLoad(const Node& node) {
  if (node.is<op::ArrayLength>()) return true;
  return node.has(kReads) && node.place().isTracked() && !node.inputs[0]->isImmediate() &&
         sizeShift(node.place().type) >= 2;
}

struct PathState {
  std::array<uint32_t, kRegisterCount> holders = {};  // ids
  RegisterSet occupied;
  RegisterSet compressed;  // of those
  ValueSet stored;

  Register find(const Node& value) const {
    if (!needsPlace(value)) return Register::kNone;
    for (const Register reg : occupied) {
      if (holders[indexOf(reg)] == value.id) return reg;
    }
    return Register::kNone;
  }
  void put(const Node& value, Register reg) {
    holders[indexOf(reg)] = value.id;
    occupied.add(reg);
  }
};

class RegisterAllocator {
 public:
  explicit RegisterAllocator(Graph& graph)
      : graph_(graph), liveness_(graph), encoder_(result_), values_(liveness_.valueCount()) {
    atEnd_.reserve(graph.blocks.size());
    result_.placements.resize(liveness_.valueCount());
    state_.stored = ValueSet(liveness_.valueCount());
    result_.slots = kFirstValueSlot;
    for (uint32_t id = 0; id < liveness_.valueCount(); ++id) {
      if (const uint32_t bytes = vectorBytesOf(liveness_.value(id)); bytes != 0)
        result_.vectorBytes = std::max({result_.vectorBytes, bytes, kSmallestVector});
    }
    if (result_.vectorBytes != 0) spare_ = Location::ofSlot(newSlot(Kind::kVector));
  }

  Schedule run() {
    findHints();
    for (const BasicBlock* block : graph_.blocks) {
      block_ = block;
      if (block->index != 0) enter(*block);
      findLastUses(*block);
      previous_ = nullptr;
      for (const Node* node : block->nodes) {
        place(*node);
        previous_ = node;
      }
      const BasicBlock* next = block->successors.size() == 1 ? block->successors[0] : nullptr;
      if (next != nullptr && (next->predecessors.size() > 1 || !next->phis.empty()))
        expand(state_.compressed);
      atEnd_.push_back(state_);
      if (next != nullptr && next->index <= block->index)
        connect(*block, *next, atHeader_.at(next));
    }
    return std::move(result_);
  }

 private:
  struct ValueState {
    uint32_t liveUntil = 0;  // within the block at hand
    uint32_t slot = kNoSlot;
    Register reg = Register::kNone;
    Register hint = Register::kNone;
  };

  struct SlotUse {
    uint32_t slot;
    uint32_t freeAfter = 0;
  };

  ValueState& of(const Node& value) { return values_[value.id]; }
  const Node& holderOf(const PathState& state, Register reg) const {
    return liveness_.value(state.holders[indexOf(reg)]);
  }

  void findHints() {
    for (size_t id = liveness_.valueCount(); id-- > 0;) {
      const Node& node = liveness_.value(id);
      if (!node.has(kRunsJava) && !node.is<op::Return>()) continue;
      ArgumentPlacer placer;
      for (const Node* input : node.inputs) {
        const ArgumentPlace place = placer.next(input->kind);
        if (needsPlace(*input) && !place.isOnStack()) of(*input).hint = place.reg();
      }
    }
  }

  void findLastUses(const BasicBlock& block) {
    liveness_.liveOut(block).forEach(
        [&](uint32_t id) { values_[id].liveUntil = liveness_.endOf(block); });
    states_.startOver();
    for (size_t i = block.nodes.size(); i-- > 0;) {
      const Node& node = *block.nodes[i];
      const auto extendTo = [&](uint32_t position) {
        return [this, position](const Node* value) {
          value = placedPartOf(value);
          if (needsPlace(*value)) of(*value).liveUntil = std::max(of(*value).liveUntil, position);
        };
      };
      std::ranges::for_each(node.inputs, extendTo(Liveness::positionOf(node)));
      states_(node, extendTo(Liveness::statePositionOf(node)));
    }
  }

  // Blocks.

  void enter(const BasicBlock& block) {
    const auto forward =
        std::span(block.predecessors).first(block.isLoopHeader() ? 1 : block.predecessors.size());
    const BasicBlock& hottest = **std::ranges::max_element(forward, {}, &BasicBlock::frequency);
    PathState entry =
        block.isLoopHeader() ? stateForLoop(*block.loop) : stateFollowing(hottest, block);
    if (block.predecessors.size() > 1) {
      for (const BasicBlock* from : forward) connect(*from, block, entry);
    }
    if (block.isLoopHeader()) atHeader_.emplace(&block, entry);
    for (const Register reg : state_.occupied) of(holderOf(state_, reg)).reg = Register::kNone;
    state_ = std::move(entry);
    for (const Register reg : state_.occupied) of(holderOf(state_, reg)).reg = reg;
  }

  PathState stateFollowing(const BasicBlock& from, const BasicBlock& block) {
    const PathState& end = atEnd_[from.index];
    PathState entry = end;
    entry.stored.keepOnly(liveness_.liveIn(block));
    for (const Register reg : end.occupied) {
      if (!liveness_.liveIn(block).has(holderOf(end, reg))) entry.occupied.remove(reg);
    }
    entry.compressed = entry.compressed & entry.occupied;
    std::vector<const Node*> homeless;
    for (const Node* phi : block.phis) {
      const Register reg = end.find(*phi->inputs[block.positionOf(from)]);
      if (reg != Register::kNone && !entry.occupied.has(reg)) {
        entry.put(*phi, reg);
      } else {
        homeless.push_back(phi);
      }
    }
    for (const Node* phi : homeless) {
      const RegisterSet free = registersFor(phi->kind) - entry.occupied;
      if (free.isEmpty()) {
        entry.stored.add(*phi);
      } else {
        entry.put(*phi, choose(free, of(*phi).hint));
      }
    }
    return entry;
  }

  // The uses that a register at the header would serve end at the first usual call.
  uint32_t registerHorizon(const Loop& loop, bool& calls) const {
    for (const BasicBlock* block : graph_.blocksOf(loop)) {
      const auto call = std::ranges::find_if(
          block->nodes, [](const Node* node) { return node->has(kClobbersRegisters); });
      if (call == block->nodes.end()) continue;
      calls = true;
      if (block->frequency >= kUsualCallShare * loop.header->frequency)
        return Liveness::positionOf(**call);
    }
    return liveness_.endOf(loop);
  }

  PathState stateForLoop(const Loop& loop) {
    const BasicBlock& header = *loop.header;
    const PathState& before = atEnd_[loop.preheader().index];
    const uint32_t start = liveness_.startOf(header);
    bool calls = false;
    const uint32_t horizon = registerHorizon(loop, calls);
    const bool isTight = !calls && liveness_.endOf(loop) - start <= kLongestTightLoop;

    std::vector<std::pair<float, const Node*>> wanted;
    const auto weigh = [&](const Node& value) {
      float weight = 0;
      for (const Liveness::Use use : liveness_.registerUses(value))
        weight += use.position >= start && use.position <= horizon ? use.frequency : 0;
      // A phi in a slot is written there as well as read.
      const bool changes = value.block == &header;
      if (changes && horizon == liveness_.endOf(loop)) weight = 2 * weight + header.frequency;
      if (weight >= kRareShare * header.frequency) wanted.emplace_back(weight, &value);
    };
    PathState entry{.stored = liveness_.liveIn(header)};
    entry.stored.forEach([&](uint32_t id) { weigh(liveness_.value(id)); });
    for (const Node* phi : header.phis) {
      weigh(*phi);
      entry.stored.add(*phi);
    }
    std::ranges::sort(wanted, std::greater{},
                      [](const auto& wish) { return std::pair(wish.first, wish.second->id); });

    std::array<int, 2> left = {registersFor(Kind::kInt).size() - kLoopTemporaries,
                               registersFor(Kind::kFloat).size() - kLoopTemporaries};
    std::erase_if(wanted, [&](const auto& wish) {
      return left[needsFloatRegister(wish.second->kind) ? 1 : 0]-- <= 0;
    });
    std::vector<const Node*> homeless;
    for (const auto [weight, value] : wanted) {
      const bool isPhi = value->block == &header;
      if (isPhi || (isTight && !before.stored.has(*value))) entry.stored.remove(*value);
      const Register reg = before.find(isPhi ? *value->inputs[0] : *value);
      if (reg != Register::kNone && !entry.occupied.has(reg)) {
        entry.put(*value, reg);
      } else {
        homeless.push_back(value);
      }
    }
    for (const Node* value : homeless)
      entry.put(*value, (registersFor(value->kind) - entry.occupied).last());
    for (const Register reg : entry.occupied) {
      const Node& value = holderOf(entry, reg);
      of(value).hint = reg;
      if (value.block == &header) hintInputs(value, reg, 2);
    }
    return entry;
  }

  // What a loop computes for its next iteration is best made in the phi's register.
  void hintInputs(const Node& phi, Register reg, int depth) {
    for (const Node* input : phi.inputs) {
      if (!needsPlace(*input) || input->id <= block_->phis[0]->id) continue;
      // A phi may have one input, or itself, on each of a thousand edges.
      const bool isHeaderPhi = input->block == block_ && input->is<op::Phi>();
      if (isHeaderPhi || std::exchange(of(*input).hint, reg) == reg) continue;
      if (input->is<op::Phi>() && depth > 0) hintInputs(*input, reg, depth - 1);
    }
  }

  void connect(const BasicBlock& from, const BasicBlock& to, const PathState& entry) {
    const PathState& end = atEnd_[from.index];
    const size_t edge = to.positionOf(from);
    const auto provide = [&](const Node& value, Location place) {
      const Node& source = value.is<op::Phi>() && value.block == &to ? *value.inputs[edge] : value;
      parallel_.push_back({place, locate(source, end.find(source)), value.kind});
    };
    for (const Register reg : entry.occupied) provide(holderOf(entry, reg), Location::in(reg));
    entry.stored.forEach([&](uint32_t id) {
      const Node& value = liveness_.value(id);
      if (value.block == &to || !end.stored.has(value)) provide(value, slotOf(value));
    });
    MoveRange& range = result_.placements[from.terminator().id].before;
    range.start = moveCount();
    sequenceMoves(parallel_, spare_, result_.moves);
    range.end = moveCount();
  }

  // Places.

  uint32_t moveCount() const { return static_cast<uint32_t>(result_.moves.size()); }

  // A vector takes several slots, and goes by the last, whose address is the lowest.
  uint32_t newSlot(Kind kind) {
    result_.slots += kind == Kind::kVector ? result_.vectorBytes / sizeof(Slot) : 1;
    return result_.slots - 1;
  }

  Location slotOf(const Node& value) {
    uint32_t& slot = of(value).slot;
    if (slot == kNoSlot) {
      const uint32_t defined =
          value.is<op::Phi>() ? liveness_.startOf(*value.block) : Liveness::positionOf(value);
      std::vector<SlotUse>& uses = value.kind == Kind::kVector ? vectorSlots_ : scalarSlots_;
      auto use = std::ranges::find_if(uses, [&](SlotUse each) { return each.freeAfter < defined; });
      if (use == uses.end()) use = uses.insert(use, {newSlot(value.kind)});
      use->freeAfter = liveness_.lastPosition(value);
      slot = use->slot;
    }
    return Location::ofSlot(slot);
  }

  Location locate(const Node& value, Register reg) {
    if (value.isFloating()) return {Location::Area::kConstant, 0, &value};
    return reg != Register::kNone ? Location::in(reg) : slotOf(value);
  }
  Location locate(const Node& value) {
    return locate(value, value.isFloating() ? Register::kNone : of(value).reg);
  }

  void assign(const Node& value, Register reg) {
    state_.put(value, reg);
    of(value).reg = reg;
  }

  void release(Register reg) {
    of(holderOf(state_, reg)).reg = Register::kNone;
    state_.occupied.remove(reg);
    state_.compressed.remove(reg);
  }

  void expand(RegisterSet registers) {
    placement_->expanded = placement_->expanded | (registers & state_.compressed);
    state_.compressed = state_.compressed - registers;
  }

  void releaseDeadBefore(uint32_t position) {
    for (const Register reg : state_.occupied) {
      if (of(holderOf(state_, reg)).liveUntil < position) release(reg);
    }
  }

  void store(Register reg) {
    const Node& value = holderOf(state_, reg);
    if (state_.stored.has(value)) return;
    state_.stored.add(value);
    assert(!state_.compressed.has(reg));
    result_.moves.push_back({slotOf(value), Location::in(reg), value.kind});
  }

  // Around the loop at hand, if the next use comes only after it.
  uint32_t distanceToNextUse(const Node& value) const {
    const Loop* loop = block_->loop;
    const uint32_t end = loop == nullptr ? UINT32_MAX : liveness_.endOf(*loop);
    uint32_t distance = UINT32_MAX;
    for (const Liveness::Use use : liveness_.registerUses(value)) {
      if (use.frequency < kRareShare * block_->frequency) continue;
      if (use.position >= position_)
        return std::min(distance,
                        use.position - position_ + (use.position > end ? UINT32_MAX / 2 : 0));
      if (loop != nullptr && loop->isInvariant(value) &&
          use.position > liveness_.startOf(*loop->header)) {
        distance =
            std::min(distance, end - position_ + use.position - liveness_.startOf(*loop->header));
      }
    }
    return distance;
  }

  static Register choose(RegisterSet free, Register hint) {
    return hint != Register::kNone && free.has(hint) ? hint : free.first();
  }

  Register take(Kind kind, Register hint = Register::kNone) {
    const RegisterSet candidates = registersFor(kind) - reserved_;
    Register reg = Register::kNone;
    if (const RegisterSet free = candidates - state_.occupied; !free.isEmpty()) {
      reg = choose(free, hint);
    } else {
      uint32_t farthest = 0;
      for (const Register other : candidates - state_.compressed) {
        const uint32_t distance = distanceToNextUse(holderOf(state_, other));
        if (distance < farthest) continue;
        farthest = distance;
        reg = other;
      }
      store(reg);
      release(reg);
    }
    reserved_.add(reg);
    return reg;
  }

  // Nodes.

  bool isCompressed(const Node& value) {
    return needsPlace(value) && of(value).reg != Register::kNone &&
           state_.compressed.has(of(value).reg);
  }

  // Expands the inputs that must be. Returns a bit for each of the others.
  uint8_t settleForms(const Node& node, const Demands& demands) {
    if (!addressesCompressed()) return 0;
    uint8_t allowed = demands.compressedInputs;
    if (demands.comparesReferences) {
      const auto canBe = [&](const Node* input) {
        return isCompressed(*input) || input->is<op::ObjectConstant>() || input->isConstant();
      };
      if (!std::ranges::all_of(node.inputs, canBe)) allowed = 0;
    }
    for (size_t i = 0; i < node.inputs.size() && !state_.compressed.isEmpty(); ++i) {
      if ((allowed >> i & 1) == 0 && isCompressed(*node.inputs[i]))
        expand({of(*node.inputs[i]).reg});
    }
    return allowed;
  }

  // Whether the node can read the input where it lies in the frame, and so spare a register.
  bool staysInSlot(const Node& input) {
    return needsPlace(input) && of(input).reg == Register::kNone &&
           (of(input).liveUntil <= position_ ||
            (registersFor(input.kind) - state_.occupied).isEmpty());
  }

  void placeInputs(const Node& node, Placement& placement, const Demands& demands) {
    const uint8_t mayBeCompressed = settleForms(node, demands);
    for (const Node* input : node.inputs) {
      if (needsPlace(*input) && of(*input).reg != Register::kNone) reserved_.add(of(*input).reg);
    }
    for (size_t i = 0; i < node.inputs.size(); ++i) {
      const Node& input = *node.inputs[i];
      Register& reg = placement.inputs[i];
      reg = input.isFloating() ? Register::kNone : of(input).reg;
      if (reg != Register::kNone ||
          (input.isImmediate() && (demands.immediateInputs >> i & 1) != 0))
        continue;
      if ((demands.memoryInputs >> i & 1) != 0 && !placement.slot && staysInSlot(input)) {
        placement.inMemory = static_cast<uint8_t>(i);
        placement.slot = slotOf(input).index;
        continue;
      }
      reg = take(input.kind, input.isFloating() ? Register::kNone : of(input).hint);
      const bool compresses = input.is<op::ObjectConstant>() && (mayBeCompressed >> i & 1) != 0;
      if (compresses) placement.compressed.add(reg);
      result_.moves.push_back(
          {Location::in(reg), locate(input), compresses ? Kind::kInt : input.kind});
      if (!input.isFloating()) assign(input, reg);
    }
  }

  // Lets the node do the load before it, if nothing comes between them and nothing else needs that.
  void takeOverLoad(const Node& node, Placement& placement, const Demands& demands) {
    if (previous_ == nullptr || !isWholeLoad(*previous_) || of(*previous_).liveUntil > position_ ||
        placement.slot || !placement.expanded.isEmpty() || placement.before.start != moveCount() ||
        std::ranges::count(node.inputs, previous_) != 1)
      return;
    const size_t input = std::ranges::find(node.inputs, previous_) - node.inputs.begin();
    bool isNeeded = (demands.memoryInputs >> input & 1) == 0;
    forEachStateValue(node,
                      [&](const Node* value) { isNeeded |= placedPartOf(value) == previous_; });
    if (isNeeded) return;
    placement.inMemory = static_cast<uint8_t>(input);
    result_.placements[previous_->id].isReadByNext = true;
  }

  void placeArguments(const Node& call, Passing passing) {
    ArgumentPlacer placer;
    uint32_t outgoing = 0;
    for (size_t i = 0; i < call.inputs.size(); ++i) {
      const Node& input = *call.inputs[i];
      Location place = Location::in(kMethodRegister);
      if (passing != Passing::kAsArgumentsThenMember || i + 1 != call.inputs.size()) {
        const ArgumentPlace next = placer.next(input.kind);
        const bool isOnStack = next.isOnStack() || passing == Passing::kOnStack;
        place =
            isOnStack ? Location{Location::Area::kOutgoing, outgoing++} : Location::in(next.reg());
      }
      parallel_.push_back({place, locate(input), input.kind});
    }
    result_.outgoing = std::max(result_.outgoing, outgoing);
    sequenceMoves(parallel_, spare_, result_.moves);
  }

  uint32_t encodeState(const Node& node) {
    roots_.clear();
    // A failed guard meets no collection, unless it must allocate removed objects.
    const auto addRoot = [&](const Node& value, Location place) {
      if (value.kind == Kind::kReference && of(value).liveUntil >= Liveness::statePositionOf(node))
        roots_.push_back(place);
    };
    if (node.has(kSafepoint | kThrows) || node.virtuals != nullptr) {
      for (const Register reg : state_.occupied) addRoot(holderOf(state_, reg), Location::in(reg));
      state_.stored.forEach(
          [&](uint32_t id) { addRoot(liveness_.value(id), slotOf(liveness_.value(id))); });
    }
    return encoder_.encode(node, state_.compressed, roots_, [&](const Node& value) {
      return value.kind == Kind::kVector ? slotOf(value) : locate(value);
    });
  }

  RegisterSet vectorsInRegisters() const {
    RegisterSet vectors;
    for (const Register reg : state_.occupied& kFloatRegisters) {
      if (holderOf(state_, reg).kind == Kind::kVector) vectors.add(reg);
    }
    return vectors;
  }

  // The moves that bring the vectors to their slots, for this node's slow path alone, and back.
  void keepVectorsInSlowPath(RegisterSet vectors, Placement& placement) {
    placement.saves.start = moveCount();
    for (const Register reg : vectors) {
      const Node& value = holderOf(state_, reg);
      if (!state_.stored.has(value))
        result_.moves.push_back({slotOf(value), Location::in(reg), Kind::kVector});
    }
    placement.saves.end = placement.restores.start = moveCount();
    for (const Register reg : vectors)
      result_.moves.push_back({Location::in(reg), slotOf(holderOf(state_, reg)), Kind::kVector});
    placement.restores.end = moveCount();
  }

  Register placeResult(const Node& node, const Placement& placement, const Demands& demands) {
    if (node.has(kClobbersRegisters)) return resultRegister(node.kind);
    if (demands.result != Register::kNone) return demands.result;
    releaseDeadBefore(position_ + 1);
    reserved_ = {};
    const Register hint = of(node).hint;
    const bool isHintFree = hint != Register::kNone && !state_.occupied.has(hint);
    const Register first = placement.inputs[placement.inMemory == 0 ? 1 : 0];
    return take(node.kind, isHintFree || node.inputs.empty() ? hint : first);
  }

  void place(const Node& node) {
    Placement& placement = *(placement_ = &result_.placements[node.id]);
    placement.before.start = moveCount();
    position_ = Liveness::positionOf(node);
    reserved_ = {};
    releaseDeadBefore(position_);
    const Demands demands = demandsOf(node);
    if (node.has(kClobbersRegisters)) expand(state_.compressed);
    if (demands.passing == Passing::kInRegisters) placeInputs(node, placement, demands);
    placement.compressed = placement.compressed | state_.compressed;
    if (demands.memoryInputs != 0) takeOverLoad(node, placement, demands);
    placement.temporaries.fill(Register::kNone);
    for (size_t i = 0; i < demands.temporaries; ++i) placement.temporaries[i] = take(Kind::kInt);
    if (demands.keepsResultApart) placement.result = take(node.kind, of(node).hint);
    if (node.has(kClobbersRegisters)) {
      const RegisterSet lost = state_.occupied - demands.preserved;
      for (const Register reg : lost) {
        if (of(holderOf(state_, reg)).liveUntil > position_) store(reg);
      }
      if (demands.passesArguments()) placeArguments(node, demands.passing);
      for (const Register reg : lost) release(reg);
    }
    if (node.state != nullptr) placement.state = encodeState(node);
    // A result may take the register of a vector that the state still names.
    const bool hasSlowPath = node.state != nullptr && !node.faultCause && !node.has(kEndsBlock) &&
                             (node.kind == Kind::kVoid || demands.keepsResultApart);
    if (node.state != nullptr && !hasSlowPath) {
      for (const Register reg : vectorsInRegisters()) store(reg);
    }
    if (node.kind != Kind::kVoid && !demands.keepsResultApart)
      placement.result = placeResult(node, placement, demands);
    placement.before.end = moveCount();
    if (hasSlowPath) keepVectorsInSlowPath(vectorsInRegisters(), placement);
    if (node.kind == Kind::kVoid) return;
    assign(node, placement.result);
    placement.keepsCompressed = node.has(kReads) && node.kind == Kind::kReference &&
                                liveness_.registerUses(node).size() - 1 < kMostCompressedUses &&
                                state_.compressed.size() < kMostCompressed && addressesCompressed();
    if (placement.keepsCompressed) state_.compressed.add(placement.result);
  }

  Graph& graph_;
  const Liveness liveness_;
  Schedule result_;
  StateEncoder encoder_;
  StateVisitor states_;
  std::vector<ValueState> values_;
  std::vector<SlotUse> scalarSlots_;
  std::vector<SlotUse> vectorSlots_;
  Location spare_ = Location::in(kRuntimeResult);  // which plain moves leave alone
  std::vector<PathState> atEnd_;
  std::map<const BasicBlock*, PathState> atHeader_;
  std::vector<Move> parallel_;
  std::vector<Location> roots_;

  const BasicBlock* block_ = nullptr;
  const Node* previous_ = nullptr;  // in that block
  Placement* placement_ = nullptr;
  uint32_t position_ = 0;
  PathState state_;
  RegisterSet reserved_;  // for the node at hand
};

}  // namespace

Schedule allocateRegisters(Graph& graph) { return RegisterAllocator(graph).run(); }

}  // namespace breve::jit
