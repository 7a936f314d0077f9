// What pop, dup, swap and their kin do, slot by slot.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "vm/classfile/opcodes.h"

namespace breve {

struct StackShuffle {
  static constexpr size_t kMostTaken = 4;

  uint32_t taken;
  std::string_view left;  // a digit for each slot put back: its place among those taken
};

constexpr bool isShuffle(Opcode opcode) { return isBetween(opcode, Opcode::kPop, Opcode::kSwap); }

constexpr StackShuffle shuffleOf(Opcode opcode) {
  constexpr std::array<StackShuffle, 9> kShuffles = {{
      {1, ""},        // pop
      {2, ""},        // pop2
      {1, "00"},      // dup
      {2, "101"},     // dup_x1
      {3, "2012"},    // dup_x2
      {2, "0101"},    // dup2
      {3, "12012"},   // dup2_x1
      {4, "230123"},  // dup2_x2
      {2, "10"},      // swap
  }};
  return kShuffles[opcode - Opcode::kPop];
}

// Rearranges the slots that end at `top`, and returns their new end.
template <typename Element>
constexpr Element* applyShuffle(StackShuffle shuffle, Element* top) {
  std::array<Element, StackShuffle::kMostTaken> taken;
  top -= shuffle.taken;
  for (uint32_t i = 0; i < shuffle.taken; ++i) taken[i] = top[i];
  for (const char place : shuffle.left) *top++ = taken[place - '0'];
  return top;
}

}  // namespace breve
