// Which locals of a method may be read again before they are written, at each instruction.
// A debugger may read any that has a value.
#pragma once

#include <span>
#include <vector>

#include "vm/methods/control_flow.h"

namespace breve::jit {

// A view of a bit for each local.
class LocalSet {
 public:
  static constexpr size_t kWordBits = 64;

  explicit LocalSet(const uint64_t* words) : words_(words) {}

  bool operator[](size_t local) const {
    return (words_[local / kWordBits] >> local % kWordBits & 1) != 0;
  }

 private:
  const uint64_t* words_;
};

class LiveLocals {
 public:
  explicit LiveLocals(const ControlFlow& flow);

  LocalSet before(uint32_t bci) const { return LocalSet(&words_[bci * width_]); }
  // Of a local that is live where `block` starts.
  Kind kindOf(const Block& block, uint32_t local) const;

 private:
  struct Access {
    uint32_t bci;
    uint16_t local;
    bool stores;
  };

  std::span<uint64_t> wordsAt(uint32_t bci) { return {&words_[bci * width_], width_}; }
  void keepAssigned();
  // False if the locals that are live at its start are as they were.
  bool update(const Block& block, std::span<const Access> accesses);

  const ControlFlow& flow_;
  const MethodBody& body_;
  size_t width_;
  std::vector<uint64_t> words_;  // `width_` for each bci, and then scratch space
  bool hasBackEdge_ = false;
  // Under a debugger, the answers of kindOf for one block.
  mutable const Block* kindsOf_ = nullptr;
  mutable std::vector<Kind> kinds_;
};

}  // namespace breve::jit
