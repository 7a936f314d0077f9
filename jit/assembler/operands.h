// The operands of the macro assembler, the same on every CPU.
#pragma once

#include <array>
#include <bit>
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

// A register or a constant. A float or double constant is its bits.
class Operand {
 public:
  constexpr Operand(Register reg) : register_(reg) {}
  constexpr Operand(int64_t value) : value_(value) {}
  static Operand pointer(const void* address) { return reinterpret_cast<int64_t>(address); }

  constexpr bool isRegister() const { return register_ != Register::kNone; }
  constexpr Register reg() const { return register_; }
  constexpr int64_t value() const { return value_; }

 private:
  int64_t value_ = 0;
  Register register_ = Register::kNone;
};

// base + (index << shift) + offset. Either register may be absent, and all 64 bits of both count.
struct Address {
  Register base = Register::kNone;
  int32_t offset = 0;
  Register index = Register::kNone;
  uint8_t shift = 0;

  static Address at(Register base, size_t offset) { return {base, static_cast<int32_t>(offset)}; }
  static Address near(const void* place) { return at(Register::kNone, nearAddress(place)); }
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
