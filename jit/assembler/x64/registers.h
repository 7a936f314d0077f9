// How compiled code uses the registers of x86-64. No register survives a Java call.
// rax, r11 and xmm15 are the macro assembler's own.
#pragma once

#include <array>

#include "jit/assembler/operands.h"

namespace breve::jit {

inline constexpr Register kStackPointer{4};     // rsp
inline constexpr Register kFramePointer{5};     // rbp
inline constexpr Register kThreadRegister{15};  // r15

// rsi, rdx, rcx, r8, r9, rdi
inline constexpr std::array kGeneralArguments = {Register{6}, Register{2}, Register{1},
                                                 Register{8}, Register{9}, Register{7}};
inline constexpr Register kGeneralResult = kGeneralArguments[0];
inline constexpr uint32_t kFloatArgumentCount = 8;  // from xmm0
inline constexpr Register kFloatResult{kFirstFloatRegister};

// At a call: the callee's Method, and two registers that carry no argument.
inline constexpr Register kMethodRegister{3};                                 // rbx
inline constexpr std::array kCallTemporaries = {Register{10}, Register{12}};  // r10, r12

// rcx, rdx, rbx, rsi, rdi, r8 to r10, r12 to r14; xmm0 to xmm14
inline constexpr RegisterSet kGeneralRegisters{0b0111'0111'1100'1110};
inline constexpr RegisterSet kFloatRegisters{uint64_t{0x7fff} << kFirstFloatRegister};

// The rest is for the macro assembler and the stubs.

// What callRuntime passes, in rax, r11 and xmm15, and gets back. These survive frame operations,
// and plain moves, loads and stores of other registers. The result also survives a test for zero.
inline constexpr std::array kRuntimeArguments = {Register{0}, Register{11},
                                                 Register{kFirstFloatRegister + 15}};
inline constexpr Register kRuntimeResult = kRuntimeArguments[0];

// The C convention: rdi, rsi, rdx, rcx, r8, r9; rax, rdx; rbx, r12 to r15.
inline constexpr std::array kNativeArguments = {Register{7}, Register{6}, Register{2},
                                                Register{1}, Register{8}, Register{9}};
inline constexpr std::array kNativeResults = {Register{0}, Register{2}};
inline constexpr RegisterSet kNativePreserved{0b1111'0000'0000'1000};

}  // namespace breve::jit
