// Removes the boxes of the Vector API. Unlike escape analysis, this follows objects through phis,
// and makes one anew where it escapes: their classes are value-based, so no program may tell copies
// apart.
#include <unordered_map>
#include <unordered_set>

#include "jit/optimizer/ir/vector_class.h"
#include "jit/optimizer/ir/vector_composer.h"
#include "jit/optimizer/passes/loops.h"
#include "jit/optimizer/passes/passes.h"
#include "vm/classes/loader.h"

namespace breve::jit {
namespace {

bool handlesBoxes(const Node* node) {
  return node->is<op::BoxVector>() || node->is<op::UnboxVector>() || node->is<op::Rebox>();
}

bool hasBoxes(const Graph& graph) {
  return graph.hasMade<op::BoxVector, op::UnboxVector, op::Rebox>();
}

Node* withoutReboxing(Node* node) {
  while (node->is<op::Rebox>()) node = node->inputs[0];
  return node;
}

std::vector<Node*> referencePhis(const Graph& graph) {
  std::vector<Node*> phis;
  for (const BasicBlock* block : graph.blocks) {
    std::ranges::copy_if(block->phis, std::back_inserter(phis),
                         [](const Node* phi) { return phi->kind == Kind::kReference; });
  }
  return phis;
}

// Finds the phis that only ever hold one of the classes. The value with which a loop starts may be
// of an unknown class, such as a parameter's, and then gets a guard.
class PhiTyper {
 public:
  explicit PhiTyper(Graph& graph) : graph_(graph), phis_(referencePhis(graph)) {
    std::erase_if(phis_, [](const Node* phi) { return VectorClass::of(phi->type).has_value(); });
    for (const Node* phi : phis_) guesses_[phi] = {};
  }

  bool run() {
    settle();
    // Loops that only pass values around tell nothing of them.
    for (auto& [phi, guess] : guesses_) guess.isRefuted |= guess.type == nullptr;
    settle();
    bool hasTyped = false;
    for (Node* phi : phis_) {
      const Guess guess = guesses_[phi];
      if (guess.isRefuted) continue;
      if (guardsEntry(*phi)) guardEntry(*phi, *guess.type);
      phi->type = {guess.type, true, true};
      hasTyped = true;
    }
    return hasTyped;
  }

 private:
  struct Guess {
    const Class* type = nullptr;  // null until some input has a class
    bool isRefuted = false;

    bool operator==(const Guess&) const = default;
  };

  void settle() {
    for (bool changed = true; changed;) {
      changed = false;
      for (const Node* phi : phis_) changed |= update(*phi);
    }
  }

  bool guardsEntry(const Node& phi) const {
    return phi.block->isLoopHeader() && !phi.inputs[0]->isConstant() &&
           Preheader(graph_, *phi.block->loop).mayGuard(DeoptCause::kTypeCheck);
  }

  void guardEntry(const Node& phi, const Class& type) {
    Preheader preheader(graph_, *phi.block->loop);
    Node* first = phi.inputs[0];
    preheader.guard(Condition::kNotEqual, first, graph_.constant(Kind::kReference, 0),
                    DeoptCause::kTypeCheck);
    const Predicate isExact{{.kind = TestKind::kExact, .type = &type}, first};
    preheader.adoptGuard(graph_.newTester(op::Guard{}, isExact, phi.block->nodes[0]->origin()),
                         DeoptCause::kTypeCheck);
  }

  Guess guessOf(Node* value) {
    value = withoutReboxing(value);
    if (const auto known = guesses_.find(value); known != guesses_.end()) return known->second;
    return {value->type.type, !VectorClass::of(value->type)};
  }

  bool update(const Node& phi) {
    Guess guess = guesses_[&phi];
    for (Node* input : phi.inputs.subspan(guardsEntry(phi) ? 1 : 0)) {
      const Guess other = guessOf(input);
      if (guess.type == nullptr) guess.type = other.type;
      guess.isRefuted |= other.isRefuted || (other.type != nullptr && other.type != guess.type);
    }
    return std::exchange(guesses_[&phi], guess) != guess;
  }

