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

#include "jit/assembler/operands.h"

namespace breve::jit {

// A part of an instruction that says where something is. Each CPU has its own.
enum class Field : uint8_t;

// Fills in the field at `bytes`, which will lie at `site`. False if it cannot reach `target`.
bool encodeField(Field field, std::byte* bytes, int64_t site, int64_t target);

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
  void setDistance(Field field, uint32_t site, Label target);
  void setAddress(Field field, uint32_t site, Label target);
  void setDistance(Field field, uint32_t site, const void* nearCode);

  // Eight bytes of data, and an array of 32-bit code addresses.
  Label constant(uint64_t bits);
  Label table(std::span<const Label> targets);

  size_t finish();
  bool fitsItsFields() const { return fitsItsFields_; }
  void copyTo(std::byte* destination) const;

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
    Field field;
  };
  // A field that depends on where the code will lie. It names a label or else an address.
  struct Relocation {
    uint32_t site;
    Label label;
    uint32_t address;
    Field field;
  };
  struct Constant {
    uint64_t bits;
    Label label;
  };
  struct Table {
    Label label;
    uint32_t firstEntry;
  };

  void resolve(Field field, uint32_t site, uint32_t target);

  asmjit::BaseAssembler& assembler_;
  asmjit::CodeHolder holder_;
  std::vector<LabelState> labels_;
  std::vector<Use> uses_;
  std::vector<Relocation> relocations_;
  std::vector<Constant> constants_;
  std::vector<Table> tables_;
  std::vector<Label> tableEntries_;
  size_t unresolvedUses_ = 0;
  uint32_t size_ = kNone;
  bool fitsItsFields_ = true;
};

}  // namespace breve::jit
