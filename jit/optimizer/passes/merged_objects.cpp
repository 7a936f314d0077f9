// Escape analysis through phis. A phi that merges new objects, and is only read, becomes a phi for
// each field, and the objects are left for `removeAllocations`. Boxes from valueOf go the same way,
// and are removed here.
//
// Such a phi may also merge null or objects that stay. One more phi then holds the object that
// exists, or else the mirror of the class as a stand-in, for tests and for deoptimization.
#include <deque>

#include "jit/code/optimized_code.h"
#include "jit/optimizer/passes/passes.h"

namespace breve::jit {
namespace {

constexpr size_t kMostFields = 8;
// All those of an object that stays are loaded before the merge, read or not.
constexpr size_t kMostFieldsToLoad = 4;
constexpr size_t kMostPhis = 40;  // that lead to one
// How far after a merge the fields of an object that stays may be read, in nodes.
constexpr uint32_t kFarthestRead = 300;

// A new object, a box or a phi, which need not exist unless that is refuted.
struct Candidate {
  Node* node;
  op::RemovedObject removed = {};
  std::vector<const BasicBlock*> usedIn = {};  // by anything
  uint32_t lastRead = 0;                       // by a load or a phi, in the order of the blocks
  std::vector<Node*> phis = {};                // that use it
  std::span<Node*> values = {};                // as in its VirtualObject
  std::span<VirtualObject::Member> members = {};

  void noteUseIn(const BasicBlock& block) {
    if (usedIn.empty() || usedIn.back() != &block) usedIn.push_back(&block);
  }
  bool isBox() const { return removed.length == kFromValueOf; }
};

bool accessesField(const Node& user, const Class& type) {
  return user.has(kReads | kWrites) && user.place().aliasing == Aliasing::kField &&
         user.place().ordering == Ordering::kPlain && type.isSubtypeOf(*user.place().field->holder);
}

class MergedObjects {
 public:
  MergedObjects(Graph& graph, Inquiry& inquiry)
      : graph_(graph), inquiry_(inquiry), candidateOf_(graph.nodeCount()) {}

  bool run() {
    if (!findCandidates()) return false;
    findUses();
    while (std::erase_if(candidates_, [&](const Candidate* each) { return refute(*each); }) != 0) {
    }
    std::erase_if(candidates_, [](const Candidate* each) { return each->node->is<op::New>(); });
    if (candidates_.empty()) return false;
    for (Candidate* candidate : candidates_) makeValues(*candidate);
    for (const Candidate* candidate : candidates_) connectValues(*candidate);
    for (Node* node : order_) rewrite(*node);
    for (Candidate* candidate : candidates_) {
      BasicBlock& block = *candidate->node->block;
      std::erase(candidate->node->is<op::Phi>() ? block.phis : block.nodes, candidate->node);
      if (candidate->node->is<op::Box>()) {
        graph_.verdicts.success(*candidate->node, "the box is removed");
      } else {
        graph_.verdicts.success(*block.nodes[0],
                                "objects that merge here are kept as their fields");
      }
      candidate->node->become(candidate->removed, 0);
    }
    removeRedundantPhis(graph_);
    return true;
  }

 private:
  Candidate* candidateOf(const Node* node) const {
    return node->id < candidateOf_.size() ? candidateOf_[node->id] : nullptr;
  }

  void add(Node& node, op::RemovedObject removed) {
    candidates_.push_back(candidateOf_[node.id] = &storage_.emplace_back(&node, removed));
  }

  // False if there is neither a box nor a phi among them.
  bool findCandidates() {
    std::vector<Node*> phis;
    bool hasAny = false;
    graph_.forEachNode([&](Node& node) {
      if (node.is<op::Phi>() && node.kind == Kind::kReference) phis.push_back(&node);
      if (const auto* box = node.tryAs<op::Box>()) add(node, {box->type, kFromValueOf});
      hasAny |= node.is<op::Box>();
      if (const auto* made = node.tryAs<op::New>();
          made != nullptr && made->type->shape == Shape::kPlain)
        add(node, {made->type, 0});
    });
    const auto joins = [&](Node* phi) {
      const auto input = std::ranges::find_if(
          phi->inputs, [&](const Node* each) { return candidateOf(each) != nullptr; });
      if (input == phi->inputs.end()) return false;
      add(*phi, candidateOf(*input)->removed);
      return true;
    };
    while (std::erase_if(phis, joins) != 0) hasAny = true;
    return hasAny;
  }

  // A use in a loop that the value comes from outside lasts for the whole loop.
  uint32_t reachOf(const Node& value, const BasicBlock& block, uint32_t position) const {
    for (const Loop* loop = block.loop; loop != nullptr && !loop->contains(*value.block);
         loop = loop->parent)
      position = starts_[loop->end] - 1;
    return position;
  }

