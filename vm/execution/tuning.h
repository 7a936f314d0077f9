// When methods change tiers. None of these affects what a program does.
#pragma once

#include <cstdint>

namespace breve::tuning {

// Most methods run once or twice, so receivers are recorded only from here on.
inline constexpr uint32_t kWarmCalls = 8;
inline constexpr uint32_t kWarmLoops = 64;

// Compiling a bytecode costs about as much as interpreting it a hundred times.
inline constexpr uint32_t kHotCalls = 100;
inline constexpr uint32_t kHotLoops = 1000;

// Code for an instruction that had never run goes through a cell, and a call site through a shared
// stub. After this many passes the method is compiled again, with what is known by then.
inline constexpr uint32_t kHotCellUses = 256;
inline constexpr uint32_t kHotStubCalls = 4096;  // a power of two
// Replaced code stays for the frames that run it, so this bounds the memory of one method.
inline constexpr uint32_t kMostRecompilations = 6;

// A method that stays interpreted is searched for fusable sequences at intervals that grow by this
// factor, since more of its instructions are resolved each time.
inline constexpr uint32_t kRefusionFactor = 8;

}  // namespace breve::tuning
