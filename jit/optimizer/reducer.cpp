#include "jit/optimizer/reducer.h"

namespace breve::jit {
namespace {

// Another thread may close a shared arena, and then deoptimizes each frame that refers to its
// session. Code refers to a constant through no frame, so it must read a constant session's state
// each time.
bool mayTellOfClosing(const Node& load) {
  const Field* field = load.place().field;
  if (field == nullptr || field->flags.isFinal() || !load.inputs[0]->isFloating()) return false;
  const Scope* scope = load.scope;
  while (scope != nullptr && !scope->method->hints.has(Hint::kScoped)) scope = scope->parent;
  return scope != nullptr;
}

}  // namespace

Node* Reducer::add(Node* node) {
  if (node->isPure()) {
    Node* folded = fold(*node);
    return folded != nullptr ? folded : number(node);
  }
  if (node->has(kReads)) return addLoad(node);
  if (node->has(kWrites)) return addStore(node);
  if (node->is<op::Guard>()) {
    if (decide(*node) == true) return nullptr;
    assume(node->predicate());
  }
  Graph::append(*block, node);
  if (node->has(kClobbersMemory)) memory.forgetMutable();
  if (node->is<op::New>()) rememberZeroes(node);
  return node;
}

// Value numbering: a pure node is needless below one with the same operation and inputs.
Node* Reducer::number(Node* node) {
  size_t hash = node->operation.index();
  for (const Node* input : node->inputs) hash = hash * 131 + input->id;
  Node*& first = equivalents_[hash % equivalents_.size()];
  for (Node* known = first; known != nullptr; known = known->nextEquivalent) {
    if (std::ranges::equal(known->inputs, node->inputs) &&
        areSame(known->operation, node->operation) && known->block->dominates(*block))
      return known;
  }
  node->nextEquivalent = std::exchange(first, node);
  Graph::append(*block, node);
  return node;
}

// A constant index becomes part of the offset.
void Reducer::foldIndex(Node& access) {
  constexpr int64_t kLargestFolded = 1 << 24;
  const Node* index = access.index();
  if (index == nullptr || !index->isConstant() || index->bits() < 0 ||
      index->bits() > kLargestFolded)
    return;
  Place place = access.place();
  place.offset += static_cast<int32_t>(index->bits() << std::exchange(place.shift, 0));
  if (access.has(kReads)) {
    access.become(op::Load{place}, 1);
  } else {
    access.inputs[1] = access.inputs[2];
    access.become(op::Store{place}, 2);
  }
}

Node* Reducer::addLoad(Node* load) {
  foldIndex(*load);
  if (Node* constant = inquiry_.foldLoad(*load)) return constant;
  if (const Place place = load->place(); mayTellOfClosing(*load))
    load->become(op::Load{Place::raw(place.type, place.offset, place.ordering)}, 1);
  const bool isTracked = load->place().isTracked();
  if (Node* known = isTracked ? memory.find(*load) : nullptr) return known;
  Graph::append(*block, load);
  if (load->has(kClobbersMemory)) memory.forgetMutable();
  if (isTracked) memory.remember(*load, load);
  return load;
}

// A store through Unsafe that has no base, or a primitive array for one, leaves all fields alone.
void Reducer::narrowAliasing(Node& store) const {
  Place place = store.place();
  if (place.aliasing != Aliasing::kRaw) return;
  const Class* base = typeOf(*store.inputs[0]).type;
  if (!store.inputs[0]->isConstant(0) && (base == nullptr || base->shape != Shape::kPrimitiveArray))
    return;
  place.aliasing = Aliasing::kBytes;
  store.become(op::Store{place}, store.inputs.size());
}

Node* Reducer::addStore(Node* store) {
  foldIndex(*store);
  narrowAliasing(*store);
  Node* value = store->inputs.back();
  const Place& place = store->place();
  if (place.isTracked() && memory.find(*store) == value) return nullptr;
  Graph::append(*block, store);
  if (store->has(kClobbersMemory)) memory.forgetMutable();
  memory.forgetAliasesOf(*store);
  const bool isKeptWhole =
      value->kind != Kind::kInt || rangeOf(*value).isWithin(Range::of(place.type));
  if (place.isTracked() && isKeptWhole) memory.remember(*store, value);
  return store;
}

void Reducer::rememberZeroes(Node* allocation) {
  constexpr int kMostFields = 10;
  int count = 0;
  for (const Class* type = allocation->as<op::New>().type; type != nullptr;
       type = type->superclass) {
    for (const Field& field : type->fields) {
      // A constructor that is not inlined would write an immutable field unseen.
      if (field.flags.isStatic() || field.flags.isFinal()) continue;
      if (++count > kMostFields) return;
      memory.rememberField(*allocation, field, graph_.constant(kindOf(field.type), 0));
    }
  }
}

}  // namespace breve::jit