  bool isHarmless(const Node& user, size_t input, const Candidate& used) const {
    const Class& type = *used.removed.type;
    if (input == 0 && accessesField(user, type))
      return user.has(kReads) || used.node->is<op::New>();
    if (!used.node->is<op::Phi>() || input != 0 || user.test() == nullptr ||
        user.test()->isOfType())
      return false;
    const Node& other = *user.inputs[1];
    return other.isConstant(0) || (other.is<op::ObjectConstant>() && !used.isBox());
  }

  void findUses() {
    for (const BasicBlock* block : graph_.blocks) {
      starts_.push_back(static_cast<uint32_t>(order_.size()));
      order_.insert(order_.end(), block->nodes.begin(), block->nodes.end());
    }
    starts_.push_back(static_cast<uint32_t>(order_.size()));
    std::vector<const Node*> escaping;
    for (uint32_t position = 0; position < order_.size(); ++position) {
      const Node& user = *order_[position];
      for (size_t i = 0; i < user.inputs.size(); ++i) {
        Candidate* used = candidateOf(user.inputs[i]);
        if (used == nullptr) continue;
        if (!isHarmless(user, i, *used)) escaping.push_back(used->node);
        used->noteUseIn(*user.block);
        if (user.has(kReads))
          used->lastRead = std::max(used->lastRead, reachOf(*used->node, *user.block, position));
      }
      forEachStateValue(user, [&](const Node* value) {
        if (Candidate* used = candidateOf(value)) used->noteUseIn(*user.block);
      });
    }
    for (const BasicBlock* block : graph_.blocks) {
      for (Node* phi : block->phis) noteInputsOf(*phi);
    }
    for (const Node* node : escaping) candidateOf_[node->id] = nullptr;
  }

  void noteInputsOf(Node& phi) {
    for (size_t edge = 0; edge < phi.inputs.size(); ++edge) {
      Candidate* used = candidateOf(phi.inputs[edge]);
      if (used == nullptr) continue;
      const BasicBlock& from = *phi.block->predecessors[edge];
      const uint32_t reach = reachOf(*used->node, from, starts_[from.index + 1] - 1);
      used->noteUseIn(from);
      used->lastRead = std::max(used->lastRead, reach);
      if (used->phis.empty() || used->phis.back() != &phi) used->phis.push_back(&phi);
    }
  }

  bool isUsedFrom(const BasicBlock& merge, const Candidate& value) const {
    const std::vector<bool> isReached = graph_.blocksAfter(merge, *value.node->block);
    return std::ranges::any_of(value.usedIn, [&](const BasicBlock* block) {
      return block == &merge || isReached[block->index];
    });
  }

  // Otherwise one object would have two names, and could be rebuilt as two.
  bool passesWholly(const Candidate& source, const Node& phi) const {
    const Candidate* target = candidateOf(&phi);
    if (target == nullptr || target->removed.type != source.removed.type ||
        target->isBox() != source.isBox())
      return false;
    const Node& node = *source.node;
    const bool isMadeAnew = node.block == phi.block || !node.block->dominates(*phi.block);
    if (!isMadeAnew && isUsedFrom(*phi.block, source)) return false;
    return std::ranges::none_of(source.phis, [&](const Node* other) {
      if (other == &phi || other->block != phi.block) return false;
      for (size_t edge = 0; edge < phi.inputs.size(); ++edge) {
        if (phi.inputs[edge] == &node && other->inputs[edge] == &node) return true;
      }
      return false;
    });
  }

  // Whether no code can write the fields of an object that stays, between the phi and their reads.
  bool keepsFields(const Candidate& phi) const {
    const Class& type = *phi.removed.type;
    const uint32_t start = starts_[phi.node->block->index];
    if (phi.lastRead <= start ||
        std::ranges::all_of(instanceFieldsOf(type),
                            [](const Field* field) { return Inquiry::isImmutable(*field); }))
      return true;
    if (phi.lastRead - start > kFarthestRead) return false;
    return std::none_of(&order_[start], &order_[phi.lastRead], [&](const Node* node) {
      if (!node->has(kWrites) || node->has(kClobbersMemory)) return node->has(kClobbersMemory);
      const Node& object = *node->inputs[0];
      const bool isNewer = object.is<op::New>() && phi.node->block->dominates(*object.block);
      return !isNewer && accessesField(*node, type);
    });
  }

