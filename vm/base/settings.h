// What the command line decided. Written before the VM starts and constant afterwards.
#pragma once

#include <cstddef>
#include <cstdint>

namespace breve {

enum class Tier : uint8_t { kInterpreter, kTemplate, kOptimizer };

enum class Verification : uint8_t { kNone, kUntrusted, kAll };

struct Settings {
  Tier topTier = Tier::kOptimizer;
  bool backgroundCompilation = true;
  bool eagerOptimizer = false;
  bool stressDeopt = false;
#ifdef NDEBUG
  bool checkOptimizer = false;
#else
  bool checkOptimizer = true;
#endif
  bool compileAtFirstCall = false;
  bool inlineCaches = true;
  // Compiled call sites count their receivers too, for reports.
  bool countCompiledCalls = false;

  Verification verification = Verification::kUntrusted;
  bool identifiesClasses = false;  // by digests, which only the cache between runs needs
  bool previewFeatures = false;
  bool finalization = true;
  bool helpfulNullMessages = true;
  uint32_t maxStackTraceDepth = 1024;

  // Sizes in bytes. Zero leaves the choice to the VM.
  size_t initialHeap = 0;
  size_t maxHeap = 0;
  size_t youngHeap = 0;
  size_t maxMetadata = 0;
  size_t maxCode = 0;
  size_t threadStack = 0;
  double maxRamPercentage = 25;
  bool explicitGc = true;
  bool stressGc = false;
  bool verifyHeap = false;
  bool exitOnOutOfMemory = false;

  // What Runtime.availableProcessors says. Zero asks the system.
  uint32_t activeProcessors = 0;
  bool containerSupport = true;
  // -Xrs: SIGINT, SIGTERM, SIGHUP and SIGQUIT are left to the host program.
  bool reduceSignals = false;
};

inline constinit Settings settings;

}  // namespace breve
