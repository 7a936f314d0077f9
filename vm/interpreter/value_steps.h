// Steps for constants, locals and arithmetic.
#pragma once

#include "vm/classes/resolution.h"
#include "vm/execution/arithmetic.h"
#include "vm/interpreter/cursor.h"

namespace breve::interpreter {

template <typename T>
Next pushConstant(Cursor& at, T value, int length) {
  at.push(value);
  return at.advance(length);
}

inline Next loadConstant(Cursor& at, uint16_t operand, int length) {
  const Class& source = at.source();
  const PoolIndex index{operand};
  switch (source.file->tag(index)) {
    case ConstantTag::kInteger:
    case ConstantTag::kFloat: return pushConstant(at, source.file->bits32(index), length);
    case ConstantTag::kLong:
    case ConstantTag::kDouble: return pushConstant(at, source.file->bits64(index), length);
    case ConstantTag::kString: {
      const auto* place = resolvedEntry<const Reference>(source, index);
      return place == nullptr ? Next::kSlowPath : pushConstant(at, loadAt<Object*>(place), length);
    }
    default: return Next::kSlowPath;
  }
}

// Slots are copied whole, so only their number depends on the kind.
inline Next loadLocal(Cursor& at, Kind kind, uint32_t slot, int length) {
  *at.top = at.locals[slot];
  at.top += slotCount(kind);
  return at.advance(length);
}

inline Next storeLocal(Cursor& at, Kind kind, uint32_t slot, int length) {
  at.top -= slotCount(kind);
  at.locals[slot] = *at.top;
  return at.advance(length);
}

inline Next incrementLocal(Cursor& at, uint32_t slot, int32_t amount, int length) {
  at.locals[slot] = Slot::of(at.locals[slot].as<uint32_t>() + amount);
  return at.advance(length);
}

inline Next accessWideLocal(Cursor& at) {
  const Opcode opcode{at.pc[1]};
  const uint16_t slot = readU16(at.pc + 2);
  if (opcode == Opcode::kIinc) return incrementLocal(at, slot, readS16(at.pc + 4), 6);
  if (opcode < Opcode::kIstore)
    return loadLocal(at, static_cast<Kind>(opcode - Opcode::kIload), slot, 4);
  return storeLocal(at, static_cast<Kind>(opcode - Opcode::kIstore), slot, 4);
}

template <typename Left, typename Right = Left>
Next binary(Cursor& at, auto operation) {
  const auto right = at.pop<Right>();
  at.push(operation(at.pop<Left>(), right));
  return at.advance(1);
}

template <typename T>
Next unary(Cursor& at, auto operation) {
  at.push(operation(at.pop<T>()));
  return at.advance(1);
}

// iadd to dneg: six families of four.
template <Opcode kOpcode>
Next arithmetic(Cursor& at) {
  using enum Opcode;
  constexpr int kPosition = (kOpcode - kIadd) % 4;
  constexpr Opcode kFamily = kOpcode + -kPosition;
  using T = TypeAt<kPosition>;
  using Wrapping = java::Wrapping<T>;
  if constexpr (kFamily == kIadd) return binary<Wrapping>(at, std::plus{});
  if constexpr (kFamily == kIsub) return binary<Wrapping>(at, std::minus{});
  if constexpr (kFamily == kImul) return binary<Wrapping>(at, std::multiplies{});
  if constexpr (kFamily == kIneg) return unary<T>(at, java::negate<T>);
  if (std::is_integral_v<T> && at.peek<T>() == 0) return Next::kSlowPath;
  return binary<T>(at, kFamily == kIdiv ? java::divide<T> : java::remainder<T>);
}

// ishl to lxor: six families of two.
template <Opcode kOpcode>
Next bitwise(Cursor& at) {
  using enum Opcode;
  constexpr int kPosition = (kOpcode - kIshl) % 2;
  constexpr Opcode kFamily = kOpcode + -kPosition;
  using T = TypeAt<kPosition>;
  if constexpr (kFamily == kIand) return binary<T>(at, std::bit_and{});
  if constexpr (kFamily == kIor) return binary<T>(at, std::bit_or{});
  if constexpr (kFamily == kIxor) return binary<T>(at, std::bit_xor{});
  using Shifted = std::conditional_t<kFamily == kIshr, T, java::Wrapping<T>>;
  return binary<Shifted, uint32_t>(at, [](Shifted value, uint32_t distance) -> Shifted {
    distance %= 8 * sizeof(T);
    return kFamily == kIshl ? value << distance : value >> distance;
  });
}

// i2l to d2f: from each of four kinds to each of the other three.
template <Opcode kOpcode>
Next conversion(Cursor& at) {
  constexpr int kFrom = (kOpcode - Opcode::kI2l) / 3;
  constexpr int kOther = (kOpcode - Opcode::kI2l) % 3;
  using To = TypeAt<(kOther < kFrom ? kOther : kOther + 1)>;
  return unary<TypeAt<kFrom>>(at, java::convert<To, TypeAt<kFrom>>);
}

template <typename T>
Next comparison(Cursor& at, int32_t ifUnordered) {
  return binary<T>(at, [=](T left, T right) { return java::compare(left, right, ifUnordered); });
}

}  // namespace breve::interpreter
