// Turns the body of a simple loop into a VectorProgram.
#pragma once

#include <optional>
#include <vector>

#include "jit/optimizer/ir/graph.h"
#include "jit/optimizer/ir/vector_program.h"

namespace breve::jit {

// A loop with one path through it, whose only effects are stores of primitive elements.
struct SimpleLoop {
  const Loop& loop;
  std::vector<Node*> nodes = {};  // in order
  std::vector<const Node*> tests = {};
  // The one phi that is no counter, and what each iteration combines with it.
  Node* accumulator = nullptr;
  BinaryOperation reduction = {};
  std::vector<Node*> terms = {};

  // Whether it is an int that is one more in each iteration.
  bool counts(const Node& node, int depth = 0) const;
  // Whether a load or store reaches the next element in each iteration.
  bool walks(const Node& access) const;
};

inline bool areInStep(const Node& access, const Node& other) {
  return access.index() == other.index() && access.place().offset == other.place().offset;
}
inline bool reachSamePlace(const Node& access, const Node& other) {
  return access.inputs[0] == other.inputs[0] && areInStep(access, other);
}

struct VectorTranslation {
  VectorProgram program;
  // The program's inputs, after the number of iterations. A load or store in the loop stands for
  // its address, and a counter for its first value.
  std::vector<Node*> inputs;
  std::vector<Node*> accesses;  // in order
};

std::optional<VectorTranslation> translate(const SimpleLoop& simple);

}  // namespace breve::jit
