// The code being assembled: its bytes, labels, constants and jump tables.
//
// asmjit only encodes instructions. Its labels and relocations allocate, and are freed only with
// the whole CodeHolder; these are plain vectors, so a buffer is emptied in a few stores.
#pragma once

#include <asmjit/core.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "jit/assembler/machine_code.h"

namespace breve::jit {

class CodeBuffer {
 public:
  explicit CodeBuffer(asmjit::BaseAssembler& assembler);

  void clear();
  uint32_t offset() const { return static_cast<uint32_t>(assembler_.offset()); }

  Label newLabel() {
    labels_.emplace_back();
    return static_cast<Label>(labels_.size() - 1);
  }
  bool isBound(Label label) const { return offsetOf(label) != kNone; }
  uint32_t offsetOf(Label label) const { return labels_[static_cast<size_t>(label)].offset; }
  void bind(Label label, uint32_t offset);

  // Each of these completes a field that has been emitted at `site`.
  void setDistance(FieldForm field, uint32_t site, Label target);
  void setAddress(FieldForm field, uint32_t site, Label target);
  void setDistance(FieldForm field, uint32_t site, const void* nearCode);
  void setConstant(FieldForm field, uint32_t site, Operand constant);

  // Eight bytes of data, a row of such words, and an array of 32-bit code addresses.
  Label constant(uint64_t bits);
  Label constants(std::span<const uint64_t> words);
  Label table(std::span<const Label> targets);

  MachineCode finish();
  bool fitsItsFields() const { return fitsItsFields_; }

 private:
  static constexpr uint32_t kNone = UINT32_MAX;

  struct LabelState {
    uint32_t offset = kNone;
    uint32_t lastUse = kNone;
  };
  // A field that waits for its label to be bound.
  struct Use {
    uint32_t site;
    uint32_t previous;
    FieldForm field;
  };
  struct Constant {
    uint64_t bits;
    Label label;
  };
  struct Table {
    Label label;
    uint32_t firstEntry;
  };

  void appendData();
  void resolve(FieldForm field, uint32_t site, uint32_t target);

  asmjit::BaseAssembler& assembler_;
  asmjit::CodeHolder holder_;
  std::vector<LabelState> labels_;
  std::vector<Use> uses_;
  std::vector<Relocation> relocations_;  // until finish, the target of kOwnCode is a Label
  std::vector<Constant> constants_;
  std::vector<Table> tables_;
  std::vector<Label> tableEntries_;
  size_t unresolvedUses_ = 0;
  bool isFinished_ = false;
  bool fitsItsFields_ = true;
};

}  // namespace breve::jit
