// What the graph builder works out about a method before it reads it: which locals are live, which
// branches have never been taken, and an order in which each block follows its forward edges.
#pragma once

#include <bitset>
#include <optional>
#include <vector>

#include "vm/methods/control_flow.h"
#include "vm/methods/profile.h"

namespace breve::jit {

// A method with more locals stays with the template JIT.
inline constexpr size_t kMostLocals = 128;
using LocalSet = std::bitset<kMostLocals>;

class MethodPlan {
 public:
  // On-stack replacement enters in the middle of loops. So that each loop keeps one entry, the rest
  // of every loop around that place is copied, and a block can have several steps.
  struct Step {
    const Block* block;
    uint32_t level;  // how many of those loops have begun a new iteration
    bool isLoopHeader = false;
    LocalSet assigned = {};            // within its loop
    std::vector<size_t> members = {};  // the steps of its loop, in order
  };

  MethodPlan(const Method& method, std::optional<uint32_t> loopEntry, bool prunesBranches);

  // False if some loop has two entries.
  bool isReducible() const { return isReducible_; }
  const std::vector<Step>& steps() const { return steps_; }
  size_t stepAt(uint32_t bci, const Step& from) const {
    return stepOfCopy_[copyAt(bci, from.level)];
  }

  const ControlFlow& flow() const { return flow_; }
  const LocalSet& liveBefore(uint32_t bci) const { return liveBefore_[bci]; }
  // Of a local that is live where `block` starts.
  Kind kindOfLocal(const Block& block, uint32_t local) const;

  bool hasCounts() const { return !counts_.empty(); }
  uint32_t calls() const { return hasCounts() ? counts_[0] : 0; }
  uint32_t countAt(uint32_t start) const { return hasCounts() ? counts_[indexAt(start) + 1] : 0; }
  // Whether a conditional branch from `from` is left out of the code.
  bool isCold(const Block& from, uint32_t target) const;
  bool isHotHandler(uint32_t start) const;
  // Bytes in the blocks that have run.
  uint32_t warmSize() const;

 private:
  size_t indexAt(uint32_t start) const { return static_cast<size_t>(flow_.indexAt(start)); }
  void findLiveLocals();
  size_t copyAt(uint32_t bci, uint32_t fromLevel) const;
  template <typename Visitor>
  void forEachNext(const Block& block, Visitor visit) const;
  void orderSteps(uint32_t entry);
  void findLoops();

  const MethodBody& body_;
  ControlFlow flow_;
  bool prunesBranches_;
  std::vector<uint32_t> counts_;           // as they were at one moment
  std::vector<uint32_t> reachedHandlers_;  // of a method without counts
  std::vector<LocalSet> liveBefore_;
  std::vector<LocalSet> assigned_;            // by each block
  std::vector<const Block*> enclosingLoops_;  // of the entry, innermost first
  std::vector<Step> steps_;
  std::vector<uint32_t> stepOfCopy_;
  bool isReducible_ = true;
};

}  // namespace breve::jit
