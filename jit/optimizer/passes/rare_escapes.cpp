// Partial escape analysis. An object that escapes only on a rare path is copied there, and the rest
// of that path uses the copy. The original then escapes nowhere, and later passes remove it.
//
// The program must never hold both, so nothing that the rare path leads to may use the original,
// under any name: its names are all the allocations and phis that are linked by phis.
#include <unordered_map>

#include "jit/optimizer/passes/passes.h"

namespace breve::jit {
namespace {

constexpr size_t kMostFields = 8;
constexpr size_t kMostNames = 12;

struct Use {
  Node* user;
  const BasicBlock* block;  // for a phi, the one that its input comes from
  uint32_t position;        // in that block
  bool isEscape;
};

using Names = std::vector<Node*>;

bool mayBeName(const Node& node) {
  return node.is<op::New>() || (node.is<op::Phi>() && node.kind == Kind::kReference);
}

// A phi is removed only if it is not written through.
bool onlyAccesses(const Node& user, size_t input) {
  return input == 0 && user.has(kReads | kWrites) && user.place().aliasing == Aliasing::kField &&
         (user.has(kReads) || user.inputs[0]->is<op::New>());
}

bool follows(const Use& use, const Use& mark) {
  return use.block == mark.block ? use.position > mark.position : mark.block->dominates(*use.block);
}

class RareEscapes {
 public:
  explicit RareEscapes(Graph& graph) : graph_(graph) {}

  bool run() {
    findUses();
    bool changed = false;
    for (Node* mark : marks_) {
      if (!mark->is<op::Escape>() || !uses_.contains(mark->inputs[0])) continue;
      const Names names = namesOf(*mark->inputs[0]);
      changed |= tryToCopy(names);
      for (const Node* name : names) uses_.erase(name);  // their other marks would fare the same
    }
    for (BasicBlock* block : graph_.blocks) {
      std::erase_if(block->nodes, [](const Node* node) { return node->is<op::Escape>(); });
      if (changed) addInitializers(*block);
    }
    return changed;
  }

 private:
  void findUses() {
    const auto note = [&](const Node* value, Use use) {
      if (mayBeName(*value)) uses_[value].push_back(use);
    };
    for (const BasicBlock* block : graph_.blocks) {
      for (Node* phi : block->phis) {
        for (size_t edge = 0; edge < phi->inputs.size(); ++edge)
          note(phi->inputs[edge], {phi, block->predecessors[edge], UINT32_MAX, false});
      }
      for (uint32_t position = 0; Node * user : block->nodes) {
        if (user->is<op::Escape>()) marks_.push_back(user);
        for (size_t i = 0; i < user->inputs.size(); ++i)
          note(user->inputs[i], {user, block, position, !onlyAccesses(*user, i)});
        forEachStateValue(*user,
                          [&](const Node* value) { note(value, {user, block, position, false}); });
        ++position;
      }
    }
  }

  // Empty if there are too many, or if one may stand for an object that was not made here.
  Names namesOf(Node& first) {
    Names names = {&first};
    const auto reach = [&](Node* name) {
      if (std::ranges::count(names, name) == 0) names.push_back(name);
    };
    for (size_t i = 0; i < names.size(); ++i) {
      Node& name = *names[i];
      if (!mayBeName(name) || initializers_.contains(&name) || names.size() > kMostNames) return {};
      std::ranges::for_each(name.inputs, reach);
      for (const Use& use : uses_[&name]) {
        if (use.user->is<op::Phi>()) reach(use.user);
      }
    }
    return names;
  }

  // Null unless they are all of one plain, small class.
  static const Class* classOf(const Names& names) {
    const Class* type = nullptr;
    for (const Node* name : names) {
      if (!name->is<op::New>()) continue;
      if (type != nullptr && name->as<op::New>().type != type) return nullptr;
      type = name->as<op::New>().type;
    }
    const bool suits = type != nullptr && type->shape == Shape::kPlain &&
                       instanceFieldsOf(*type).size() <= kMostFields;
    return suits ? type : nullptr;
  }

