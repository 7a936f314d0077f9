#include "jit/optimizer/known_memory.h"

#include "jit/optimizer/inquiry.h"

namespace breve::jit {
namespace {

// Keeps every step constant in time. The oldest entry gives way.
constexpr size_t kMostEntries = 40;
constexpr size_t kRoomForEntries = 4;
// The share of a merge's runs that may load a field, so that the others need not.
constexpr float kMostReloading = 0.25F;
constexpr size_t kMostEdgesForPhis = 4;

// What existed before an object was allocated is another object.
bool areDistinct(const Node& a, const Node& b) {
  const auto precedes = [](const Node& older, const Node& allocation) {
    return allocation.has(kAllocates) &&
           (older.has(kFloats | kAllocates) || older.id < allocation.id);
  };
  return &a != &b && (precedes(a, b) || precedes(b, a));
}

}  // namespace

KnownMemory::Entry KnownMemory::placeOf(const Node& access) {
  const Place& place = access.place();
  return {access.inputs[0], access.index(), place.field, place.offset, place.type, false, {}};
}

KnownMemory::Value KnownMemory::valueAt(const Entry& place) const {
  for (const Entry& entry : entries_) {
    if (entry.base == place.base && entry.offset == place.offset && entry.index == place.index &&
        entry.field == place.field && entry.type == place.type) {
      return entry.value;
    }
  }
  return {};
}

Node* KnownMemory::find(const Node& access) const { return valueAt(placeOf(access)).node; }

Node* KnownMemory::provide(Graph& graph, const Node& load) const {
  return realize(graph, valueAt(placeOf(load)), load);
}

Node* KnownMemory::realize(Graph& graph, Value value, const Node& load) {
  if (value.latent == nullptr) return value.node;
  LatentPhi& phi = *value.latent;
  if (phi.made != nullptr) return phi.made;
  std::vector<Node*> inputs;
  for (size_t edge = 0; edge < phi.inputs.size(); ++edge) {
    inputs.push_back(realize(graph, phi.inputs[edge], load));
    if (inputs.back() != nullptr) continue;
    inputs.back() =
        Graph::insertAtEnd(*phi.block->predecessors[edge], graph.copyNode(load, load.inputs));
  }
  phi.made = graph.newPhi(*phi.block, inputs);
  phi.made->type = load.type;
  if (load.kind == Kind::kInt) phi.made->as<op::Phi>().range = Range::of(load.place().type);
  return phi.made;
}

void KnownMemory::rememberField(const Node& object, const Field& field, Node* value) {
  remember({&object, nullptr, &field, static_cast<int32_t>(field.offset), field.type, false, {}},
           value);
}

void KnownMemory::remember(Entry place, Node* value) {
  if (entries_.size() == kMostEntries) entries_.erase(entries_.begin());
  place.value = {value};
  place.isImmutable = place.field != nullptr && Inquiry::isImmutable(*place.field);
  entries_.push_back(place);
}

void KnownMemory::forgetAliasesOf(const Node& store) {
  if (store.place().aliasing == Aliasing::kBytes) {
    std::erase_if(entries_, [](const Entry& entry) {
      return entry.field == nullptr && entry.type != BasicType::kReference;
    });
    return;
  }
  const Entry written = placeOf(store);
  std::erase_if(entries_, [&](const Entry& entry) {
    if (entry.field != written.field || areDistinct(*entry.base, *written.base)) return false;
    if (entry.field != nullptr) return true;
    const bool isOtherElement =
        !store.place().isVector() && entry.index == written.index && entry.offset != written.offset;
    return entry.type == written.type && !isOtherElement;
  });
}

void KnownMemory::forgetElements() {
  std::erase_if(entries_, [](const Entry& entry) { return entry.field == nullptr; });
}

void KnownMemory::forgetMutable(std::span<const Node* const> unescaped) {
  std::erase_if(entries_, [&](const Entry& entry) {
    return !entry.isImmutable && std::ranges::count(unescaped, entry.base) == 0;
  });
}

KnownMemory KnownMemory::merge(Graph& graph, BasicBlock& block,
                               std::span<const KnownMemory* const> incoming, MayLoad mayLoad) {
  const auto frequencyOf = [&](size_t edge) {
    return incoming[edge] == nullptr ? -1 : block.predecessors[edge]->frequency;
  };
  size_t hottest = 0;
  for (size_t edge = 1; edge < incoming.size(); ++edge) {
    if (frequencyOf(edge) > frequencyOf(hottest)) hottest = edge;
  }
  KnownMemory merged;
  const std::vector<Entry>& usual = incoming[hottest]->entries_;
  merged.entries_.reserve(usual.size() + kRoomForEntries);
  // What was known before the paths parted comes first in each, unless one has forgotten some.
  auto shared = usual.end();
  for (const KnownMemory* other : incoming) {
    if (other != nullptr && other != incoming[hottest])
      shared = std::mismatch(usual.begin(), shared, other->entries_.begin(), other->entries_.end())
                   .first;
  }
  merged.entries_.assign(usual.begin(), shared);
  std::vector<Value> values(incoming.size());
  for (Entry entry : std::span(shared, usual.end())) {
    for (size_t edge = 0; edge < incoming.size(); ++edge) {
      const bool differs = incoming[edge] != nullptr && edge != hottest;
      values[edge] = differs ? incoming[edge]->valueAt(entry) : entry.value;
    }
    if (std::ranges::count(values, entry.value) == std::ssize(values)) {
      merged.entries_.push_back(entry);
      continue;
    }
    if (entry.field == nullptr || incoming.size() > kMostEdgesForPhis ||
        (!entry.base->isFloating() && !entry.base->block->dominates(block)))
      continue;
    float spare = kMostReloading * block.frequency;
    for (size_t edge = 0; edge < incoming.size() && spare >= 0; ++edge) {
      if (values[edge] != Value{}) continue;
      spare -= frequencyOf(edge);
      if (spare >= 0 && !mayLoad(*entry.base, *entry.field, *block.predecessors[edge])) spare = -1;
    }
    if (spare < 0) continue;
    entry.value = {.latent = graph.make<LatentPhi>(&block, graph.makeArray<Value>(values.size()))};
    std::ranges::copy(values, entry.value.latent->inputs.begin());
    merged.entries_.push_back(entry);
  }
  return merged;
}

}  // namespace breve::jit
