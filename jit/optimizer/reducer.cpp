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
  noteEffects(*node);
  if (node->is<op::New>()) rememberZeroes(node);
  return node;
}

void Reducer::listDominators() const {
  dominators_.resize(block->depth + 1);
  for (const BasicBlock* next = block; next != nullptr && dominators_[next->depth] != next;
       next = next->dominator) {
    dominators_[next->depth] = next;
  }
}

void Reducer::noteEscapes(const Node& user) {
  if (unescaped_.empty() || user.test() != nullptr) return;
  const bool keepsFirst = user.has(kReads | kWrites)
                              ? user.place().aliasing <= Aliasing::kElement
                              : user.is<op::MonitorEnter>() || user.is<op::MonitorExit>();
  for (const Node* input : user.inputs.subspan(keepsFirst ? 1 : 0)) std::erase(unescaped_, input);
}

void Reducer::noteEffects(const Node& node) {
  constexpr size_t kMostUnescaped = 8;
  noteEscapes(node);
  if (node.has(kClobbersMemory)) memory.forgetMutable(unescaped_);
  if (node.has(kClobbersElements)) memory.forgetElements();
  if (!node.is<op::New>() && !node.is<op::NewArray>()) return;
  if (unescaped_.size() == kMostUnescaped) unescaped_.erase(unescaped_.begin());
  unescaped_.push_back(&node);
}

KnownMemory Reducer::mergeMemory(BasicBlock& merge, std::span<const KnownMemory* const> incoming) {
  for (const Node* phi : merge.phis) {
    for (Node* input : phi->inputs) std::erase(unescaped_, current(input));
  }
  const auto mayLoad = [&](const Node& object, const Field& field, BasicBlock& at) {
    block = &at;
    const Type known = typeOf(object);
    return field.flags.isStatic() ||
           (known.isNonNull && known.type != nullptr && known.type->isSubtypeOf(*field.holder));
  };
  KnownMemory merged = KnownMemory::merge(graph_, merge, incoming, mayLoad);
  block = &merge;
  return merged;
}

// An object may escape further down in the loop.
void Reducer::forgetForLoop() {
  unescaped_.clear();
  memory.forgetMutable();
}

// Value numbering: a pure node is needless below one with the same operation and inputs.
Node* Reducer::number(Node* node) {
  size_t hash = node->operation.index();
  for (const Node* input : node->inputs) hash = hash * 131 + input->id;
  Node*& first = equivalents_[hash % equivalents_.size()];
  for (Node* known = first; known != nullptr; known = known->nextEquivalent) {
    if (std::ranges::equal(known->inputs, node->inputs) &&
        areSame(known->operation, node->operation) && isDominatedBy(*known->block))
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
  if (load->inputs[0]->is<op::Box>() &&
      readsBoxedValue(*load, *load->inputs[0]->as<op::Box>().type))
    return current(load->inputs[0]->inputs[0]);
  if (Node* constant = inquiry_.foldLoad(*load)) return constant;
  if (const Place place = load->place(); mayTellOfClosing(*load))
    load->become(op::Load{Place::raw(place.type, place.offset, place.ordering)}, 1);
  const bool isTracked = load->place().isTracked();
  if (Node* known = isTracked ? memory.provide(graph_, *load) : nullptr) return known;
  Graph::append(*block, load);
  noteEffects(*load);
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
  noteEffects(*store);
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