  Graph& graph_;
  std::vector<Node*> phis_;
  std::unordered_map<const Node*, Guess> guesses_;
};

class Unboxer {
 public:
  Unboxer(Graph& graph, Inquiry& inquiry) : graph_(graph), inquiry_(inquiry) {}

  void run() {
    findVectors();
    findEscapes();
    fillVectorPhis();
    for (BasicBlock* block : graph_.blocks) {
      const List<Node*> nodes = std::exchange(block->nodes, List<Node*>(graph_.pool()));
      for (Node* node : nodes) rewrite(*block, *node);
      std::erase_if(block->phis, [&](Node* phi) { return removeUnlessNeeded(*phi); });
    }
    graph_.applyReplacements();
    for (const BasicBlock* block : graph_.blocks) {
      for (Node* node : block->nodes) describeRemovedBoxes(*node);
    }
    removeRedundantPhis(graph_);
  }

 private:
  // Null unless the object is a box that is made here, or a phi that some such box reaches.
  Node* vectorIn(Node* object) const {
    const auto found = vectors_.find(withoutReboxing(object));
    return found == vectors_.end() ? nullptr : found->second;
  }

  void findVectors() {
    for (const BasicBlock* block : graph_.blocks) {
      for (const Node* node : block->nodes) {
        if (node->is<op::BoxVector>()) vectors_[node] = node->inputs[0];
      }
    }
    std::vector<Node*> waiting = referencePhis(graph_);
    const auto giveVector = [&](Node* phi) {
      const auto boxed =
          std::ranges::find_if(phi->inputs, [&](Node* input) { return vectorIn(input); });
      if (boxed == phi->inputs.end() || !VectorClass::of(phi->type)) return false;
      vectors_[phi] = graph_.newPhi(*phi->block, std::vector(phi->inputs.size(), vectorIn(*boxed)));
      phis_.push_back(phi);
      return true;
    };
    while (std::erase_if(waiting, giveVector) != 0) continue;
  }

  void findEscapes() {
    graph_.forEachNode([&](const Node& user) {
      if (handlesBoxes(&user) || vectors_.contains(&user)) return;
      for (Node* input : user.inputs) need(*input);
    });
  }

  // A copy is made where it is needed, unless that would happen more often than making the
  // original.
  void need(Node& object) {
    if (vectorIn(&object) == nullptr || !needed_.insert(&object).second) return;
    if (object.is<op::Rebox>()) {
      Node& original = *withoutReboxing(&object);
      if (object.block->frequency > original.block->frequency) need(original);
    } else if (object.is<op::Phi>()) {
      for (Node* input : object.inputs) need(*input);
    }
  }

  VectorComposer composerIn(BasicBlock& block, const Node& origin) {
    return {graph_, origin.origin(), [&block](Node* node) {
              Graph::append(block, node);
              return node;
            }};
  }

  // An input that is a real object is unboxed on its own edge.
  void fillVectorPhis() {
    for (Node* phi : phis_) {
      for (size_t edge = 0; edge < phi->inputs.size(); ++edge) {
        Node* vector = vectorIn(phi->inputs[edge]);
        if (vector == nullptr) {
          BasicBlock& from = *phi->block->predecessors[edge];
          vector = graph_.newNode(op::UnboxVector{phi->type.type}, {phi->inputs[edge]},
                                  from.terminator().origin());
          Graph::insertAtEnd(from, vector);
        }
        vectors_[phi]->inputs[edge] = vector;
      }
    }
  }

