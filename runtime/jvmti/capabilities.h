// What an agent may ask for, as a set.
#pragma once

#include <jvmti.h>

#include <cstdint>
#include <initializer_list>

namespace breve::runtime::jvmti {

// In the order of the bits of jvmtiCapabilities.
enum class Can : uint8_t {
  kTagObjects,
  kSeeFieldWrites,
  kSeeFieldReads,
  kGetBytecodes,
  kGetSynthetic,
  kGetOwnedMonitors,
  kGetContendedMonitor,
  kGetMonitorUsage,
  kPopFrame,
  kRedefine,
  kSignalThread,
  kGetSourceFile,
  kGetLineNumbers,
  kGetDebugExtension,
  kAccessLocals,
  kKeepMethodOrder,
  kStep,
  kSeeExceptions,
  kSeeFramePops,
  kSetBreakpoints,
  kSuspend,
  kRedefineAny,
  kGetOwnCpuTime,
  kGetCpuTime,
  kSeeMethodEntries,
  kSeeMethodExits,
  kHookAllClasses,
  kSeeCompiledCode,
  kSeeMonitors,
  kSeeVmAllocations,
  kSeeNativeBinding,
  kSeeCollections,
  kSeeFreedObjects,
  kReturnEarly,
  kGetMonitorDepths,
  kGetConstantPool,
  kPrefixNatives,
  kRetransform,
  kRetransformAny,
  kSeeHeapExhaustion,
  kSeeThreadExhaustion,
  kStartEarly,
  kHookEarlyClasses,
  kSampleAllocations,
  kUseVirtualThreads,
  kDoAnything,  // which every agent can
};

struct Capabilities {
  uint64_t bits = 0;

  static constexpr Capabilities of(std::initializer_list<Can> all) {
    Capabilities set;
    for (const Can one : all) set.bits |= uint64_t{1} << static_cast<int>(one);
    return set;
  }

  constexpr bool has(Can one) const { return one == Can::kDoAnything || hasAny(of({one})); }
  constexpr bool hasAny(Capabilities other) const { return (bits & other.bits) != 0; }
};

}  // namespace breve::runtime::jvmti
