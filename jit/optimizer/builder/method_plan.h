// What the graph builder works out about a method before it reads it: which locals are live, which
// branches have never been taken, and the order of the blocks that are left.
#pragma once

#include <optional>
#include <vector>

#include "jit/code/context_profile.h"
#include "jit/optimizer/builder/live_locals.h"
#include "jit/optimizer/builder/steps.h"
#include "vm/methods/profile.h"

namespace breve::jit {

// What a method has done in one calling context says little unless it had this many chances.
uint32_t fewestChancesInContext();

struct Guidance {
  const CallingContext* context = nullptr;
  // Of the method that is compiled, which records the failures. Null if nothing is to be guessed.
  const MethodBody* guesser = nullptr;
};

class MethodPlan {
 public:
  // `entry` is zero, or the loop header at which on-stack replacement enters.
  MethodPlan(const Method& method, uint32_t entry, bool prunesBranches, Guidance guidance);
  MethodPlan(const MethodPlan&) = delete;
  MethodPlan& operator=(const MethodPlan&) = delete;

  const Steps& steps() const { return steps_; }
  const ControlFlow& flow() const { return flow_; }
  const LiveLocals& liveLocals() const {
    return liveLocals_ ? *liveLocals_ : liveLocals_.emplace(flow_);
  }
  // For each local, whether the loop that the step heads stores to it.
  std::vector<bool> assignedIn(const Step& header) const;

  const CallingContext* guide() const { return guidance_.context; }
  bool mayGuessAt(uint32_t bci) const;

  // The counts of the guide, if it has enough, or else of all callers.
  bool hasCounts() const { return !counts_.empty() || isGuided(); }
  bool isGuided() const { return !guided_.empty(); }
  uint32_t calls() const { return isGuided() ? guidedCalls_ : hasCounts() ? counts_[0] : 0; }
  uint32_t countAt(uint32_t start) const {
    return isGuided() ? guided_[indexAt(start)].runs() : sharedCountAt(start);
  }
  // In bytes of bytecode, with the callees that the guide has counted.
  float workPerRun() const;
  // Whether a conditional branch from `from` is left out of the code.
  bool isCold(const Block& from, uint32_t target) const;
  DeoptCause causeOfCold(const Block& from, uint32_t target) const;
  // How often the conditional branch that ends `from` is taken, from 0 to 1.
  float likelihoodOfBranch(const Block& from, uint32_t target) const;
  bool isHotHandler(uint32_t start) const;
  // Bytes in the blocks that have run.
  uint32_t warmSize() const;

 private:
  struct GuidedBlock {
    uint32_t taken;
    uint32_t passed;
    bool mayBeLeftOut;

    uint32_t runs() const { return taken + passed; }
  };

  uint32_t sharedCountAt(uint32_t start) const {
    return counts_.empty() ? 0 : counts_[indexAt(start) + 1];
  }
  bool isColdForAll(const Block& from, uint32_t target) const;
  float sharedWork() const;
  float sharedLikelihood(const Block& from, uint32_t target) const;
  uint32_t guidedCountOfEdge(const Block& from, uint32_t target) const;
  std::vector<GuidedBlock> copyGuide() const;
  size_t indexAt(uint32_t start) const { return static_cast<size_t>(flow_.indexAt(start)); }
  std::vector<uint32_t> copyCounts() const;
  std::vector<uint32_t> findHotHandlers() const;
  void forEachNext(const Block& block, FunctionRef<void(uint32_t)> visit) const;

  const MethodBody& body_;
  ControlFlow flow_;
  bool prunesBranches_;
  Guidance guidance_;
  // These are as they were at one moment, since other threads go on running the method.
  std::vector<uint32_t> counts_;
  uint32_t guidedCalls_;
  std::vector<GuidedBlock> guided_;
  std::vector<uint32_t> hotHandlers_;             // of a method without counts
  mutable std::optional<LiveLocals> liveLocals_;  // not needed if the method is not inlined
  Steps steps_;
};

}  // namespace breve::jit
