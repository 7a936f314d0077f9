// Operations on whole float registers, taken as lanes of one type: AVX2 or NEON. Each CPU's folder
// implements them. A destination may be one of the sources, and no other register changes.
//
// Stubs and spills keep only 64 bits of a float register, so no vector may live across either.
#pragma once

#include "jit/assembler/macro_assembler.h"

namespace breve::jit {

class VectorAssembler {
 public:
  explicit VectorAssembler(MacroAssembler& scalar) : scalar_(scalar), emitter_(scalar.emitter_) {}

  // In bytes. Zero if there are no vectors.
  static uint32_t size();

  // What both CPUs have an instruction for. Lanes of chars are given as shorts.
  static constexpr bool has(BinaryOperation operation, BasicType lane) {
    using enum BinaryOperation;
    if (lane == BasicType::kFloat || lane == BasicType::kDouble) return operation <= kDivide;
    switch (operation) {
      case kAdd:
      case kSubtract:
      case kAnd:
      case kOr:
      case kXor: return true;
      case kShiftLeft:
      case kShiftRightUnsigned: return lane != BasicType::kByte;
      case kMultiply:
      case kShiftRight: return lane == BasicType::kShort || lane == BasicType::kInt;
      case kMinimum:
      case kMaximum: return lane == BasicType::kInt;
      default: return false;
    }
  }

  // The lowest `bytes`: a power of two, and at least an eighth of the size. At any alignment.
  void load(Register destination, Address address, uint32_t bytes);
  void store(Address address, Register source, uint32_t bytes);
  // Copies the lowest lane to all.
  void broadcast(BasicType lane, Register destination, Register source);
  // Of `bytes`, from four to half the size: makes the second such part the first.
  void moveDown(Register destination, Register source, uint32_t bytes);

  void binary(BinaryOperation operation, BasicType lane, Register destination, Register left,
              Register right);
  // `distance` is above zero and below the lane's width.
  void shift(BinaryOperation operation, BasicType lane, Register destination, Register source,
             uint32_t distance);
  void squareRoot(BasicType lane, Register destination, Register source);
  // With Java's meaning: between byte and short, short and int, int and long, or float and double;
  // or from char to int, or from int to float or double. The narrower lanes fill the lower half.
  void convert(BasicType from, BasicType to, Register destination, Register source);

  // Before other code runs. It keeps the lowest 64 bits of every register.
  void finish();

 private:
  [[maybe_unused]] MacroAssembler& scalar_;
  MacroAssembler::Emitter& emitter_;
};

}  // namespace breve::jit
