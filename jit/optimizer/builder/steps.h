// The order in which the graph builder reads a method's blocks. Each follows its forward edges, and
// each loop has one entry, its header. To make that so a block may be read several times, so the
// unit is a step: one copy of one block.
#pragma once

#include <span>
#include <vector>

#include "vm/base/function_ref.h"
#include "vm/methods/control_flow.h"

namespace breve::jit {

struct Step {
  const Block* block;
  uint32_t firstEdge = 0;
  uint32_t edgeCount = 0;
  std::vector<size_t> members = {};  // of the loop that it heads, in order

  bool isLoopHeader() const { return !members.empty(); }
};

class Steps {
 public:
  // Calls its second argument with the start of each block that may follow the first.
  using Successors = FunctionRef<void(const Block&, FunctionRef<void(uint32_t)>)>;

  // `entry` is zero, or the loop header at which on-stack replacement enters.
  Steps(const ControlFlow& flow, uint32_t entry, Successors successors);

  // False if giving each loop one entry would have taken too many copies.
  bool isReducible() const { return isReducible_; }
  size_t size() const { return steps_.size(); }
  const Step& operator[](size_t index) const { return steps_[index]; }
  // The step that an edge of `from` to this bci leads to.
  size_t next(const Step& from, uint32_t bci) const;

 private:
  struct Edge {
    uint32_t bci;
    uint32_t step;
  };

  std::span<Edge> edgesOf(const Step& step) {
    return std::span(edges_).subspan(step.firstEdge, step.edgeCount);
  }
  void explore(const ControlFlow& flow, uint32_t entry, Successors successors);
  void sort();
  // Returns the headers of the loops that have another entry.
  std::vector<size_t> findLoops();
  void copyFromSideEntries(size_t header);

  std::vector<Step> steps_;
  std::vector<Edge> edges_;  // those of one step stand together, by bci
  bool isReducible_ = true;
};

}  // namespace breve::jit