  bool canMerge(const Candidate& phi) const {
    const Class& type = *phi.removed.type;
    const auto isReadable = [&](const Node* input) {
      return candidateOf(input) != nullptr || input->isConstant(0) ||
             (input->type.isNonNull && input->type.isInstanceOf(type) == true);
    };
    if (!std::ranges::all_of(phi.node->inputs, isReadable)) return false;
    bool holdsNew = false;
    bool holdsOther = false;
    std::vector<const Node*> reached = {phi.node};
    for (size_t i = 0; i < reached.size(); ++i) {
      if (reached.size() > kMostPhis) return false;
      for (const Node* input : reached[i]->inputs) {
        if (candidateOf(input) == nullptr)
          holdsOther |= !input->isConstant(0);
        else if (!input->is<op::Phi>())
          holdsNew = true;
        else if (std::ranges::count(reached, input) == 0)
          reached.push_back(input);
      }
    }
    return holdsNew &&
           instanceFieldsOf(type).size() <= (holdsOther ? kMostFieldsToLoad : kMostFields) &&
           (!holdsOther || keepsFields(phi));
  }

  bool refute(const Candidate& candidate) {
    const Node& node = *candidate.node;
    const bool holds =
        candidateOf(&node) != nullptr &&
        std::ranges::all_of(candidate.phis,
                            [&](const Node* phi) { return passesWholly(candidate, *phi); }) &&
        (!node.is<op::Phi>() || canMerge(candidate));
    if (!holds) candidateOf_[node.id] = nullptr;
    return !holds;
  }

  // A phi's last member is the object that exists. Its values have no inputs yet.
  void makeValues(Candidate& candidate) {
    const Node& node = *candidate.node;
    const std::vector<const Field*> fields = instanceFieldsOf(*candidate.removed.type);
    const bool isPhi = node.is<op::Phi>();
    candidate.members = graph_.makeArray<VirtualObject::Member>(fields.size() + (isPhi ? 1 : 0));
    candidate.values = graph_.makeArray<Node*>(candidate.members.size() + 1);
    for (size_t i = 0; i < candidate.members.size(); ++i) {
      const VirtualObject::Member member = candidate.members[i] =
          i < fields.size() ? VirtualObject::Member{fields[i]->offset, fields[i]->type}
                            : VirtualObject::Member{kExistingObject, BasicType::kReference};
      const std::vector zeroes(node.inputs.size(), graph_.constant(kindOf(member.type), 0));
      candidate.values[i] = isPhi ? graph_.newPhi(*node.block, zeroes) : node.inputs[0];
    }
    candidate.values.back() = graph_.constant(Kind::kInt, 0);  // it is not locked
  }

  void connectValues(const Candidate& candidate) {
    const Node& phi = *candidate.node;
    const Class& type = *candidate.removed.type;
    const std::vector<const Field*> fields = instanceFieldsOf(type);
    for (size_t edge = 0; phi.is<op::Phi>() && edge < phi.inputs.size(); ++edge) {
      Node* input = phi.inputs[edge];
      const Candidate* source = candidateOf(input);
      BasicBlock& from = *phi.block->predecessors[edge];
      for (size_t i = 0; i < fields.size() && !input->isConstant(0); ++i) {
        const op::Load load{Place::ofField(*fields[i], Ordering::kPlain)};
        candidate.values[i]->inputs[edge] =
            source != nullptr && !source->values.empty()
                ? source->values[i]
                : Graph::insertAtEnd(from,
                                     graph_.newNode(load, {input}, from.terminator().origin()));
      }
      candidate.values[fields.size()]->inputs[edge] = source == nullptr ? input
                                                      : input->is<op::Phi>()
                                                          ? source->values[fields.size()]
                                                          : inquiry_.mirrorConstant(type);
    }
  }

  const Candidate* removedAs(const Node* node) const {
    const Candidate* candidate = candidateOf(node);
    return candidate == nullptr || candidate->values.empty() ? nullptr : candidate;
  }

  void rewrite(Node& node) {
    if (const Candidate* used = node.inputs.empty() ? nullptr : removedAs(node.inputs[0])) {
      if (node.has(kReads)) {
        const auto member =
            std::ranges::find(used->members, node.place().offset, &VirtualObject::Member::offset);
        node.replacement = used->values[member - used->members.begin()];
      } else {
        node.inputs[0] = used->values[used->members.size() - 1];
      }
    }
    forEachStateValue(node, [&](const Node* value) {
      const Candidate* held = removedAs(value);
      if (held != nullptr && !node.describes(value))
        node.virtuals = graph_.make<VirtualObject>(held->node, held->members,
                                                   graph_.copyOf(held->values), node.virtuals);
    });
  }

  Graph& graph_;
  Inquiry& inquiry_;
  std::deque<Candidate> storage_;
  std::vector<Candidate*> candidates_;
  std::vector<Candidate*> candidateOf_;  // by a node's id; null once it is refuted
  std::vector<Node*> order_;             // all but the phis
  std::vector<uint32_t> starts_;         // of each block in that order, and then the end
};

}  // namespace

bool removeMergedObjects(Graph& graph, Inquiry& inquiry) {
  return graph.hasMade<op::New, op::Box>() && MergedObjects(graph, inquiry).run();
}

}  // namespace breve::jit
