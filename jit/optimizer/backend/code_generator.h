// Walks the blocks of a graph whose registers are allocated, and offers each node's emitter its
// operands, its labels and its ways out of optimized code.
#pragma once

#include "jit/assembler/vector_assembler.h"
#include "jit/code/code_builder.h"
#include "jit/code/runtime_calls.h"
#include "jit/optimizer/backend/block_layout.h"

namespace breve::jit {

// What a constant or a removed object names. Not for a number.
Referent referentOf(const Node& named);

class CodeGenerator {
 public:
  CodeGenerator(const Graph& graph, const Schedule& schedule, CodeBuilder& builder);

  uint32_t frameSize() const { return frameSize_; }
  // Emits the graph, and returns what its sites stand for.
  std::vector<Point> run();

  // The rest is for emitters, and is about the node at hand.

  CodeBuilder& code;
  VectorAssembler vectors{code};

  const Node& node() const { return *node_; }
  const Placement& placement() const { return *placement_; }
  Register result() const { return placement_->result; }
  Register temporary() const { return placement_->temporaries[0]; }
  Register reg(size_t input) const { return placement_->inputs[input]; }
  // For an input that may be an immediate.
  Operand operand(size_t input) {
    return reg(input) != Register::kNone ? reg(input) : immediate(*node_->inputs[input]);
  }

  bool isCompressed(size_t input) const {
    return reg(input) != Register::kNone && placement_->compressed.has(reg(input));
  }
  // Within the object that an input is.
  Address placeIn(size_t input, size_t offset);
  // Of the input that placement().inMemory names.
  Address memoryInput() const;
  // Loads the result, or leaves that to the next node.
  void load(BasicType type, Address address, Ordering ordering = Ordering::kPlain);

  // The sites that are recorded from here on stand for the node's state.
  void beginPoint(DeoptCause cause = {});
  // The same for a call, whose exceptions may have a handler in this code.
  void beginCall();
  // Ends the code that checks for null by faulting, if the node does. Only a terminator need call
  // it.
  void recordFault();
  // A path that gives the frame to the interpreter.
  Label deoptimization(DeoptCause cause);
  // Runs `emitUsual` with the label of a path that calls the runtime instead.
  void withSlowPath(std::string_view title, const RuntimeCall& call,
                    FunctionRef<void(Label)> emitUsual, SiteKind kind = SiteKind::kCall);

  Label labelOfSuccessor(size_t which) const;
  bool fallsIntoSuccessor(size_t which) const;
  void jumpToSuccessor(size_t which);

 private:
  Operand immediate(const Node& constant);
  void loadInto(Register destination, const Move& move);
  void emitMove(const Move& move);
  void emitVectorMove(const Move& move);
  void beginPointOf(const Node& node, DeoptCause cause);
  void emitMoves(MoveRange range);
  bool walkForWideVectors(const Node& node, bool& areInUse) const;
  void findWideVectors(const Graph& graph);
  void emitBlock(const BasicBlock& block, bool copiesSuccessors);
  void emitNode(const Node& node);
  const BasicBlock* successor(size_t which) const;

  const Schedule& schedule_;
  const BlockLayout layout_;
  const uint32_t frameSize_;
  std::vector<Label> labels_;  // by the block's index
  std::vector<Point> points_;
  std::vector<std::pair<size_t, Label>> landings_;  // of the points that have a handler
  // By the block's index: whether VectorAssembler::finish may be due at its start.
  std::vector<bool> followsWideVectors_;

  bool areWideVectorsInUse_ = false;
  const BasicBlock* next_ = nullptr;
  const Node* node_ = nullptr;
  const Placement* placement_ = nullptr;
  // The load that the node at hand is to do.
  const Node* postponed_ = nullptr;
  Address postponedPlace_;
};

}  // namespace breve::jit
