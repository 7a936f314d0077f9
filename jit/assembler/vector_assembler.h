// Emits vector instructions: AVX2, AVX-512 or NEON. Each CPU's folder implements this. A
// destination may be one of the sources, and no other register changes.
//
// The runtime's stubs keep only 64 bits of a float register, so their callers save any vectors.
#pragma once

#include <span>

#include "jit/assembler/macro_assembler.h"
#include "jit/assembler/vector_instruction.h"

namespace breve::jit {

class VectorAssembler {
 public:
  static constexpr uint32_t kLargestSize = 64;
  // -XX:MaxVectorSize. On x86-64, less than 64 rules out AVX-512, and less than 32 all vectors.
  static inline constinit uint32_t sizeLimit = kLargestSize;

  explicit VectorAssembler(MacroAssembler& scalar, uint32_t registerSize = size())
      : scalar_(scalar), emitter_(scalar.emitter_), size_(registerSize) {}

  // Of a register, in bytes. Zero if there are no vectors.
  static uint32_t size();
  static bool has(const VectorInstruction& instruction, uint32_t registerSize = size());
  // Whether loads and stores can leave lanes out. They then take the mask's bits if the CPU has
  // kBitsToMask, and otherwise the mask.
  static bool hasMaskedAccess(VectorShape shape, uint32_t registerSize = size());

  void emit(const VectorInstruction& instruction, Register destination,
            std::span<const Register> sources);

  // The lowest `bytes`, a power of two, at any alignment.
  void move(Register destination, Register source, uint32_t bytes);
  void load(Register destination, Address address, uint32_t bytes);
  void store(Address address, Register source, uint32_t bytes);
  // A lane that is left out cannot fault, and is loaded as zero.
  void loadMasked(VectorShape shape, Register destination, Address address, Register mask);
  void storeMasked(VectorShape shape, Address address, Register source, Register mask);

  // These two serve code that has no vectors, and need no `finish`.
  // Of floats or doubles, rounded once. For any CPU that has vectors.
  void multiplyAdd(Kind kind, Register destination, Register left, Register right, Register addend);
  // Without a branch, `count` elements of 1 << shift bytes. The places may overlap.
  void copyShort(Address to, Address from, Register count, uint32_t shift);
  // In bytes. Zero if the CPU cannot do that.
  static uint32_t longestShortCopy();

  // Before other code runs, if vectors of over 16 bytes were in use. It keeps the lowest 16 bytes
  // of every register.
  void finish();

 private:
  [[maybe_unused]] MacroAssembler& scalar_;
  MacroAssembler::Emitter& emitter_;
  [[maybe_unused]] const uint32_t size_;
};

}  // namespace breve::jit
