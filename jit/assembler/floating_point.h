// The float and double cases of MacroAssembler::binary, unary and convert.
#pragma once

#include "jit/assembler/macro_assembler.h"

namespace breve::jit {

void floatBinary(MacroAssembler::Emitter& emitter, BinaryOperation operation, Kind kind,
                 Register destination, Register left, Register right);
// Only x86-64 has this. Without AVX, `destination` is `left`.
void floatBinary(MacroAssembler::Emitter& emitter, BinaryOperation operation, Kind kind,
                 Register destination, Register left, Address right);
void floatUnary(MacroAssembler::Emitter& emitter, UnaryOperation operation, Kind kind,
                Register destination, Register source);
// At least one of the kinds is float or double.
void floatConvert(MacroAssembler::Emitter& emitter, Kind from, Kind to, Register destination,
                  Register source);

}  // namespace breve::jit
