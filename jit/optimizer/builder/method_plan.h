// What the graph builder works out about a method before it reads it: which locals are live, which
// branches have never been taken, and the order of the blocks that are left.
#pragma once

#include <optional>
#include <vector>

#include "jit/optimizer/builder/live_locals.h"
#include "jit/optimizer/builder/steps.h"
#include "vm/methods/profile.h"

namespace breve::jit {

class MethodPlan {
 public:
  // `entry` is zero, or the loop header at which on-stack replacement enters.
  MethodPlan(const Method& method, uint32_t entry, bool prunesBranches);
  MethodPlan(const MethodPlan&) = delete;
  MethodPlan& operator=(const MethodPlan&) = delete;

  const Steps& steps() const { return steps_; }
  const ControlFlow& flow() const { return flow_; }
  const LiveLocals& liveLocals() const {
    return liveLocals_ ? *liveLocals_ : liveLocals_.emplace(flow_);
  }
  // For each local, whether the loop that the step heads stores to it.
  std::vector<bool> assignedIn(const Step& header) const;

  bool hasCounts() const { return !counts_.empty(); }
  uint32_t calls() const { return hasCounts() ? counts_[0] : 0; }
  uint32_t countAt(uint32_t start) const { return hasCounts() ? counts_[indexAt(start) + 1] : 0; }
  // Whether a conditional branch from `from` is left out of the code.
  bool isCold(const Block& from, uint32_t target) const;
  // How often the conditional branch that ends `from` is taken, from 0 to 1.
  float likelihoodOfBranch(const Block& from, uint32_t target) const;
  bool isHotHandler(uint32_t start) const;
  // Bytes in the blocks that have run.
  uint32_t warmSize() const;

 private:
  size_t indexAt(uint32_t start) const { return static_cast<size_t>(flow_.indexAt(start)); }
  std::vector<uint32_t> copyCounts() const;
  std::vector<uint32_t> findHotHandlers() const;
  void forEachNext(const Block& block, FunctionRef<void(uint32_t)> visit) const;

  const MethodBody& body_;
  ControlFlow flow_;
  bool prunesBranches_;
  // These two are as they were at one moment, since other threads go on running the method.
  std::vector<uint32_t> counts_;
  std::vector<uint32_t> hotHandlers_;             // of a method without counts
  mutable std::optional<LiveLocals> liveLocals_;  // not needed if the method is not inlined
  Steps steps_;
};

}  // namespace breve::jit
