// The operands of the macro assembler, the same on every CPU.
#pragma once

#include <array>
#include <bit>
#include <cassert>
#include <cstdint>
#include <initializer_list>

#include "vm/base/near.h"
#include "vm/classfile/descriptor.h"

namespace breve::jit {

// The CPU's general registers by their own numbers, and its floating-point ones from 32.
enum class Register : uint8_t { kNone = 0xff };

inline constexpr uint32_t kFirstFloatRegister = 32;
inline constexpr uint32_t kRegisterCount = 64;

constexpr uint32_t indexOf(Register reg) { return static_cast<uint32_t>(reg); }
constexpr bool isFloat(Register reg) { return indexOf(reg) >= kFirstFloatRegister; }
constexpr bool isFloat(Kind kind) { return kind == Kind::kFloat || kind == Kind::kDouble; }

class RegisterSet {
 public:
  constexpr RegisterSet() = default;
  constexpr explicit RegisterSet(uint64_t bits) : bits_(bits) {}
  constexpr RegisterSet(std::initializer_list<Register> registers) {
    for (const Register reg : registers) add(reg);
  }

  constexpr uint64_t bits() const { return bits_; }
  constexpr bool isEmpty() const { return bits_ == 0; }
  constexpr int size() const { return std::popcount(bits_); }
  constexpr bool has(Register reg) const { return (bits_ >> indexOf(reg) & 1) != 0; }
  constexpr Register first() const { return static_cast<Register>(std::countr_zero(bits_)); }
  constexpr Register last() const { return static_cast<Register>(std::bit_width(bits_) - 1); }
  constexpr void add(Register reg) { bits_ |= uint64_t{1} << indexOf(reg); }
  constexpr void remove(Register reg) { bits_ &= ~(uint64_t{1} << indexOf(reg)); }

  constexpr RegisterSet operator|(RegisterSet other) const {
    return RegisterSet(bits_ | other.bits_);
  }
  constexpr RegisterSet operator&(RegisterSet other) const {
    return RegisterSet(bits_ & other.bits_);
  }
  constexpr RegisterSet operator-(RegisterSet other) const {
    return RegisterSet(bits_ & ~other.bits_);
  }
  constexpr bool operator==(const RegisterSet&) const = default;

  // A set is its own iterator.
  constexpr RegisterSet begin() const { return *this; }
  static constexpr RegisterSet end() { return {}; }
  constexpr Register operator*() const { return first(); }
  constexpr void operator++() { bits_ &= bits_ - 1; }

 private:
  uint64_t bits_ = 0;
};

// Marks a constant or an address that differs from run to run. The assembler encodes it at full
// width and notes a Relocation, so that the code can be saved. Whoever makes one knows what it
// names.
enum class Symbol : uint16_t { kNone, kOwnCode, kFirstNamed };

constexpr size_t indexOf(Symbol named) {
  return static_cast<size_t>(named) - static_cast<size_t>(Symbol::kFirstNamed);
}

// A register or a constant. A float or double constant is its bits.
class Operand {
 public:
  constexpr Operand(Register reg) : register_(reg) {}
  constexpr Operand(int64_t value) : value_(value) {}
  // Legal as a call's argument, and in a move, a store or a comparison. It fits 32 bits, unless it
  // is the function of callLeaf.
  constexpr Operand(int64_t value, Symbol symbol) : value_(value), symbol_(symbol) {}
  static Operand pointer(const void* address) { return reinterpret_cast<int64_t>(address); }

  constexpr bool isRegister() const { return register_ != Register::kNone; }
  constexpr Register reg() const { return register_; }
  constexpr Symbol symbol() const { return symbol_; }
  // A constant whose encoding may depend on its value.
  constexpr bool isNumber() const { return !isRegister() && symbol_ == Symbol::kNone; }
  constexpr int64_t value() const {
    assert(symbol_ == Symbol::kNone);
    return value_;
  }
  // Of any constant.
  constexpr int64_t valueInThisRun() const { return value_; }

 private:
  int64_t value_ = 0;
  Register register_ = Register::kNone;
  Symbol symbol_ = Symbol::kNone;
};

// base + (index << shift) + offset. Either register may be absent, and all 64 bits of both count.
struct Address {
  Register base = Register::kNone;
  int32_t offset = 0;
  Register index = Register::kNone;
  uint8_t shift = 0;
  Symbol symbol = Symbol::kNone;  // of the offset; legal in loads, stores and dirtyCard only

  static Address at(Register base, size_t offset) { return {base, static_cast<int32_t>(offset)}; }
  static Address near(const void* place) { return at(Register::kNone, nearAddress(place)); }
  // The operand is a register or a near address.
  static Address from(Operand base, int32_t offset = 0) {
    if (base.isRegister()) return {base.reg(), offset};
    return {.offset = static_cast<int32_t>(base.valueInThisRun()) + offset,
            .symbol = base.symbol()};
  }
};

enum class Label : uint32_t { kNone = UINT32_MAX };

// The first six are in the order of the `if` opcodes. Flipping the lowest bit negates one.
enum class Condition : uint8_t {
  kEqual,
  kNotEqual,
  kLess,
  kGreaterOrEqual,
  kGreater,
  kLessOrEqual,
  kBelow,
  kAboveOrEqual,
  kAbove,
  kBelowOrEqual,
  kNoBitsShared,
  kAnyBitShared,
};

constexpr bool testsBits(Condition condition) { return condition >= Condition::kNoBitsShared; }

// The same comparison with its operands swapped.
constexpr Condition mirrored(Condition condition) {
  using enum Condition;
  constexpr std::array kMirrored = {kEqual, kNotEqual,       kGreater, kLessOrEqual,
                                    kLess,  kGreaterOrEqual, kAbove,   kBelowOrEqual,
                                    kBelow, kAboveOrEqual};
  return kMirrored[static_cast<size_t>(condition)];
}

constexpr Condition negated(Condition condition) {
  return static_cast<Condition>(static_cast<uint8_t>(condition) ^ 1);
}

}  // namespace breve::jit
