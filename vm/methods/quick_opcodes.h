// The opcodes that stand only in a method's quickened code.
//
// An instruction is rewritten operand first and opcode last. A thread that still sees the old
// opcode takes the slow path, which reads its operand from the original bytecode.
#pragma once

#include <atomic>
#include <cstdint>

#include "vm/classfile/opcodes.h"

namespace breve {
namespace quick {

// Each family has a member for each way of storing a value, in the order of Storage.
enum class Storage : uint8_t { kBoolean, kByte, kChar, kShort, kWord, kDoubleWord, kReference };
inline constexpr int kStorages = 7;

// The operand is the offset of a field that is not volatile.
inline constexpr Opcode kGetField = Opcode::kJsrW + 1;
inline constexpr Opcode kPutField = kGetField + kStorages;
// The pool entry is resolved, and the class initialized. Only for the last three kinds of Storage.
inline constexpr Opcode kGetStatic = kPutField + kStorages;
inline constexpr Opcode kPutStatic = kGetStatic + 3;
// ireturn from a method whose result is narrower than an int.
inline constexpr Opcode kNarrowReturn = kPutStatic + 3;
// invokespecial of Object's constructor.
inline constexpr Opcode kConstructObject = kNarrowReturn + 1;
// Any instruction that is always to take its slow path.
inline constexpr Opcode kSlow = kConstructObject + 1;
// In a watched method, every instruction is kSlow or this, at which a debugger is called.
inline constexpr Opcode kMarked = kSlow + 1;
// From here on, each opcode stands for a sequence that starts with the instruction it replaces.
inline constexpr Opcode kFirstFused = kMarked + 1;

constexpr Opcode operator+(Opcode family, Storage storage) {
  const Storage first = family >= kGetStatic ? Storage::kWord : Storage::kBoolean;
  return breve::operator+(family, static_cast<int>(storage) - static_cast<int>(first));
}

}  // namespace quick

inline void writeOperand(uint8_t* instruction, uint16_t operand) {
  instruction[1] = static_cast<uint8_t>(operand >> 8);
  instruction[2] = static_cast<uint8_t>(operand);
}

inline void writeOpcode(uint8_t* instruction, Opcode opcode) {
  std::atomic_ref(*instruction).store(static_cast<uint8_t>(opcode), std::memory_order_release);
}

}  // namespace breve
