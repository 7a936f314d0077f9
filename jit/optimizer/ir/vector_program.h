// The payload of an op::VectorLoop: what it does for `lanes` iterations of a loop at once. The
// node's first input is the number of iterations, a multiple of `lanes` that may be zero. The
// others are invariants, and the addresses that the first iteration reaches.
#pragma once

#include <array>

#include "jit/assembler/macro_assembler.h"

namespace breve::jit {

struct VectorStep {
  enum class Action : uint8_t {
    // These run once, before the rest. They fill every lane with one value,
    kConstant,     // `value`
    kInput,        // the input numbered `value`
    kElement,      // the one to which that input points
    kLaneNumbers,  // or, ints, with 0, 1, 2 and so on.
    kLoad,         // through the input numbered `value`
    kStore,
    kBinary,
    kShift,  // by `value`
    kSquareRoot,
    kConvert,  // from the type `value`
  };
  static constexpr uint8_t kNone = UINT8_MAX;

  Action action;
  BasicType lane;
  BinaryOperation operation = {};
  // Registers, numbered from zero.
  uint8_t result = kNone;
  std::array<uint8_t, 2> operands = {kNone, kNone};
  int64_t value = 0;
};

struct VectorProgram {
  static constexpr size_t kMostSteps = 48;
  static constexpr size_t kMostRegisters = 10;
  static constexpr size_t kMostGeneralInputs = 8;
  static constexpr size_t kMostFloatInputs = 4;

  std::array<VectorStep, kMostSteps> steps;
  uint8_t bodyStart = 0;
  uint8_t bodyEnd = 0;
  uint8_t registers = 0;
  uint8_t lanes = 0;
  // If the node has a result, that is all the lanes of register 0 combined by this.
  BinaryOperation reduction = {};
};

// What leaves any operand of a reduction as it is.
constexpr int64_t identityOf(BinaryOperation reduction) {
  switch (reduction) {
    case BinaryOperation::kMultiply: return 1;
    case BinaryOperation::kAnd: return -1;
    case BinaryOperation::kMinimum: return INT32_MAX;
    case BinaryOperation::kMaximum: return INT32_MIN;
    default: return 0;
  }
}

}  // namespace breve::jit
