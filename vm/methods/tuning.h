// When methods change tiers. None of these affects what a program does.
#pragma once

#include <cstdint>

#include "vm/base/settings.h"

namespace breve::tuning {

// Most methods run once or twice, so receivers are recorded only from here on.
inline constexpr uint32_t kWarmCalls = 8;
inline constexpr uint32_t kWarmLoops = 64;

// Compiling a bytecode costs about as much as interpreting it fifty times.
inline constexpr uint32_t kHotCalls = 50;
inline constexpr uint32_t kHotLoops = 500;
// One that was hot in an earlier run is interpreted only until its usual paths are resolved.
inline constexpr uint32_t kForeseenHotCalls = 16;
inline constexpr uint32_t kForeseenHotLoops = 160;

// Code for an instruction that had never run goes through a cell, and a call site through a shared
// stub. After this many passes the method is compiled again, with what is known by then.
inline constexpr uint32_t kHotCellUses = 256;
inline constexpr uint32_t kHotStubCalls = 4096;  // a power of two
// Replaced code stays for the frames that run it, so this bounds the memory of one method.
inline constexpr uint32_t kMostRecompilations = 6;

// Template code asks for the optimizer after this many calls. A loop checks at intervals, and asks
// after this many checks.
inline constexpr uint32_t kOptimizeCalls = 5000;
inline constexpr uint32_t kOptimizeLoopChecks = 16;
// A method that has been called this often is optimized whole, and gets an entry for its loop only
// if that goes on for this many more checks.
inline constexpr uint32_t kFewestCallsWithoutLoopEntry = 3;
inline constexpr uint32_t kLoopChecksBeforeEntry = 100;
// Each failed guess costs a compilation, so the wait doubles, and at last the optimizer gives up.
inline constexpr uint32_t kMostDoublings = 10;
inline constexpr uint32_t kMostOptimizations = 40;
// The failures of counting and deep code are counted apart. After the first number, deep code
// guesses nothing from calling contexts, and after the second the method is not studied again.
inline constexpr uint32_t kMostFailuresWithGuessing = 10;
inline constexpr uint32_t kMostStudyFailures = 20;

// The modes that test the optimizer do not wait for a ripe profile.
inline bool isEager() {
  return settings.compileAtFirstCall || settings.stressDeopt || settings.eagerOptimizer ||
         settings.stressStudies;
}
inline bool studiesHotCode() {
  return settings.stressStudies ||
         (settings.studiesHotCode && settings.backgroundCompilation && !isEager());
}
inline uint32_t callsBetweenRequests() {
  if (settings.compileAtFirstCall) return 1;
  return isEager() ? 50 : 1000;
}
// -XX:+EagerOptimizer waits just until a branch can count as cold, and a call site as hot.
inline uint32_t callsBeforeOptimizing() {
  if (settings.compileAtFirstCall || settings.stressDeopt) return callsBetweenRequests();
  return isEager() ? 110 : kOptimizeCalls;
}
inline uint32_t loopChecksBeforeOptimizing() {
  if (settings.compileAtFirstCall || settings.stressDeopt) return 1;
  return isEager() ? 8 : kOptimizeLoopChecks;
}
// How many calls of a megamorphic site lie between two samples of its receiver. It is no whole
// number, so that receivers which come in turns are all seen.
inline double callsBetweenSamples() { return isEager() ? 2.3 : 37.3; }
// A power of two.
inline uint32_t loopsBetweenChecks() { return isEager() ? 64 : 1024; }

// A method that stays interpreted is searched for fusable sequences at intervals that grow by this
// factor, since more of its instructions are resolved each time.
inline constexpr uint32_t kRefusionFactor = 8;

// One that found the code cache full tries again at intervals that double, up to this many calls or
// iterations.
inline constexpr uint32_t kLongestWaitForRoom = 1 << 16;

}  // namespace breve::tuning
