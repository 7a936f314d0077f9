// The basic blocks of a verified method, and the kinds on its operand stack.
//
// A stack is described slot by slot; the second slot of a long or double has Kind::kVoid.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "vm/methods/method_body.h"

namespace breve {

enum class BlockIndex : uint32_t {};

struct Block {
  uint32_t start = 0;
  uint32_t end = 0;
  uint32_t last = 0;  // where the last instruction starts
  // For the target of a backward branch, the end of the last block that branches here; else 0.
  uint32_t loopEnd = 0;
  uint32_t stackStart = 0;
  uint32_t stackDepth = 0;
  bool isReachable = false;
  bool isHandler = false;
  bool isBranchTarget = false;

  bool isLoopHeader() const { return loopEnd != 0; }
};

// The kind of value that ldc, ldc_w or ldc2_w pushes.
inline Kind kindOfConstant(const ClassFile& file, PoolIndex index) {
  return kindOf(file.typeOfConstant(index));
}

class ControlFlow {
 public:
  // Without them every block seems to start with an empty stack, which is quicker to work out.
  enum class Stacks : bool { kOmitted, kTracked };

  // The method has a body. Blocks also end where a handler's range starts or ends.
  explicit ControlFlow(const Method& method, Stacks stacks = Stacks::kTracked)
      : ControlFlow(*method.source().file, *method.body, stacks) {}
  ControlFlow(const ClassFile& file, const MethodBody& body, Stacks stacks = Stacks::kTracked);

  const MethodBody& body() const { return body_; }
  std::span<const Block> blocks() const { return blocks_; }
  // It is one block, which does not branch to itself.
  bool isStraight() const {
    return blocks_.size() == 1 && !blocks_[0].isBranchTarget && !blocks_[0].isHandler;
  }
  // `start` is where a block starts.
  BlockIndex indexAt(uint32_t start) const { return BlockIndex{indices_[start]}; }
  BlockIndex indexContaining(uint32_t bci) const;
  const Block& operator[](BlockIndex index) const { return blocks_[static_cast<size_t>(index)]; }

  std::span<const Kind> stackAtStart(const Block& block) const {
    return {kinds_.data() + block.stackStart, block.stackDepth};
  }
  std::vector<Kind> stackBefore(uint32_t bci) const;

  // Calls `visit` with the start of each block that can follow without an exception.
  template <typename Visitor>
  void forEachSuccessor(const Block& block, Visitor visit) const {
    const Instruction last = body_.instructionAt(block.last);
    last.forEachTarget(visit);
    if ((last.info().flags & kStops) == 0) visit(block.end);
  }

 private:
  bool takeAsOneBlock();
  void findBlocks();
  void findReachable(Stacks stacks);
  bool coversReachableCode(const ExceptionHandler& entry) const;
  Kind* simulate(const Block& block, uint32_t end, Kind* bottom) const;
  Kind* simulate(const Instruction& instruction, Kind* top) const;

  const ClassFile& file_;
  const MethodBody& body_;
  std::vector<Block> blocks_;
  std::vector<uint32_t> indices_;
  std::vector<Kind> kinds_;
};

}  // namespace breve
