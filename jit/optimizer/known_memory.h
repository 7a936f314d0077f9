// The values that places in the heap are known to hold at one point of a graph.
#pragma once

#include <vector>

#include "jit/optimizer/ir/graph.h"
#include "vm/base/function_ref.h"

namespace breve::jit {

class KnownMemory {
 public:
  // Whether a field of this object could be loaded at the end of that block.
  using MayLoad = FunctionRef<bool(const Node& object, const Field& field, BasicBlock& block)>;

  // What holds at the start of a merge. `incoming` has a null for each edge that is not reached.
  static KnownMemory merge(Graph& graph, BasicBlock& block,
                           std::span<const KnownMemory* const> incoming, MayLoad mayLoad);

  // What the access would find, or null.
  Node* find(const Node& access) const;
  // The same for a load, for which this may add phis, and loads on rare paths.
  Node* provide(Graph& graph, const Node& load) const;

  void remember(const Node& access, Node* value) { remember(placeOf(access), value); }
  void rememberField(const Node& object, const Field& field, Node* value);
  void forgetAliasesOf(const Node& store);
  void forgetElements();
  // No other code can write to the objects that have not escaped.
  void forgetMutable(std::span<const Node* const> unescaped = {});

 private:
  struct LatentPhi;

  // With neither member, the place must be loaded.
  struct Value {
    Node* node = nullptr;
    LatentPhi* latent = nullptr;

    bool operator==(const Value&) const = default;
  };

  // A phi that is made only if a load asks for it. So a call on a rare path does not cost the usual
  // path its knowledge.
  struct LatentPhi {
    BasicBlock* block;
    std::span<Value> inputs;
    Node* made = nullptr;
  };

  struct Entry {
    const Node* base;
    const Node* index;
    const Field* field;  // null for an element
    int32_t offset;
    BasicType type;
    bool isImmutable;
    Value value;

    bool operator==(const Entry&) const = default;
  };

  static Entry placeOf(const Node& access);
  static Node* realize(Graph& graph, Value value, const Node& load);
  Value valueAt(const Entry& place) const;
  void remember(Entry place, Node* value);

  std::vector<Entry> entries_;
};

}  // namespace breve::jit