  // The first mark on each path by which the name escapes. Nothing if an escape has none.
  std::optional<std::vector<Use>> marksOf(const Node& name) {
    std::vector<Use> marks;
    for (const Use& use : uses_[&name]) {
      const auto covers = [&](const Use& mark) { return follows(use, mark); };
      if (!use.isEscape || std::ranges::any_of(marks, covers)) continue;
      if (!use.user->is<op::Escape>()) return std::nullopt;
      marks.push_back(use);
    }
    return marks;
  }

  // Whether the name is used after the mark, before it is given to another object. The uses that
  // will take the copy do not count.
  bool outlives(const Node& name, const Use& mark) {
    if (name.is<op::New>() && name.block == mark.block && name.id > mark.user->id) return false;
    const std::vector<bool> isReached = graph_.blocksAfter(*mark.block, *name.block);
    return std::ranges::any_of(uses_[&name], [&](const Use& use) {
      const bool takesCopy =
          &name == mark.user->inputs[0] && follows(use, mark) && !use.user->is<op::Phi>();
      const bool isLaterInBlock = use.block == mark.block && use.position > mark.position;
      return !takesCopy && (isLaterInBlock || isReached[use.block->index]);
    });
  }

  bool tryToCopy(const Names& names) {
    const Class* type = classOf(names);
    if (type == nullptr) return false;
    std::vector<Use> marks;
    float allocations = 0;
    float copies = 0;
    for (const Node* name : names) {
      const std::optional<std::vector<Use>> own = marksOf(*name);
      if (!own) return false;
      marks.insert(marks.end(), own->begin(), own->end());
      if (name->is<op::New>()) allocations += name->block->frequency;
    }
    for (const Use& mark : marks) {
      copies += mark.block->frequency;
      if (std::ranges::any_of(names, [&](const Node* name) { return outlives(*name, mark); }))
        return false;
    }
    if (marks.empty() || copies > op::Escape::kLargestShare * allocations) return false;
    for (const Use& mark : marks) copyAt(mark, *type);
    return true;
  }

  // The mark itself becomes the allocation, as an allocation's id must tell its place in time.
  void copyAt(const Use& mark, const Class& type) {
    Node* copy = mark.user;
    Node* original = copy->inputs[0];
    graph_.verdicts.success(*copy, "an object is allocated only on this rare path");
    copy->become(op::New{&type}, 0);
    copy->type = {&type, true, true};
    std::vector<Node*>& added = initializers_[copy];
    for (const Field* field : instanceFieldsOf(type)) {
      const Place place = Place::ofField(*field);
      Node* value = added.emplace_back(graph_.newNode(op::Load{place}, {original}, copy->origin()));
      added.push_back(graph_.newNode(op::Store{place}, {copy, value}, copy->origin()));
    }
    added.push_back(graph_.newNode(op::MemoryFence{Fence::kStoreStore}, {}, copy->origin()));
    for (const Use& use : uses_[original]) {
      if (!follows(use, mark)) continue;
      std::ranges::replace(use.user->inputs, original, copy);
      use.user->state = substituted(use.user->state, original, copy);
    }
  }

  // Other nodes may share the frames, so a change makes new ones.
  FrameState* substituted(FrameState* state, Node* original, Node* copy) {
    if (state == nullptr) return nullptr;
    FrameState* parent = substituted(state->parent, original, copy);
    if (parent == state->parent && std::ranges::count(state->values, original) == 0) return state;
    const std::span<Node*> values = graph_.copyOf(state->values);
    std::ranges::replace(values, original, copy);
    return graph_.make<FrameState>(state->scope, state->bci, state->awaitsResult, parent, values);
  }

  void addInitializers(BasicBlock& block) {
    for (Node* node : std::exchange(block.nodes, List<Node*>(graph_.pool()))) {
      Graph::append(block, node);
      if (const auto added = initializers_.find(node); added != initializers_.end()) {
        for (Node* each : added->second) Graph::append(block, each);
      }
    }
  }

  Graph& graph_;
  std::vector<Node*> marks_;
  std::unordered_map<const Node*, std::vector<Use>> uses_;            // in the order of the blocks
  std::unordered_map<const Node*, std::vector<Node*>> initializers_;  // of each copy
};

}  // namespace

bool copyAtRareEscapes(Graph& graph) {
  return graph.hasMade<op::Escape>() && RareEscapes(graph).run();
}

}  // namespace breve::jit
