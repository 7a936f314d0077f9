// The order in which the VM's locks are taken, which rules out deadlocks among them.
//
// A thread may take a lock only if it comes later in this list than every lock that the thread
// holds. The locks before kStoppedWorld may be held across a safepoint. The others may not, because
// a thread that waits for one of them keeps running, and so would keep the world from stopping.
// Without assertions (NDEBUG), the checks compile to nothing.
#pragma once

#include <cstdint>

namespace breve {

// clang-format off
#define BREVE_LOCK_RANKS(RANK)                                                          \
  RANK(kReportWriting,     "the writing of the report when the VM ends")                \
  RANK(kAgentControl,      "what agents have asked for, while the VM follows suit")     \
  RANK(kFlightOutput,      "Flight Recorder's present chunk, while it is written")      \
  RANK(kRedefinition,      "the installing of new versions of classes")                 \
  RANK(kAssumptions,       "what optimized code assumes, while code is installed")      \
  RANK(kStoppedWorld,      "the stopped world")                                         \
  RANK(kAgentThreads,      "what agents keep for each thread")                          \
  RANK(kAgentWatches,      "the breakpoints and watched fields of agents")              \
  RANK(kObjectTags,        "one agent's tags")                                          \
  RANK(kOptimizerQueue,    "the methods that wait for the optimizer's thread")          \
  RANK(kStudies,           "the studies of hot code that are under way")                \
  RANK(kTemplateCompiler,  "the template compiler, which runs on one thread at a time") \
  RANK(kOptimizedCode,     "the table of installed optimized code")                     \
  RANK(kFrameEdits,        "what debuggers have written to compiled frames")            \
  RANK(kAddedConstants,    "the constants that reflection shows for later versions")    \
  RANK(kContextProfiles,   "the list of profiles of calling contexts")                  \
  RANK(kCodeObservers,     "the observers of new code")                                 \
  RANK(kLinking,           "the building of dispatch tables and constant pools")        \
  RANK(kResolution,        "the outcome of resolving a constant")                       \
  RANK(kCallSites,         "the targets and inline caches of call sites")               \
  RANK(kFailedGuesses,     "each method's list of the optimizer's failed guesses")      \
  RANK(kSuspensionPoints,  "the lists of suspension points, of methods and of code")    \
  RANK(kHandlePrimitives,  "the table of invokeBasic and linkTo methods")               \
  RANK(kKeptObjects,       "the objects that each class keeps alive")                   \
  RANK(kLoaderModules,     "each Java class loader's list of modules")                  \
  RANK(kInternedStrings,   "the table of interned strings")                             \
  RANK(kMonitorQueues,     "one bucket of the threads that wait for monitors")          \
  RANK(kThreadsToUnblock,  "the virtual threads that may retry a monitor")              \
  RANK(kInitialization,    "the end of a class's initialization")                       \
  RANK(kBootSearchPath,    "one search path of the boot loader")                        \
  RANK(kBootImage,         "the classes offered for the boot image")                    \
  RANK(kSavedCode,         "the optimized code that is kept between runs")              \
  RANK(kAgentNatives,      "the libraries and native-method prefixes of agents")        \
  RANK(kWritableFlags,     "the flags that tools have changed")                         \
  RANK(kUpcallThunks,      "the free thunks for upcalls from native code")              \
  RANK(kLentBuffers,       "the buffers that -Xcheck:jni has lent to native code")      \
  RANK(kLogTopics,         "the choice of log topics")                                  \
  RANK(kThreadEventListeners,"the listeners for the events of threads")                 \
  RANK(kEvents,            "the listeners for events, also while they are called")      \
  RANK(kAgentQueue,        "the events that wait for the agents' thread")               \
  RANK(kMethodIds,         "the classes whose methods agents may name")                 \
  RANK(kRecordTable,       "one table of records that is kept between runs")            \
  RANK(kRecorder,          "what has been recorded for a report")                       \
  RANK(kFlightJournal,     "what Flight Recorder has gathered and not yet written")     \
  RANK(kEventClasses,      "what Flight Recorder keeps for each class of events")       \
  RANK(kLogFile,           "one log file")                                              \
  RANK(kPerfCounters,      "the counters that other processes read")                    \
  RANK(kMemoryHistory,     "the peaks and collections that management beans show")      \
  RANK(kClassRegistry,     "all loaders' classes, modules and constraints")             \
  RANK(kMetaspaceLimit,    "the accounts that count towards MaxMetaspaceSize")          \
  RANK(kPendingReferences, "the references that the collector has cleared")             \
  RANK(kHeap,              "the heap's spaces and budgets")                             \
  RANK(kGlobalRoots,       "one table of global roots")                                 \
  RANK(kCrew,              "the task of the collector's helpers")                       \
  RANK(kWorkPool,          "the work that the collector's workers share")               \
  RANK(kPromotion,         "the memory and the lists that those workers add to")        \
  RANK(kCodeSpace,         "the free space of the code cache")                          \
  RANK(kArena,             "one arena")                                                 \
  RANK(kMetadataSpace,     "the memory from which arenas take their chunks")            \
  RANK(kAddressSpace,      "the reserving of address ranges")                           \
  RANK(kPageSupply,        "the requests to touch pages ahead of their use")            \
  RANK(kThreadList,        "the list of threads")
// clang-format on

enum class LockRank : uint8_t {
#define BREVE_ENUMERATOR(name, guarded) name,
  BREVE_LOCK_RANKS(BREVE_ENUMERATOR)
#undef BREVE_ENUMERATOR
};

constexpr bool mayBeHeldAtSafepoint(LockRank rank) { return rank < LockRank::kStoppedWorld; }

// These checks concern the calling thread's locks, and end the process if it breaks a rule.
#ifdef NDEBUG
inline void noteLocking(LockRank) {}
inline void noteUnlocking(LockRank) {}
inline void assertHeld(LockRank) {}
#else
void noteLocking(LockRank rank);
void noteUnlocking(LockRank rank);
void assertHeld(LockRank rank);
bool isHeld(LockRank rank);
void assertLocksAllowSafepoint();
#endif

// Asserts that the calling thread has stopped the world.
inline void assertWorldStopped() { assertHeld(LockRank::kStoppedWorld); }

// While one exists, its thread counts as holding a lock of that rank.
template <LockRank kRank>
class HeldRank {
 public:
  HeldRank() { noteLocking(kRank); }
  HeldRank(const HeldRank&) = delete;
  HeldRank& operator=(const HeldRank&) = delete;
  ~HeldRank() { noteUnlocking(kRank); }
};

}  // namespace breve
