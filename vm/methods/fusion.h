// Sequences of instructions that run as one, to save their dispatches.
//
// Only a sequence's first opcode is rewritten, so a branch into its middle still finds the rest.
#pragma once

#include <array>

#include "vm/methods/method_body.h"
#include "vm/methods/quick_opcodes.h"

namespace breve::interpreter {

// Ends early with kNop. Loads of one-slot kinds are all written as iload, and of two as lload.
using Sequence = std::array<Opcode, 3>;

inline constexpr auto kFusedSequences = [] {
  using enum Opcode;
  using namespace quick;
  constexpr Opcode kGetWord = kGetField + Storage::kWord;
  constexpr Opcode kGetDoubleWord = kGetField + Storage::kDoubleWord;
  constexpr Opcode kGetReference = kGetField + Storage::kReference;
  // The first that matches is taken.
  return std::to_array<Sequence>({
      {kIload0, kGetWord},         {kIload0, kGetDoubleWord},
      {kIload0, kGetReference},    {kIload0, kIload1},
      {kIload1, kGetWord},         {kIload1, kGetReference},
      {kIload1, kIload2},          {kIload2, kIload3},
      {kIload0, kIload},           {kIload1, kIload},
      {kIload2, kIload},           {kIload3, kIload},
      {kIload, kIload, kIfIcmpge}, {kIload, kIload},
      {kIload, kIload2},           {kIload, kIload3},
      {kIload, kGetWord},          {kIload, kGetReference},
      {kIstore, kIload},           {kIinc, kGoto},
      {kIconst1, kIadd},           {kIconst1, kIsub},
      {kArraylength, kIfIcmpge},   {kNew, kDup},
  });
}();

static_assert(static_cast<size_t>(quick::kFirstFused) + kFusedSequences.size() <= 256);

// May run while other threads interpret the method.
void fuseSequences(MethodBody& body);

}  // namespace breve::interpreter
