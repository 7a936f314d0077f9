// Box elimination. Escape analysis cannot remove a box from valueOf, which may be a shared one, nor
// an object that a phi merges. Here such boxes and their phis form webs. A load from one becomes
// its value, and one that nothing else uses is made only if the code deoptimizes.
#include "vm/objects/boxes.h"

#include <numeric>

#include "jit/code/optimized_code.h"
#include "jit/optimizer/passes/passes.h"

namespace breve::jit {
namespace {

class BoxWebs {
 public:
  explicit BoxWebs(Graph& graph) : graph_(graph), boxOf_(graph.nodeCount()) {
    for (const BasicBlock* block : graph.blocks) {
      // A phi is taken to merge boxes if its first input is one, until that is refuted.
      for (Node* phi : block->phis) join(phi, boxOf(phi->inputs[0]));
      for (Node* node : block->nodes) join(node, node->tryAs<op::Box>());
    }
    while (std::erase_if(members_, [&](const Node* member) { return refute(*member); }) != 0) {
    }
  }

  bool isEmpty() const { return members_.empty(); }

  // False if no phi has learned its class.
  bool typePhis() {
    bool changed = false;
    for (Node* member : members_) {
      changed |= !member->type.isExact || !member->type.isNonNull;
      member->type = {boxOf(member)->type, true, true};
    }
    return changed;
  }

  // False if every box stays, and none is read.
  bool remove() {
    if (!findUses()) return false;
    makeValues();
    for (Node* load : loads_) load->replacement = values_[load->inputs[0]->id];
    graph_.forEachNode([&](const Node& user) { keepAmbiguousIn(user); });
    for (BasicBlock* block : graph_.blocks) {
      for (Node* node : block->nodes) snapshot(*node);
      for (List<Node*>* list : {&block->phis, &block->nodes})
        std::erase_if(*list, [&](const Node* node) { return isRemoved(node); });
    }
    // A phi names the payload of a box, so all are read before any changes.
    std::vector<const Class*> types;
    types.reserve(members_.size());
    for (const Node* member : members_) types.push_back(boxOf(member)->type);
    for (size_t i = 0; i < members_.size(); ++i) {
      if (isRemoved(members_[i])) members_[i]->become(op::RemovedObject{types[i], kFromValueOf}, 0);
    }
    graph_.applyReplacements();
    return true;
  }

 private:
  const op::Box* boxOf(const Node* node) const {
    return node->id < boxOf_.size() ? boxOf_[node->id] : nullptr;
  }

  void join(Node* node, const op::Box* box) {
    boxOf_[node->id] = box;
    if (box != nullptr) members_.push_back(node);
  }

  bool refute(const Node& member) {
    const auto agrees = [&](const Node* input) {
      return boxOf(input) != nullptr && boxOf(input)->type == boxOf(&member)->type;
    };
    if (member.is<op::Box>() || std::ranges::all_of(member.inputs, agrees)) return false;
    boxOf_[member.id] = nullptr;
    return true;
  }

  void makeValues() {
    values_.resize(boxOf_.size());
    for (Node* member : members_) {
      if (member->is<op::Box>()) {
        values_[member->id] = member->inputs[0];
      } else {
        const std::vector inputs(member->inputs.size(), values_[member->inputs[0]->id]);
        values_[member->id] = graph_.newPhi(*member->block, inputs);
      }
    }
    for (const Node* member : members_) {
      for (size_t i = 0; member->is<op::Phi>() && i < member->inputs.size(); ++i)
        values_[member->id]->inputs[i] = values_[member->inputs[i]->id];
    }
  }

  uint32_t webOf(const Node* member) {
    uint32_t id = member->id;
    while (webs_[id] != id) id = webs_[id] = webs_[webs_[id]];
    return id;
  }

  // A web is removed whole or not at all. False if there is nothing to do.
  bool findUses() {
    webs_.resize(boxOf_.size());
    std::iota(webs_.begin(), webs_.end(), 0);
    isNeeded_.resize(boxOf_.size());
    for (const Node* member : members_) {
      if (!member->is<op::Phi>()) continue;
      for (const Node* input : member->inputs) webs_[webOf(input)] = webOf(member);
    }
    graph_.forEachNode([&](Node& user) {
      for (const Node* input : user.inputs) {
        if (boxOf(input) == nullptr || boxOf(&user) != nullptr) continue;
        if (input == user.inputs[0] && readsBoxedValue(user, *boxOf(input)->type)) {
          loads_.push_back(&user);
        } else {
          isNeeded_[webOf(input)] = true;
        }
      }
    });
    return !loads_.empty() ||
           std::ranges::any_of(members_, [&](const Node* member) { return isRemoved(member); });
  }

  // A web also stays if one state holds a phi and another of its members, as those may be one
  // object and would be rebuilt as two.
  void keepAmbiguousIn(const Node& user) {
    std::vector<const Node*> seen;
    const auto note = [&](const Node* value) {
      if (boxOf(value) == nullptr) return;
      for (const Node* other : seen) {
        if (other != value && webOf(other) == webOf(value) &&
            (other->is<op::Phi>() || value->is<op::Phi>()))
          isNeeded_[webOf(value)] = true;
      }
      seen.push_back(value);
    };
    forEachStateValue(user, note);
  }

  bool isRemoved(const Node* node) { return boxOf(node) != nullptr && !isNeeded_[webOf(node)]; }

  void snapshot(Node& node) {
    const auto record = [&](Node* value) {
      if (!isRemoved(value)) return;
      for (const VirtualObject* known = node.virtuals; known != nullptr; known = known->next) {
        if (known->allocation == value) return;
      }
      graph_.describeRemoved(node, value, {kBoxedValueOffset, boxOf(value)->primitive},
                             values_[value->id]);
    };
    forEachStateValue(node, record);
  }

  Graph& graph_;
  std::vector<Node*> members_;  // each after its first input
  std::vector<Node*> loads_;    // of their values
  // These are by a node's id.
  std::vector<const op::Box*> boxOf_;
  std::vector<Node*> values_;
  std::vector<uint32_t> webs_;  // a union-find forest
  std::vector<bool> isNeeded_;  // of a web's root
};

}  // namespace

bool removeBoxes(Graph& graph, Inquiry& inquiry) {
  if (!graph.hasMade<op::Box>()) return false;
  BoxWebs webs(graph);
  if (webs.isEmpty()) return false;
  if (!webs.typePhis()) return webs.remove();
  simplify(graph, inquiry);  // which drops the null checks and casts of the phis
  return BoxWebs(graph).remove();
}

}  // namespace breve::jit
