// What an operation does besides computing its result. Passes decide by these what they may remove,
// merge, move or copy, so a new operation needs no change in any of them.
#pragma once

#include <cstdint>

namespace breve::jit {

class Effects {
 public:
  constexpr Effects() = default;
  static constexpr Effects bit(int index) { return Effects(uint32_t{1} << index); }

  constexpr Effects operator|(Effects other) const { return Effects(bits_ | other.bits_); }
  constexpr Effects onlyIf(bool condition) const { return condition ? *this : Effects(); }
  constexpr bool hasAny(Effects other) const { return (bits_ & other.bits_) != 0; }
  constexpr bool areWithin(Effects other) const { return (bits_ & ~other.bits_) == 0; }
  constexpr bool operator==(const Effects&) const = default;

 private:
  constexpr explicit Effects(uint32_t bits) : bits_(bits) {}

  uint32_t bits_ = 0;
};

// A constant. It stands in no block and has no register of its own.
inline constexpr Effects kFloats = Effects::bit(0);
// Its result depends on where it stands, so it is neither moved nor merged with its like.
inline constexpr Effects kStaysInPlace = Effects::bit(1);
// It looks into its first input, which is safe only below the tests that the input has passed.
inline constexpr Effects kDereferences = Effects::bit(2);
// It faults, before any other effect, if that input is null. So it can do a null check's work.
inline constexpr Effects kFaultsOnNull = Effects::bit(3);
// It reads, or writes, the memory that its Place describes.
inline constexpr Effects kReads = Effects::bit(4);
inline constexpr Effects kWrites = Effects::bit(5);
// Any memory may have changed after it: it writes anywhere, or lets other threads' writes be seen.
inline constexpr Effects kClobbersMemory = Effects::bit(6);
// It must run even if nothing uses its result, for a reason that no other effect gives.
inline constexpr Effects kIsKept = Effects::bit(7);
// Its result is an object that nothing else refers to yet.
inline constexpr Effects kAllocates = Effects::bit(8);
inline constexpr Effects kThrows = Effects::bit(9);
inline constexpr Effects kDeoptimizes = Effects::bit(10);
// The collector may move objects during it, and the code may be invalidated.
inline constexpr Effects kSafepoint = Effects::bit(11);
inline constexpr Effects kClobbersRegisters = Effects::bit(12);
// It may recurse, so its method must check the stack.
inline constexpr Effects kRunsJava = Effects::bit(13);
inline constexpr Effects kEndsBlock = Effects::bit(14);
// Whatever else it may do, it need not run unless its result is used.
inline constexpr Effects kIsOptional = Effects::bit(15);
// The elements of any array may have changed after it, but no field.
inline constexpr Effects kClobbersElements = Effects::bit(16);

// A node with any of these carries the interpreter frames that it stands for.
inline constexpr Effects kNeedsState = kThrows | kDeoptimizes | kSafepoint;

}  // namespace breve::jit