  void rewrite(BasicBlock& block, Node& node) {
    if (!handlesBoxes(&node)) {
      Graph::append(block, &node);
    } else if (node.is<op::UnboxVector>()) {
      Node* vector = vectorIn(node.inputs[0]);
      node.replacement = vector != nullptr ? vector : loadPayload(block, node);
    } else if (node.is<op::BoxVector>()) {
      if (!removeUnlessNeeded(node)) allocate(block, node, node);
    } else if (Node* original = withoutReboxing(&node);
               needed_.contains(&node) && !needed_.contains(original)) {
      node.replacement = graph_.copyNode(node, {});
      allocate(block, *node.replacement, *original);
    } else {
      node.replacement = original;
    }
  }

  Node* loadPayload(BasicBlock& block, const Node& unbox) {
    const VectorClass boxed = VectorClass::ofBox(*unbox.as<op::UnboxVector>().type);
    VectorComposer compose = composerIn(block, unbox);
    Node* lanes = compose.add(op::VectorPayload{boxed.type}, unbox.inputs);
    return boxed.isMask() ? compose.maskOfBooleans(boxed.shape, lanes) : lanes;
  }

  const Class& payloadClassOf(const VectorClass& boxed) {
    return inquiry_.mention(primitiveArrayClass(boxed.payloadShape().lane));
  }

  // `box` has the state for it, and becomes the object.
  void allocate(BasicBlock& block, Node& box, Node& original) {
    const VectorClass boxed = VectorClass::ofBox(*original.type.type);
    VectorComposer compose = composerIn(block, box);
    const Class& arrayClass = payloadClassOf(boxed);
    Node* array =
        compose.add(op::NewArray{&arrayClass}, {graph_.constant(Kind::kInt, boxed.shape.lanes)});
    array->type = {&arrayClass, true, true};
    array->state = box.state;
    array->virtuals = box.virtuals;
    Node* lanes = vectorIn(&original);
    if (boxed.isMask()) lanes = compose.booleansOf(boxed.shape, lanes);
    compose.add(op::Store{Place::ofElements(boxed.payloadShape())},
                {array, graph_.constant(Kind::kInt, 0), lanes});
    box.become(op::New{boxed.type}, 0);
    box.type = boxed.exactly();
    Graph::append(block, &box);
    compose.add(op::Store{Place::ofField(boxed.payloadField())}, {&box, array});
    compose.add(op::MemoryFence{Fence::kStoreStore}, {});
  }

  bool removeUnlessNeeded(Node& object) {
    if (!vectors_.contains(&object) || needed_.contains(&object)) return false;
    const VectorClass boxed = VectorClass::ofBox(*object.type.type);
    object.become(op::RemovedObject{boxed.type, 0}, 0);
    payloads_[&object] =
        graph_.newNode(op::RemovedObject{&payloadClassOf(boxed), boxed.shape.lanes});
    return true;
  }

  void describeRemovedBoxes(Node& user) {
    std::vector<Node*> boxes;
    const auto note = [&](Node* value) {
      if (payloads_.contains(value) && std::ranges::count(boxes, value) == 0)
        boxes.push_back(value);
    };
    forEachStateValue(user, note);
    for (Node* box : boxes) {
      const VectorClass boxed = VectorClass::ofBox(*box->type.type);
      graph_.describeRemoved(user, payloads_[box], {kArrayBaseOffset, boxed.shape.lane},
                             vectors_[box]);
      graph_.describeRemoved(user, box, {boxed.payloadField().offset, BasicType::kReference},
                             payloads_[box]);
    }
  }

  Graph& graph_;
  Inquiry& inquiry_;
  std::unordered_map<const Node*, Node*> vectors_;   // what each box, or phi of boxes, holds
  std::vector<Node*> phis_;                          // those among them
  std::unordered_set<const Node*> needed_;           // as objects
  std::unordered_map<const Node*, Node*> payloads_;  // of the removed ones
};

}  // namespace

bool findVectorClasses(Graph& graph) { return hasBoxes(graph) && PhiTyper(graph).run(); }

bool unboxVectors(Graph& graph, Inquiry& inquiry) {
  if (!hasBoxes(graph)) return false;
  Unboxer(graph, inquiry).run();
  return true;
}

}  // namespace breve::jit
