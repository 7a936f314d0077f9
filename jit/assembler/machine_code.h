// Finished instructions and their data, with the fields that depend on where things lie.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "jit/assembler/operands.h"

namespace breve::jit {

// Installed code begins this far into a cache line.
inline constexpr uint32_t kCodeLineSize = 64;
inline constexpr uint32_t kCodeOffsetInLine = 16;

// A part of an instruction that says where something is. Each CPU has its own.
enum class FieldForm : uint8_t;

// Fills in the field at `bytes`, which will lie at `site`. False if it cannot hold `target`.
bool encodeField(FieldForm field, std::byte* bytes, int64_t site, int64_t target);

struct Relocation {
  uint32_t site;  // the field's offset in the code
  FieldForm field;
  Symbol symbol;   // what the target derives from
  int64_t target;  // for Symbol::kOwnCode, an offset in the code
};

struct MachineCode {
  std::span<const std::byte> bytes;  // in which the fields are still to be filled in
  std::span<const Relocation> relocations;

  // Copies it to where it will run, which is written through `writable`, and makes it visible to
  // instruction fetch.
  void copyTo(std::byte* destination, std::byte* writable) const;
};

}  // namespace breve::jit
