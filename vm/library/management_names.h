// The classes behind java.lang.management's beans.
#pragma once

#include "vm/library/core_names.h"

namespace breve::library::management {

inline constinit LibraryClass ownableSynchronizer{
    "java/util/concurrent/locks/AbstractOwnableSynchronizer"};
inline constinit LibraryField<Object*> synchronizerOwner{ownableSynchronizer,
                                                         "exclusiveOwnerThread"};

inline constinit LibraryClass threadInfo{"java/lang/management/ThreadInfo"};
inline constinit LibraryMethod newThreadInfo{
    threadInfo, "<init>",
    "(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ[Ljava/lang/StackTraceElement;"
    "[Ljava/lang/Object;[I[Ljava/lang/Object;)V"};
// Added to a thread's status for that constructor.
inline constexpr int32_t kSuspendedFlag = 0x100000;
inline constexpr int32_t kInNativeFlag = 0x400000;

inline constinit LibraryClass vmManagement{"sun/management/VMManagementImpl"};
inline constinit std::array<LibraryField<bool>, 8> supportedFeatures{{
    {vmManagement, "compTimeMonitoringSupport"},
    {vmManagement, "threadContentionMonitoringSupport"},
    {vmManagement, "currentThreadCpuTimeSupport"},
    {vmManagement, "otherThreadCpuTimeSupport"},
    {vmManagement, "objectMonitorUsageSupport"},
    {vmManagement, "synchronizerUsageSupport"},
    {vmManagement, "remoteDiagnosticCommandsSupport"},
    {vmManagement, "threadAllocatedMemorySupport"},
}};

inline constinit LibraryClass memoryUsage{"java/lang/management/MemoryUsage"};
inline constinit LibraryMethod newMemoryUsage{memoryUsage, "<init>", "(JJJJ)V"};

inline constinit LibraryClass memory{"sun/management/MemoryImpl"};
inline constinit LibraryMethod allPools{memory, "getMemoryPools",
                                        "()[Ljava/lang/management/MemoryPoolMXBean;"};
inline constinit LibraryMethod allManagers{memory, "getMemoryManagers",
                                           "()[Ljava/lang/management/MemoryManagerMXBean;"};

inline constinit LibraryClass poolBean{"java/lang/management/MemoryPoolMXBean"};
inline constinit LibraryClass pool{"sun/management/MemoryPoolImpl"};
inline constinit LibraryMethod newPool{pool, "<init>", "(Ljava/lang/String;ZJJ)V"};
inline constinit LibraryField<Object*> poolName{pool, "name"};
inline constinit LibraryField<Object*> poolUsageSensor{pool, "usageSensor"};
inline constinit LibraryField<Object*> poolCollectionSensor{pool, "gcSensor"};

inline constinit LibraryClass sensor{"sun/management/Sensor"};
inline constinit LibraryMethod isSensorOn{sensor, "isOn", "()Z"};
inline constinit LibraryMethod triggerSensor{sensor, "trigger",
                                             "(ILjava/lang/management/MemoryUsage;)V"};
inline constinit LibraryMethod clearSensor{sensor, "clear", "()V"};

inline constinit LibraryClass managerBean{"java/lang/management/MemoryManagerMXBean"};
inline constinit LibraryClass manager{"sun/management/MemoryManagerImpl"};
inline constinit LibraryMethod newManager{manager, "<init>", "(Ljava/lang/String;)V"};
inline constinit LibraryField<Object*> managerName{manager, "name"};
inline constinit LibraryClass plainCollector{"sun/management/GarbageCollectorImpl"};
inline constinit LibraryMethod newPlainCollector{plainCollector, "<init>", "(Ljava/lang/String;)V"};

// These are in the module jdk.management, which may be absent.
inline constinit LibraryClass collector{"com/sun/management/internal/GarbageCollectorExtImpl"};
inline constinit LibraryMethod newCollector{collector, "<init>", "(Ljava/lang/String;)V"};
inline constinit LibraryMethod infoBuilderOf{collector, "getGcInfoBuilder",
                                             "()Lcom/sun/management/internal/GcInfoBuilder;"};
inline constinit LibraryMethod announceCollection{
    collector, "createGCNotification",
    "(JLjava/lang/String;Ljava/lang/String;Ljava/lang/String;Lcom/sun/management/GcInfo;)V"};
inline constinit LibraryClass collectionInfo{"com/sun/management/GcInfo"};
inline constinit LibraryMethod newCollectionInfo{
    collectionInfo, "<init>",
    "(Lcom/sun/management/internal/GcInfoBuilder;JJJ[Ljava/lang/management/MemoryUsage;"
    "[Ljava/lang/management/MemoryUsage;[Ljava/lang/Object;)V"};
inline constinit LibraryClass flag{"com/sun/management/internal/Flag"};
inline constinit LibraryMethod newFlag{
    flag, "<init>",
    "(Ljava/lang/String;Ljava/lang/Object;ZZLcom/sun/management/VMOption$Origin;)V"};
inline constinit LibraryClass flagOrigin{"com/sun/management/VMOption$Origin"};
inline constinit LibraryField<Object*> defaultOrigin{flagOrigin, "DEFAULT"};
inline constinit LibraryField<Object*> commandLineOrigin{flagOrigin, "VM_CREATION"};
inline constinit LibraryField<Object*> managementOrigin{flagOrigin, "MANAGEMENT"};
inline constinit LibraryField<Object*> ergonomicOrigin{flagOrigin, "ERGONOMIC"};

inline constinit LibraryClass jmxAgent{"jdk/internal/agent/Agent"};
inline constinit LibraryMethod startJmxAgent{jmxAgent, "startAgent", "()V"};

}  // namespace breve::library::management
