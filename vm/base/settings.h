// What the command line decided. Written before the VM starts and constant afterwards.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

namespace breve {

enum class Tier : uint8_t { kInterpreter, kTemplate, kOptimizer };

enum class Verification : uint8_t { kNone, kUntrusted, kAll };

struct Settings {
  Tier topTier = Tier::kOptimizer;
  bool backgroundCompilation = true;
  bool eagerOptimizer = false;
  bool stressDeopt = false;
  bool studiesHotCode = true;
  bool stressStudies = false;
#ifdef NDEBUG
  bool checkOptimizer = false;
#else
  bool checkOptimizer = true;
#endif
  bool compileAtFirstCall = false;
  bool inlineCaches = true;
  // Compiled call sites count their receivers too, for reports.
  bool countCompiledCalls = false;

  // An agent may stop threads at breakpoints and look at their locals. Compiled code then keeps
  // every local, and can be left after any instruction.
  bool isDebuggable = false;

  Verification verification = Verification::kUntrusted;
  bool identifiesClasses = false;  // by digests, which only the cache between runs needs
  bool previewFeatures = false;
  bool finalization = true;
  bool helpfulNullMessages = true;
  uint32_t maxStackTraceDepth = 1024;
  bool recordsStackTraces = true;
  bool showsHiddenFrames = false;
  bool unloadsClasses = true;

  // @Contended: whether it is honoured, whether only in the JDK's classes, and the bytes of
  // padding.
  bool enableContended = true;
  bool restrictContended = true;
  uint32_t contendedPadding = 128;

  // Sizes in bytes. Zero leaves the choice to the VM.
  size_t initialHeap = 0;
  size_t maxHeap = 0;
  size_t youngHeap = 0;
  size_t maxMetadata = 0;
  size_t maxCode = 0;
  size_t threadStack = 0;
  size_t maxDefaultHeap = 0;  // bounds a limit that is worked out from the memory
  size_t declaredMemory = 0;  // stands in for the machine's
  // Percentages of the machine's (or declared) memory, for a heap whose size is not given.
  std::optional<double> maxRamPercentage = std::nullopt;
  std::optional<double> smallRamPercentage = std::nullopt;  // the limit on a small machine
  std::optional<double> initialRamPercentage = std::nullopt;
  // -XX:SoftRefLRUPolicyMSPerMB: an unused soft referent is kept this long for each free MiB.
  uint32_t softMillisecondsPerMiB = 1000;
  uint32_t longestPause = 0;  // in milliseconds; zero leaves the choice to the VM
  // The collector's threads. Zero goes by the processors.
  uint32_t pauseWorkers = 0;
  uint32_t concurrentWorkers = 0;
  bool explicitGc = true;
  bool explicitGcIsConcurrent = false;
  bool stressGc = false;
  bool verifyHeap = false;

  // What Runtime.availableProcessors says. Zero asks the system.
  uint32_t activeProcessors = 0;
  bool containerSupport = true;
  // -Xrs: SIGINT, SIGTERM, SIGHUP and SIGQUIT are left to the host program.
  bool reduceSignals = false;
  // The soft limit on open files is raised to the hard one.
  bool raisesDescriptorLimit = true;
};

inline constinit Settings settings;

}  // namespace breve
