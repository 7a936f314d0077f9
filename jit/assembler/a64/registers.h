// How compiled code uses the registers of AArch64. No register survives a Java call.
// x14 to x17 and v31 are the macro assembler's own. x18 belongs to the platform, and v8 to v15 are
// left alone so that entering compiled code need not save them.
#pragma once

#include <array>

#include "jit/assembler/operands.h"

namespace breve::jit {

inline constexpr Register kStackPointer{31};
inline constexpr Register kFramePointer{29};
inline constexpr Register kThreadRegister{28};

inline constexpr std::array kGeneralArguments = {Register{1}, Register{2}, Register{3},
                                                 Register{4}, Register{5}, Register{6},
                                                 Register{7}, Register{0}};
inline constexpr Register kGeneralResult = kGeneralArguments[0];
inline constexpr uint32_t kFloatArgumentCount = 8;  // from v0
inline constexpr Register kFloatResult{kFirstFloatRegister};

// At a call: the callee's Method, and two registers that carry no argument.
inline constexpr Register kMethodRegister{12};
inline constexpr std::array kCallTemporaries = {Register{10}, Register{11}};

// x0 to x13, x19 to x27; v0 to v7, v16 to v30
inline constexpr RegisterSet kGeneralRegisters{0x0ff8'3fff};
inline constexpr RegisterSet kFloatRegisters{uint64_t{0x7fff'00ff} << kFirstFloatRegister};

// The rest is for the macro assembler and the stubs.

// What callRuntime passes and gets back. These survive frame operations, and plain moves, loads and
// stores of other registers. The result also survives a test for zero.
inline constexpr std::array kRuntimeArguments = {Register{14}, Register{15}, Register{16}};
inline constexpr Register kRuntimeResult = kRuntimeArguments[0];

// The C convention, which preserves x19 to x28.
inline constexpr std::array kNativeArguments = {Register{0}, Register{1}, Register{2}, Register{3},
                                                Register{4}, Register{5}, Register{6}, Register{7}};
inline constexpr std::array kNativeResults = {Register{0}, Register{1}};
inline constexpr RegisterSet kNativePreserved{0x1ff8'0000};

}  // namespace breve::jit
