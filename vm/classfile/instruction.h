// Reading one instruction out of code that is known to be well formed.
#pragma once

#include <cstdint>
#include <optional>

#include "vm/classfile/class_file.h"
#include "vm/classfile/descriptor.h"
#include "vm/classfile/opcodes.h"

namespace breve {

constexpr uint16_t readU16(const uint8_t* at) { return static_cast<uint16_t>(at[0] << 8 | at[1]); }
constexpr int16_t readS16(const uint8_t* at) { return static_cast<int16_t>(readU16(at)); }
constexpr int32_t readS32(const uint8_t* at) {
  return static_cast<int32_t>(uint32_t{readU16(at)} << 16 | readU16(at + 2));
}

// The cases of a tableswitch or lookupswitch, in ascending order of their keys.
class SwitchTable {
 public:
  SwitchTable(const uint8_t* code, uint32_t bci)
      : words_(code + ((bci + 4) & ~3U)),
        bci_(bci),
        dense_(Opcode{code[bci]} == Opcode::kTableswitch) {}

  bool isDense() const { return dense_; }
  uint32_t size() const { return dense_ ? word(2) - word(1) + 1 : word(1); }
  int32_t key(uint32_t i) const {
    return static_cast<int32_t>(dense_ ? word(1) + i : word(2 + 2 * i));
  }
  uint32_t target(uint32_t i) const { return bci_ + word(dense_ ? 3 + i : 3 + 2 * i); }
  uint32_t defaultTarget() const { return bci_ + word(0); }
  const uint8_t* end() const { return words_ + size_t{4} * (dense_ ? 3 + size() : 2 + 2 * size()); }

 private:
  uint32_t word(size_t i) const { return static_cast<uint32_t>(readS32(words_ + 4 * i)); }

  const uint8_t* words_;
  uint32_t bci_;
  bool dense_;
};

struct LocalAccess {
  enum class Use : uint8_t { kLoad, kStore, kIncrement };

  Use use;
  Kind kind;
  uint32_t slot;
};

class Instruction {
 public:
  Instruction(Bytes code, uint32_t bci) : code_(code.data()), bci_(bci) {}

  uint32_t bci() const { return bci_; }
  bool isWide() const { return Opcode{u8(0)} == Opcode::kWide; }
  // Looks through a `wide` prefix.
  Opcode opcode() const { return Opcode{u8(isWide() ? 1 : 0)}; }
  const OpcodeInfo& info() const { return infoOf(opcode()); }
  bool isSwitch() const { return isBetween(opcode(), Opcode::kTableswitch, Opcode::kLookupswitch); }
  bool isInvoke() const {
    return isBetween(opcode(), Opcode::kInvokevirtual, Opcode::kInvokedynamic);
  }

  uint32_t nextBci() const {
    const uint32_t length = infoOf(Opcode{u8(0)}).length;
    return length != 0 ? bci_ + length : endOfVariableLength();
  }

  // Operands, by their distance from the instruction's first byte.
  uint8_t u8(uint32_t offset) const { return code_[bci_ + offset]; }
  int16_t s16(uint32_t offset) const { return readS16(code_ + bci_ + offset); }
  uint16_t u16(uint32_t offset) const { return readU16(code_ + bci_ + offset); }

  PoolIndex poolIndex() const {
    return static_cast<PoolIndex>(opcode() == Opcode::kLdc ? u8(1) : u16(1));
  }
  uint32_t branchTarget() const {
    return bci_ + (info().length == 5 ? readS32(code_ + bci_ + 1) : s16(1));
  }
  SwitchTable switchTable() const { return {code_, bci_}; }
  uint32_t localOperand() const { return isWide() ? u16(2) : u8(1); }
  int32_t increment() const { return isWide() ? s16(4) : static_cast<int8_t>(u8(2)); }

  // For the loads, the stores and iinc, in all their forms.
  std::optional<LocalAccess> localAccess() const {
    using enum Opcode;
    using enum LocalAccess::Use;
    const Opcode op = opcode();
    if (op == kIinc) return LocalAccess{kIncrement, Kind::kInt, localOperand()};
    const bool loads = isBetween(op, kIload, kAload3);
    if (!loads && !isBetween(op, kIstore, kAstore3)) return std::nullopt;
    const LocalAccess::Use use = loads ? kLoad : kStore;
    const int form = op - (loads ? kIload : kIstore);
    constexpr int kKinds = 5;
    if (form < kKinds) return LocalAccess{use, static_cast<Kind>(form), localOperand()};
    const auto shortForm = static_cast<uint32_t>(form - kKinds);
    return LocalAccess{use, static_cast<Kind>(shortForm / 4), shortForm % 4};
  }

  // Every place that the instruction can jump to, without the next instruction.
  template <typename Visitor>
  void forEachTarget(Visitor visit) const {
    if ((info().flags & kBranches) != 0) visit(branchTarget());
    if (!isSwitch()) return;
    const SwitchTable table = switchTable();
    visit(table.defaultTarget());
    for (uint32_t i = 0; i < table.size(); ++i) visit(table.target(i));
  }

 private:
  // Kept apart so that nextBci is small enough to inline.
  [[gnu::noinline]] uint32_t endOfVariableLength() const {
    if (isWide()) return bci_ + (opcode() == Opcode::kIinc ? 6 : 4);
    return static_cast<uint32_t>(switchTable().end() - code_);
  }

  const uint8_t* code_;
  uint32_t bci_;
};

}  // namespace breve
