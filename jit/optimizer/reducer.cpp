#include "jit/optimizer/reducer.h"

namespace breve::jit {
namespace {

bool areEquivalent(const Node& a, const Node& b) {
  return a.op == b.op && a.kind == b.kind && a.operandKind == b.operandKind &&
         a.variant == b.variant && a.memoryType == b.memoryType && a.value == b.value &&
         a.subject == b.subject && a.test.kind == b.test.kind &&
         a.test.condition == b.test.condition && a.test.otherwise == b.test.otherwise &&
         std::ranges::equal(a.inputs, b.inputs);
}

}  // namespace

Node* Reducer::add(Node* node) {
  if (node->isPure()) {
    Node* folded = fold(*node);
    return folded != nullptr ? folded : number(node);
  }
  if (node->op == Op::kLoad) return addLoad(node);
  if (node->op == Op::kStore) return addStore(node);
  if (node->op == Op::kGuard) {
    if (decide(*node) == true) return nullptr;
    assume(*node, true);
  }
  Graph::append(*block, node);
  if (node->clobbersMemory()) memory.forgetMutable();
  if (node->op == Op::kNew) rememberZeroes(node);
  return node;
}

Node* Reducer::number(Node* node) {
  size_t hash = static_cast<size_t>(node->op) * 31 + node->variant + node->value;
  for (const Node* input : node->inputs) hash = hash * 131 + input->id;
  Node*& first = equivalents_[hash % equivalents_.size()];
  for (Node* known = first; known != nullptr; known = known->nextEquivalent) {
    if (areEquivalent(*known, *node) && known->block->dominates(*block)) return known;
  }
  node->nextEquivalent = std::exchange(first, node);
  Graph::append(*block, node);
  return node;
}

void Reducer::foldIndex(Node& access) {
  constexpr int64_t kLargestFolded = 1 << 24;
  const Node* index = access.index();
  if (index == nullptr || !index->isConstant() || index->value < 0 || index->value > kLargestFolded)
    return;
  access.value += index->value << access.shift;
  access.shift = 0;
  access.inputs[1] = access.inputs.back();
  access.inputs = access.inputs.first(access.inputs.size() - 1);
}

Node* Reducer::addLoad(Node* load) {
  foldIndex(*load);
  Node& base = *load->inputs[0];
  if (Node* constant = inquiry_.foldLoad(*load)) return constant;
  if (load->access() == Access::kImmutable) {
    if (load->isArrayLength() && base.op == Op::kNewArray) return current(base.inputs[0]);
    const bool isClassWord = base.kind == Kind::kReference && load->value == offsetof(Object, type);
    if (const Type type = isClassWord ? typeOf(base) : Type{}; type.isExact)
      return inquiry_.classConstant(*type.type);
    return number(load);
  }
  const bool isPlain = load->access() != Access::kRaw && load->ordering == Ordering::kPlain;
  if (Node* known = isPlain ? memory.find(*load) : nullptr) return known;
  Graph::append(*block, load);
  if (load->clobbersMemory()) memory.forgetMutable();
  if (isPlain) memory.remember(*load, load);
  return load;
}

Node* Reducer::addStore(Node* store) {
  foldIndex(*store);
  Node* value = store->inputs.back();
  const bool isPlain = store->access() != Access::kRaw && store->ordering == Ordering::kPlain;
  if (isPlain && memory.find(*store) == value) return nullptr;
  Graph::append(*block, store);
  if (store->clobbersMemory()) memory.forgetMutable();
  memory.forgetAliasesOf(*store);
  const bool isKeptWhole =
      value->kind != Kind::kInt || rangeOf(*value).isWithin(Range::of(store->memoryType));
  if (isPlain && isKeptWhole) memory.remember(*store, value);
  return store;
}

void Reducer::rememberZeroes(Node* allocation) {
  constexpr int kMostFields = 10;
  int count = 0;
  Node load{
      .op = Op::kLoad, .variant = static_cast<uint8_t>(Access::kField), .inputs = {&allocation, 1}};
  for (const Class* type = &allocation->about<Class>(); type != nullptr; type = type->superclass) {
    for (const Field& field : type->fields) {
      // A constructor that is not inlined would write an immutable field unseen.
      if (field.flags.isStatic() || field.flags.isFinal()) continue;
      if (++count > kMostFields) return;
      load.memoryType = field.type;
      load.value = field.offset;
      load.subject = &field;
      memory.remember(load, graph_.constant(kindOf(field.type), 0));
    }
  }
}

}  // namespace breve::jit
