// Made by list_hotspot_flags.sh. Each line is NAME TYPE JDKS KIND [DEFAULT], sorted by name.
R"(
AOTAdapterCaching bool 25 diagnostic
AOTCache ccstr 25 product
AOTCacheOutput ccstr 25 product
AOTCacheParallelRelocation bool 25 diagnostic
AOTClassLinking bool 25 product false
AOTCodeMaxSize uint 25 diagnostic
AOTCompileEagerly bool 25 experimental
AOTConfiguration ccstr 25 product
AOTInvokeDynamicLinking bool 25 diagnostic
AOTMode ccstr 25 product
AOTPrintTrainingInfo bool 25 diagnostic
AOTRecordTraining bool 25 diagnostic
AOTReplayTraining bool 25 diagnostic
AOTStubCaching bool 25 diagnostic
AOTVerifyTrainingData bool 25 diagnostic
AVX3Threshold int 17,21,25 diagnostic
AbortVMOnAOTCodeFailure bool 25 diagnostic
AbortVMOnCompilationFailure bool 17,21,25 diagnostic
AbortVMOnException ccstr 17,21,25 diagnostic
AbortVMOnExceptionMessage ccstr 17,21,25 diagnostic
AbortVMOnSafepointTimeout bool 17,21,25 diagnostic
AbortVMOnSafepointTimeoutDelay uint64_t 25 diagnostic
AbortVMOnVMOperationTimeout bool 17,21,25 diagnostic
AbortVMOnVMOperationTimeoutDelay intx 17,21,25 diagnostic
ActiveProcessorCount int 17,21,25 product -1
AdaptiveSizeDecrementScaleFactor uintx 17,21,25 product 4
AdaptiveSizeMajorGCDecayTimeScale uintx 17,21,25 product 10
AdaptiveSizePolicyCollectionCostMargin uintx 17,21 product 50
AdaptiveSizePolicyInitializingSteps uintx 17,21,25 product 20
AdaptiveSizePolicyOutputInterval uintx 17,21,25 product 0
AdaptiveSizePolicyWeight uintx 17,21 product 10
AdaptiveSizePolicyWeight uint 25 product 10
AdaptiveSizeThroughPutPolicy uintx 17,21 product 0
AdaptiveSizeThroughPutPolicy uint 25 product 0
AdaptiveTimeWeight uintx 17,21 product 25
AdaptiveTimeWeight uint 25 product 25
AdjustStackSizeForTLS bool 17,21,25 product false
AggressiveHeap bool 17,21,25 product false
AggressiveUnboxing bool 17,21,25 diagnostic
AliasLevel intx 17 product 3
AlignVector bool 17,21,25 product true
AllocateHeapAt ccstr 17,21,25 product
AllocateInstancePrefetchLines intx 17,21 product 1
AllocateInstancePrefetchLines int 25 product 1
AllocatePrefetchDistance intx 17,21 product -1
AllocatePrefetchDistance int 25 product -1
AllocatePrefetchInstr intx 17,21,25 product 0
AllocatePrefetchLines intx 17,21 product 3
AllocatePrefetchLines int 25 product 3
AllocatePrefetchStepSize intx 17,21 product 16
AllocatePrefetchStepSize int 25 product 16
AllocatePrefetchStyle intx 17,21 product 1
AllocatePrefetchStyle int 25 product 1
AllowArchivingWithJavaAgent bool 17,21,25 diagnostic
AllowParallelDefineClass bool 17,21,25 product false
AllowRedefinitionToAddDeleteMethods bool 17,21,25 product false
AllowUserSignalHandlers bool 17,21,25 product false
AllowVectorizeOnDemand bool 17,21,25 product true
AlwaysActAsServerClassMachine bool 17,21,25 product false
AlwaysAtomicAccesses bool 17,21,25 experimental
AlwaysCompileLoopMethods bool 17,21,25 product false
AlwaysLockClassLoader bool 17 product false
AlwaysMergeDMB bool 0 unlisted
AlwaysPreTouch bool 17,21,25 product false
AlwaysPreTouchStacks bool 21,25 diagnostic
AlwaysRecordEvolDependencies bool 25 experimental
AlwaysRestoreFPU bool 17,21,25 product false
AlwaysSafeConstructors bool 17,21,25 experimental
AlwaysTenure bool 17,21,25 product false
ArchiveClassesAtExit ccstr 17,21,25 product
ArchiveRelocationMode intx 17 diagnostic
ArchiveRelocationMode int 21,25 diagnostic
ArrayAllocatorMallocLimit size_t 17,21 experimental
ArrayCopyLoadStoreMaxElem intx 17,21,25 product 8
ArrayOperationPartialInlineSize intx 17,21,25 diagnostic
AssertOnSuspendWaitFailure bool 0 unlisted
AsyncDeflationInterval intx 17,21,25 diagnostic
AsyncLogBufferSize size_t 17,21,25 product 2097152
AutoBoxCacheMax intx 17,21,25 product 128
AutoCreateSharedArchive bool 21,25 product false
AutoVectorizationOverrideProfitability uint 25 diagnostic
AvgMonitorsPerThreadEstimate size_t 17,21,25 diagnostic
AvoidUnalignedAccesses bool 0 unlisted
BCEATraceLevel intx 17,21,25 product 0
BackgroundCompilation bool 17,21,25 product true
BaseFootPrintEstimate size_t 17,21 product 268435456
BiasedLockingBulkRebiasThreshold intx 17 product 20
BiasedLockingBulkRevokeThreshold intx 17 product 40
BiasedLockingDecayTime intx 17 product 25000
BiasedLockingStartupDelay intx 17 product 0
BlockLayoutByFrequency bool 17,21,25 product true
BlockLayoutMinDiamondPercentage intx 17,21,25 product 20
BlockLayoutRotateLoops bool 17,21,25 product true
BlockZeroingLowLimit intx 0 unlisted
BootstrapJVMCI bool 17,21,25 experimental
BytecodeVerificationLocal bool 17,21,25 diagnostic
BytecodeVerificationRemote bool 17,21,25 diagnostic
C1InlineStackLimit intx 17,21,25 product 10
C1MaxInlineLevel intx 17,21,25 product 9
C1MaxInlineSize intx 17,21,25 product 35
C1MaxRecursiveInlineLevel intx 17,21,25 product 1
C1MaxTrivialSize intx 17,21,25 product 6
C1OptimizeVirtualCallProfiling bool 17,21,25 product true
C1ProfileBranches bool 17,21,25 product true
C1ProfileCalls bool 17,21,25 product true
C1ProfileCheckcasts bool 17,21,25 product true
C1ProfileInlinedCalls bool 17,21,25 product true
C1ProfileVirtualCalls bool 17,21,25 product true
C1UpdateMethodData bool 17,21,25 product true
CICompilerCount intx 17,21,25 product 2
CICompilerCountPerCPU bool 17,21,25 product false
CIPrintCompileQueue bool 17,21,25 diagnostic
CIPrintCompilerName bool 21,25 diagnostic
CITime bool 17,21,25 product false
CaptureBailoutInformation bool 25 diagnostic
CheckIntrinsics bool 17,21,25 diagnostic
CheckJNICalls bool 17,21,25 product false
ClassUnloading bool 17,21,25 product true
ClassUnloadingWithConcurrentMark bool 17,21,25 product true
ClipInlining bool 17,21,25 product true
CodeCacheExpansionSize uintx 17,21,25 product 65536
CodeCacheMinBlockLength uintx 17,21,25 diagnostic
CodeCacheSegmentSize uintx 17,21,25 experimental
CodeEntryAlignment intx 21,25 experimental
CompactStrings bool 17,21,25 product true
CompilationMode ccstr 17,21,25 product default
CompileCommand ccstrlist 17,21,25 product
CompileCommandFile ccstr 17,21,25 product
CompileOnly ccstrlist 17,21,25 product
CompileThreshold intx 17,21,25 product 10000
CompileThresholdScaling double 17,21,25 product 1.000000
CompilerDirectivesFile ccstr 17,21,25 diagnostic
CompilerDirectivesIgnoreCompileCommands bool 17,21,25 diagnostic
CompilerDirectivesLimit int 17,21,25 diagnostic
CompilerDirectivesPrint bool 17,21,25 diagnostic
CompilerThreadPriority intx 17 product -1
CompilerThreadPriority int 21,25 product -1
CompilerThreadStackSize intx 17,21,25 product 1024
CompressedClassSpaceSize size_t 17,21,25 product 1073741824
ConcGCThreads uint 17,21,25 product 0
ConditionalMoveLimit intx 17,21,25 product 3
ContendedPaddingWidth intx 17,21 product 128
ContendedPaddingWidth int 25 product 128
ControlIntrinsic ccstrlist 17,21,25 diagnostic
CrashOnOutOfMemoryError bool 17,21,25 product false
CreateCoredumpOnCrash bool 17,21,25 product true
CreateMinidumpOnCrash bool 0 unlisted
CriticalJNINatives bool 17 product false
DTraceAllocProbes bool 17,21,25 product false
DTraceMethodProbes bool 17,21,25 product false
DTraceMonitorProbes bool 17,21,25 product false
DebugInlinedCalls bool 17,21,25 diagnostic
DebugNonSafepoints bool 17,21,25 diagnostic
DeferInitialCardMark bool 17,21,25 diagnostic
DelayCompilerStubsGeneration bool 21,25 diagnostic
DeoptimizeNMethodBarriersALot bool 17,21,25 diagnostic
DeoptimizeOnAllocationException bool 25 diagnostic
DiagnoseSyncOnValueBasedClasses intx 17 diagnostic
DiagnoseSyncOnValueBasedClasses int 21,25 diagnostic
DisableAttachMechanism bool 17,21,25 product false
DisableExplicitGC bool 17,21,25 product false
DisableIntrinsic ccstrlist 17,21,25 diagnostic
DisablePrimordialThreadGuardPages bool 17,21,25 experimental
DisplayVMOutput bool 17,21,25 diagnostic
DisplayVMOutputToStderr bool 17,21,25 product false
DisplayVMOutputToStdout bool 17,21,25 product false
DoEscapeAnalysis bool 17,21,25 product true
DoJVMTIVirtualThreadTransitions bool 21,25 experimental
DoReserveCopyInSuperWord bool 17,21 product true
DominatorSearchLimit intx 17,21,25 diagnostic
DontCompileHugeMethods bool 17,21,25 product true
DontYieldALot bool 17,21 product false
DumpLoadedClassList ccstr 17,21,25 product
DumpPerfMapAtExit bool 17,21,25 diagnostic
DumpPrivateMappingsInCore bool 17,21,25 diagnostic
DumpReplayDataOnError bool 17,21,25 product true
DumpSharedMappingsInCore bool 17,21,25 diagnostic
DumpSharedSpaces bool 17 product false
DuplicateBackedge bool 21,25 diagnostic
DynamicDumpSharedSpaces bool 17 product false
DynamicallyResizeSystemDictionaries bool 17 diagnostic
EagerJVMCI bool 17,21,25 experimental
EagerXrunInit bool 17,21,25 product false
EliminateAllocationArraySizeLimit intx 17,21,25 product 64
EliminateAllocationFieldsLimit intx 17,21,25 diagnostic
EliminateAllocations bool 17,21,25 product true
EliminateAutoBox bool 17,21,25 product true
EliminateLocks bool 17,21,25 product true
EliminateNestedLocks bool 17,21,25 product true
EnableContended bool 17,21,25 product true
EnableDynamicAgentLoading bool 17,21,25 product true
EnableJVMCI bool 17,21,25 experimental
EnableJVMCIProduct bool 17,21,25 experimental
EnableThreadSMRStatistics bool 17,21,25 diagnostic
EnableVectorAggressiveReboxing bool 17,21,25 experimental
EnableVectorReboxing bool 17,21,25 experimental
EnableVectorSupport bool 17,21,25 experimental
EnableWaitForParallelLoad bool 0 unlisted
EnableX86ECoreOpts bool 25 diagnostic
EpsilonElasticTLAB bool 17,21,25 experimental
EpsilonElasticTLABDecay bool 17,21,25 experimental
EpsilonMaxTLABSize size_t 17,21,25 experimental
EpsilonMinHeapExpand size_t 17,21,25 experimental
EpsilonPrintHeapSteps size_t 17,21,25 experimental
EpsilonTLABDecayTime size_t 17,21,25 experimental
EpsilonTLABElasticity double 17,21,25 experimental
EpsilonUpdateCountersStep size_t 17,21,25 experimental
ErgoHeapSizeLimit size_t 17,21,25 product 0
ErrorFile ccstr 17,21,25 product
ErrorFileToStderr bool 17,21,25 product false
ErrorFileToStdout bool 17,21,25 product false
ErrorLogPrintCodeLimit int 17,21,25 diagnostic
ErrorLogSecondaryErrorDetails bool 21,25 diagnostic
ErrorLogTimeout uint64_t 17,21,25 product 120
EscapeAnalysisTimeout double 17,21,25 product 20.000000
EstimateArgEscape bool 17,21,25 product true
ExecutingUnitTests bool 17,21,25 product false
ExitOnOutOfMemoryError bool 17,21,25 product false
ExpandSubTypeCheckAtParseTime bool 17,21 diagnostic
ExplicitGCInvokesConcurrent bool 17,21,25 product false
ExtendedDTraceProbes bool 17 product false
ExtensiveErrorReports bool 17,21,25 product false
ExtraSharedClassListFile ccstr 17,21,25 product
FilterSpuriousWakeups bool 17 product true
FlightRecorder bool 17,21,25 product false
FlightRecorderOptions ccstr 17,21,25 product
FoldStableValues bool 17,21,25 diagnostic
ForceTimeHighResolution bool 17,21,25 product false
ForceUnreachable bool 17,21,25 diagnostic
FreqInlineSize intx 17,21,25 product 325
FullGCHeapDumpLimit uint 25 manageable 0
G1AdaptiveIHOPNumInitialSamples size_t 17,21,25 experimental
G1ConcMarkStepDurationMillis double 17,21,25 product 10.000000
G1ConcRSHotCardLimit uintx 17 product 4
G1ConcRSLogCacheSize size_t 17 product 10
G1ConcRefinementGreenZone size_t 17 product 0
G1ConcRefinementRedZone size_t 17 product 0
G1ConcRefinementServiceIntervalMillis uintx 17 product 300
G1ConcRefinementThreads uint 17,21,25 product 0
G1ConcRefinementThresholdStep size_t 17 product 2
G1ConcRefinementYellowZone size_t 17 product 0
G1ConfidencePercent uintx 17,21 product 50
G1ConfidencePercent uint 25 product 50
G1EagerReclaimHumongousObjects bool 17 experimental
G1EagerReclaimHumongousObjectsWithStaleRefs bool 17 experimental
G1EagerReclaimRemSetThreshold uint 17,21,25 experimental
G1ExpandByPercentOfAvailable intx 17,21 experimental
G1ExpandByPercentOfAvailable uint 25 experimental
G1HeapRegionSize size_t 17,21,25 product 0
G1HeapWastePercent uintx 17,21 product 5
G1HeapWastePercent uint 25 product 5
G1LastPLABAverageOccupancy double 17,21,25 experimental
G1MaxNewSizePercent uintx 17,21 experimental
G1MaxNewSizePercent uint 25 experimental
G1MixedGCCountTarget uintx 17,21,25 product 8
G1MixedGCLiveThresholdPercent uintx 17,21 experimental
G1MixedGCLiveThresholdPercent uint 25 experimental
G1NewSizePercent uintx 17,21 experimental
G1NewSizePercent uint 25 experimental
G1NumCardsCostSampleThreshold uint 21,25 diagnostic
G1NumCodeRootsCostSampleThreshold uint 25 diagnostic
G1NumCollectionsKeepPinned uint 25 diagnostic
G1OldCSetGroupSize uint 25 experimental
G1OldCSetRegionThresholdPercent uintx 17,21 experimental
G1OldCSetRegionThresholdPercent uint 25 experimental
G1PeriodicGCInterval uintx 17,21,25 manageable 0
G1PeriodicGCInvokesConcurrent bool 17,21,25 product true
G1PeriodicGCSystemLoadThreshold double 17,21,25 manageable 0.000000
G1RSetRegionEntries intx 17 product 0
G1RSetSparseRegionEntries intx 17 product 0
G1RSetUpdatingPauseTimePercent intx 17,21 product 10
G1RSetUpdatingPauseTimePercent uint 25 product 10
G1RebuildRemSetChunkSize size_t 17,21,25 experimental
G1RefProcDrainInterval uint 17,21,25 product 1000
G1RemSetArrayOfCardsEntries uint 21,25 experimental
G1RemSetCoarsenHowlBitmapToHowlFullPercent uint 21,25 experimental
G1RemSetCoarsenHowlToFullPercent uint 21,25 experimental
G1RemSetFreeMemoryKeepExcessRatio double 21,25 experimental
G1RemSetFreeMemoryRescheduleDelayMillis uint 21,25 experimental
G1RemSetFreeMemoryStepDurationMillis double 21,25 experimental
G1RemSetHowlMaxNumBuckets uint 21,25 experimental
G1RemSetHowlNumBuckets uint 21,25 experimental
G1ReservePercent uintx 17,21 product 10
G1ReservePercent uint 25 product 10
G1RestoreRetainedRegionChunksPerWorker uint 21,25 diagnostic
G1RetainRegionLiveThresholdPercent uint 25 experimental
G1SATBBufferEnqueueingThresholdPercent uintx 17,21 product 60
G1SATBBufferEnqueueingThresholdPercent uint 25 product 60
G1SATBBufferSize size_t 17,21,25 product 1024
G1SummarizeRSetStatsPeriod intx 17,21 diagnostic
G1SummarizeRSetStatsPeriod uintx 25 diagnostic
G1UpdateBufferSize size_t 17,21,25 product 256
G1UseAdaptiveConcRefinement bool 17 product true
G1UseAdaptiveIHOP bool 17,21,25 product true
G1UseConcRefinement bool 21,25 diagnostic
G1UsePreventiveGC bool 17 diagnostic
G1UseReferencePrecleaning bool 17,21,25 experimental
G1VerifyHeapRegionCodeRoots bool 17,21,25 diagnostic
G1VerifyRSetsDuringFullGC bool 17 diagnostic
GCCardSizeInBytes uint 21,25 product 512
GCDrainStackTargetSize uintx 17,21 product 64
GCDrainStackTargetSize uint 25 product 64
GCHeapFreeLimit uintx 17,21 product 2
GCHeapFreeLimit uint 25 product 2
GCLockerEdenExpansionPercent uintx 17,21 product 5
GCLockerRetryAllocationCount uintx 17,21 diagnostic
GCParallelVerificationEnabled bool 17 diagnostic
GCPauseIntervalMillis uintx 17,21,25 product 0
GCTimeLimit uintx 17,21 product 98
GCTimeLimit uint 25 product 98
GCTimeRatio uintx 17,21 product 99
GCTimeRatio uint 25 product 99
GuaranteedAsyncDeflationInterval intx 17,21,25 diagnostic
GuaranteedSafepointInterval intx 17,21,25 diagnostic
HandshakeALot bool 17,21,25 diagnostic
HandshakeTimeout uint 17,21,25 diagnostic
HeapBaseMinAddress size_t 17,21,25 product 2147483648
HeapDumpAfterFullGC bool 17,21,25 manageable false
HeapDumpBeforeFullGC bool 17,21,25 manageable false
HeapDumpGzipLevel intx 17,21 manageable 0
HeapDumpGzipLevel int 25 manageable 0
HeapDumpOnOutOfMemoryError bool 17,21,25 manageable false
HeapDumpPath ccstr 17,21,25 manageable
HeapFirstMaximumCompactionCount uintx 17,21 product 3
HeapMaximumCompactionInterval uintx 17,21,25 product 20
HeapSearchSteps uintx 17,21,25 product 3
HeapSizePerGCThread size_t 17,21,25 product 43620760
HotMethodDetectionLimit intx 17 diagnostic
IdealizeClearArrayNode bool 17,21,25 diagnostic
IgnoreEmptyClassPaths bool 17,21,25 product false
IgnoreUnrecognizedVMOptions bool 17,21,25 product false
ImplicitNullChecks bool 17,21,25 diagnostic
IncreaseFirstTierCompileThresholdAt uintx 17,21,25 product 50
IncrementalInline bool 17,21,25 product true
IncrementalInlineForceCleanup bool 17,21,25 diagnostic
IncrementalInlineMH bool 17,21,25 diagnostic
IncrementalInlineVirtual bool 17,21,25 diagnostic
InitArrayShortSize intx 17,21,25 diagnostic
InitialCodeCacheSize uintx 17,21,25 product 2555904
InitialHeapSize size_t 17,21,25 product 0
InitialRAMFraction uintx 17,21 product 64
InitialRAMPercentage double 17,21,25 product 1.562500
InitialSurvivorRatio uintx 17,21,25 product 8
InitialTenuringThreshold uintx 17,21 product 7
InitialTenuringThreshold uint 25 product 7
InitiatingHeapOccupancyPercent uintx 17,21 product 45
InitiatingHeapOccupancyPercent uint 25 product 45
InjectGCWorkerCreationFailure bool 17,21,25 diagnostic
Inline bool 17,21,25 product true
InlineArrayCopy bool 17,21,25 diagnostic
InlineCacheBufferSize size_t 17,21 experimental
InlineClassNatives bool 17,21,25 diagnostic
InlineDataFile ccstr 17,21,25 product
InlineFrequencyCount intx 17 diagnostic
InlineFrequencyRatio double 21,25 diagnostic
InlineMathNatives bool 17,21,25 diagnostic
InlineNIOCheckIndex bool 17 diagnostic
InlineNatives bool 17,21,25 diagnostic
InlineObjectCopy bool 17,21,25 diagnostic
InlineObjectHash bool 17,21,25 diagnostic
InlineReflectionGetCallerClass bool 17,21,25 diagnostic
InlineSecondarySupersTest bool 21,25 diagnostic
InlineSmallCode intx 17,21,25 product 1000
InlineSynchronizedMethods bool 17,21,25 product true
InlineThreadNatives bool 17,21,25 diagnostic
InlineUnsafeOps bool 17,21,25 diagnostic
IntelJccErratumMitigation bool 17,21,25 diagnostic
InteriorEntryAlignment intx 17,21,25 product 16
InterpreterProfilePercentage intx 17,21,25 product 33
JVMCICompilerIdleDelay uint 21,25 experimental
JVMCICounterSize intx 17,21,25 experimental
JVMCICountersExcludeCompiler bool 17,21,25 experimental
JVMCIEventLogLevel intx 17,21,25 experimental
JVMCIHostThreads intx 17,21,25 experimental
JVMCILibDumpJNIConfig ccstr 17,21,25 experimental
JVMCILibPath ccstr 17,21,25 experimental
JVMCINMethodSizeLimit intx 17,21,25 experimental
JVMCINativeLibraryErrorFile ccstr 21,25 experimental
JVMCINativeLibraryThreadFraction double 21,25 experimental
JVMCIPrintProperties bool 17,21,25 experimental
JVMCIThreads intx 17,21,25 experimental
JVMCIThreadsPerNativeLibraryRuntime uint 21,25 experimental
JVMCITraceLevel intx 17,21,25 experimental
JavaMonitorsInStackTrace bool 17,21,25 product true
JavaPriority10_To_OSPriority intx 17 product -1
JavaPriority10_To_OSPriority int 21,25 product -1
JavaPriority1_To_OSPriority intx 17 product -1
JavaPriority1_To_OSPriority int 21,25 product -1
JavaPriority2_To_OSPriority intx 17 product -1
JavaPriority2_To_OSPriority int 21,25 product -1
JavaPriority3_To_OSPriority intx 17 product -1
JavaPriority3_To_OSPriority int 21,25 product -1
JavaPriority4_To_OSPriority intx 17 product -1
JavaPriority4_To_OSPriority int 21,25 product -1
JavaPriority5_To_OSPriority intx 17 product -1
JavaPriority5_To_OSPriority int 21,25 product -1
JavaPriority6_To_OSPriority intx 17 product -1
JavaPriority6_To_OSPriority int 21,25 product -1
JavaPriority7_To_OSPriority intx 17 product -1
JavaPriority7_To_OSPriority int 21,25 product -1
JavaPriority8_To_OSPriority intx 17 product -1
JavaPriority8_To_OSPriority int 21,25 product -1
JavaPriority9_To_OSPriority intx 17 product -1
JavaPriority9_To_OSPriority int 21,25 product -1
LargePageHeapSizeThreshold size_t 17,21,25 product 134217728
LargePageSizeInBytes size_t 17,21,25 product 0
LibJVMCICompilerThreadHidden bool 25 experimental
LightweightFastLockingSpins int 25 diagnostic
LiveNodeCountInliningCutoff intx 17,21,25 product 40000
LoadExecStackDllInVMThread bool 17,21,25 product true
LockingMode int 21 experimental
LockingMode int 25 product 2
LogClassLoadingCauseFor ccstr 25 product
LogCompilation bool 17,21,25 diagnostic
LogEvents bool 17,21,25 diagnostic
LogEventsBufferEntries uintx 17,21 diagnostic
LogEventsBufferEntries int 25 diagnostic
LogFile ccstr 17,21,25 diagnostic
LogTouchedMethods bool 17 diagnostic
LogVMOutput bool 17,21,25 diagnostic
LoopMaxUnroll intx 17,21,25 product 16
LoopMultiversioning bool 25 diagnostic
LoopOptsCount intx 17,21,25 product 43
LoopPercentProfileLimit intx 17,21,25 product 10
LoopStripMiningIter uintx 17,21,25 product 0
LoopStripMiningIterShortLoop uintx 17,21,25 product 0
LoopUnrollLimit intx 17,21,25 product 60
LoopUnrollMin intx 17,21,25 product 4
LoopUnswitching bool 17,21,25 product true
MallocLimit ccstr 21,25 diagnostic
MallocMaxTestWords uintx 17 diagnostic
ManagementServer bool 17,21,25 product false
MarkStackSize size_t 17,21,25 product 4194304
MarkStackSizeMax size_t 17,21,25 product 536870912
MarkSweepAlwaysCompactCount uint 17,21,25 product 4
MarkSweepDeadRatio uintx 17,21 product 5
MarkSweepDeadRatio uint 25 product 5
MaxBCEAEstimateLevel intx 17,21,25 product 5
MaxBCEAEstimateSize intx 17,21,25 product 150
MaxDirectMemorySize uint64_t 17,21,25 product 0
MaxFDLimit bool 17,21,25 product true
MaxGCMinorPauseMillis uintx 17,21 product 18446744073709551615
MaxGCPauseMillis uintx 17,21,25 product 18446744073709551614
MaxHeapFreeRatio uintx 17,21,25 manageable 70
MaxHeapSize size_t 17,21,25 product 130862280
MaxInlineLevel intx 17,21,25 product 15
MaxInlineSize intx 17,21,25 product 35
MaxJNILocalCapacity intx 17,21,25 product 65536
MaxJavaStackTraceDepth intx 17,21 product 1024
MaxJavaStackTraceDepth int 25 product 1024
MaxJumpTableSize intx 17,21,25 product 65000
MaxJumpTableSparseness intx 17,21,25 product 5
MaxLabelRootDepth intx 17,21,25 product 1100
MaxLoopPad intx 17,21,25 product 15
MaxMetaspaceExpansion size_t 17,21,25 product 5452592
MaxMetaspaceFreeRatio uintx 17,21 product 70
MaxMetaspaceFreeRatio uint 25 product 70
MaxMetaspaceSize size_t 17,21,25 product 18446744073709551615
MaxNewSize size_t 17,21,25 product 18446744073709551615
MaxNodeLimit intx 17,21,25 product 80000
MaxRAM uint64_t 17,21,25 product 137438953472
MaxRAMFraction uintx 17,21 product 4
MaxRAMPercentage double 17,21,25 product 25.000000
MaxRecursiveInlineLevel intx 17,21,25 product 1
MaxTenuringThreshold uintx 17,21 product 15
MaxTenuringThreshold uint 25 product 15
MaxTrivialSize intx 17,21,25 product 6
MaxVectorSize intx 17,21,25 product 64
MergeStores bool 25 diagnostic
MetaspaceGuardAllocations bool 17 diagnostic
MetaspaceHandleDeallocations bool 17 diagnostic
MetaspaceReclaimPolicy ccstr 17 product balanced
MetaspaceSize size_t 17,21,25 product 22020096
MethodFlushing bool 17,21,25 product true
MinHeapDeltaBytes size_t 17,21,25 product 170392
MinHeapFreeRatio uintx 17,21,25 manageable 40
MinHeapSize size_t 17,21,25 product 0
MinInlineFrequencyRatio double 21,25 diagnostic
MinInliningThreshold intx 17 product 250
MinJumpTableSize intx 17,21,25 product 10
MinMetaspaceExpansion size_t 17,21,25 product 340784
MinMetaspaceFreeRatio uintx 17,21 product 40
MinMetaspaceFreeRatio uint 25 product 40
MinPassesBeforeFlush intx 17,21,25 diagnostic
MinRAMFraction uintx 17,21 product 2
MinRAMPercentage double 17,21,25 product 50.000000
MinSurvivorRatio uintx 17,21,25 product 3
MinTLABSize size_t 17,21,25 product 2048
MonitorDeflationMax intx 17,21,25 diagnostic
MonitorUnlinkBatch intx 17,21,25 diagnostic
MonitorUsedDeflationThreshold intx 17,21 diagnostic
MonitorUsedDeflationThreshold int 25 diagnostic
MultiArrayExpandLimit intx 17,21,25 product 6
NUMAChunkResizeWeight uintx 17,21,25 product 20
NUMAInterleaveGranularity size_t 17,21,25 product 2097152
NUMAPageScanRate uintx 17,21 product 256
NUMASpaceResizeRate size_t 17,21,25 product 1073741824
NUMAStats bool 17,21,25 product false
NativeMemoryTracking ccstr 17,21,25 product off
NearCpool bool 0 unlisted
NeverActAsServerClassMachine bool 17,21,25 product false
NeverTenure bool 17,21,25 product false
NewRatio uintx 17,21,25 product 2
NewSize size_t 17,21,25 product 1363144
NewSizeThreadIncrease size_t 17,21,25 product 5320
NmethodSweepActivity intx 17 product 10
NmethodSweepActivity intx 21,25 product 4
NoAsyncDeflationProgressMax uintx 17,21,25 diagnostic
NodeLimitFudgeFactor intx 17,21,25 product 2000
NonNMethodCodeHeapSize uintx 17,21,25 product 5242880
NonProfiledCodeHeapSize uintx 17,21,25 product 22020096
NumberOfLoopInstrToAlign intx 17,21,25 product 4
ObjectAlignmentInBytes intx 17 product 8
ObjectAlignmentInBytes int 21,25 product 8
ObjectCountCutOffPercent double 17,21,25 experimental
OldPLABSize size_t 17,21,25 product 1024
OldSize size_t 17,21 product 5452592
OmitStackTraceInFastThrow bool 17,21,25 product true
OnError ccstrlist 17,21,25 product
OnOutOfMemoryError ccstrlist 17,21,25 product
OnSpinWaitInst ccstr 0 unlisted
OnSpinWaitInstCount intx 0 unlisted
OnStackReplacePercentage intx 17,21,25 product 140
OptimizeExpensiveOps bool 17,21,25 diagnostic
OptimizeFill bool 17,21,25 product true
OptimizePtrCompare bool 17,21,25 product true
OptimizeStringConcat bool 17,21,25 product true
OptimizeUnstableIf bool 21,25 diagnostic
OptoBundling bool 17,21,25 product false
OptoLoopAlignment intx 17,21,25 product 16
OptoRegScheduling bool 17,21,25 product true
OptoScheduling bool 17,21,25 product false
PLABWeight uintx 17,21 product 75
PLABWeight uint 25 product 75
PSChunkLargeArrays bool 17,21,25 product true
ParGCArrayScanChunk int 17,21,25 product 50
ParallelGCBufferWastePct uintx 17,21 product 10
ParallelGCBufferWastePct uint 25 product 10
ParallelGCThreads uint 17,21,25 product 0
ParallelOldDeadWoodLimiterMean size_t 17,21 product 50
ParallelOldDeadWoodLimiterStdDev size_t 17,21 product 80
ParallelRefProcBalancingEnabled bool 17,21,25 product true
ParallelRefProcEnabled bool 17,21,25 product false
PartialPeelAtUnsignedTests bool 17,21,25 product true
PartialPeelLoop bool 17,21,25 product true
PartialPeelNewPhiDelta intx 17,21,25 product 0
PauseAtExit bool 17,21,25 diagnostic
PauseAtStartup bool 17,21,25 diagnostic
PauseAtStartupFile ccstr 17,21,25 diagnostic
PausePadding uintx 17,21 product 1
PausePadding uint 25 product 1
PerBytecodeRecompilationCutoff intx 17,21,25 product 200
PerBytecodeTrapLimit intx 17,21,25 product 4
PerMethodRecompilationCutoff intx 17,21,25 product 400
PerMethodSpecTrapLimit intx 17,21,25 experimental
PerMethodTrapLimit intx 17,21,25 product 100
PerfAllowAtExitRegistration bool 17,21,25 product false
PerfBypassFileSystemCheck bool 17,21,25 product false
PerfDataMemorySize intx 17 product 32768
PerfDataMemorySize int 21,25 product 32768
PerfDataSamplingInterval intx 17,21 product 50
PerfDataSaveFile ccstr 17,21,25 product
PerfDataSaveToFile bool 17,21,25 product false
PerfDisableSharedMem bool 17,21,25 product false
PerfMaxStringConstLength intx 17 product 1024
PerfMaxStringConstLength int 21,25 product 1024
PostLoopMultiversioning bool 17,21 experimental
PreTouchParallelChunkSize size_t 17,21,25 product 4194304
PreferContainerQuotaForCPUCount bool 17 product true
PreferInterpreterNativeStubs bool 17,21,25 product false
PrefetchCopyIntervalInBytes intx 17,21,25 product -1
PrefetchFieldsAhead intx 17 product -1
PrefetchScanIntervalInBytes intx 17,21,25 product -1
PreserveAllAnnotations bool 17,21 product false
PreserveFramePointer bool 17,21,25 product false
PretenureSizeThreshold size_t 17,21,25 product 0
PrintAdapterHandlers bool 17,21,25 diagnostic
PrintAssembly bool 17,21,25 diagnostic
PrintAssemblyOptions ccstr 17,21,25 diagnostic
PrintBiasedLockingStatistics bool 17 diagnostic
PrintBootstrap bool 17,21,25 experimental
PrintClassHistogram bool 17,21,25 manageable false
PrintCodeCache bool 17,21,25 product false
PrintCodeCacheOnCompilation bool 17,21,25 product false
PrintCodeHeapAnalytics bool 17,21,25 diagnostic
PrintCommandLineFlags bool 17,21,25 product false
PrintCompilation bool 17,21,25 product false
PrintCompilation2 bool 17,21,25 diagnostic
PrintCompilerMemoryStatisticsAtExit bool 25 diagnostic
PrintConcurrentLocks bool 17,21,25 manageable false
PrintExtendedThreadInfo bool 17,21,25 product false
PrintFlagsFinal bool 17,21,25 product false
PrintFlagsInitial bool 17,21,25 product false
PrintFlagsRanges bool 17,21,25 product false
PrintGC bool 17,21,25 product false
PrintGCDetails bool 17,21,25 product false
PrintHeapAtSIGBREAK bool 17,21,25 product true
PrintInlining bool 17,21,25 diagnostic
PrintInterpreter bool 17,21,25 diagnostic
PrintIntrinsics bool 17,21,25 diagnostic
PrintMemoryMapAtExit bool 25 diagnostic
PrintMetaspaceStatisticsAtExit bool 17,21,25 diagnostic
PrintMethodData bool 17,21,25 diagnostic
PrintMethodFlushingStatistics bool 17,21 diagnostic
PrintMethodHandleStubs bool 17,21,25 diagnostic
PrintNMTStatistics bool 17,21,25 diagnostic
PrintNMethods bool 17,21,25 diagnostic
PrintNativeNMethods bool 17,21,25 diagnostic
PrintOptoAssembly bool 17,21,25 diagnostic
PrintPreciseBiasedLockingStatistics bool 17 diagnostic
PrintPreciseRTMLockingStatistics bool 17,21 diagnostic
PrintSharedArchiveAndExit bool 17,21,25 product false
PrintSharedDictionary bool 17 product false
PrintSignatureHandlers bool 17,21,25 diagnostic
PrintStringTableStatistics bool 17,21,25 product false
PrintStubCode bool 17,21,25 diagnostic
PrintTieredEvents bool 17,21,25 product false
PrintTouchedMethodsAtExit bool 17 diagnostic
PrintVMInfoAtExit bool 25 diagnostic
PrintVMOptions bool 17,21,25 product false
PrintWarnings bool 17,21,25 product true
ProcessDistributionStride uintx 17,21 product 4
ProfileDynamicTypes bool 17,21,25 diagnostic
ProfileExceptionHandlers bool 25 product true
ProfileInterpreter bool 17,21,25 product true
ProfileMaturityPercentage intx 17,21,25 product 20
ProfiledCodeHeapSize uintx 17,21,25 product 23068672
PromotedPadding uintx 17,21 product 3
PromotedPadding uint 25 product 3
QueuedAllocationWarningCount uintx 17,21,25 product 0
RTMAbortRatio int 17,21 experimental
RTMAbortThreshold int 17,21 experimental
RTMLockingCalculationDelay intx 17,21 experimental
RTMLockingThreshold int 17,21 experimental
RTMRetryCount int 17,21 product 5
RTMSpinLoopCount int 17,21 experimental
RTMTotalCountIncrRate int 17,21 experimental
RangeCheckElimination bool 17,21,25 product true
ReassociateInvariants bool 17,21,25 product true
RecordDynamicDumpInfo bool 17,21,25 product false
ReduceAllocationMerges bool 25 diagnostic
ReduceBulkZeroing bool 17,21,25 product true
ReduceFieldZeroing bool 17,21,25 product true
ReduceInitialCardMarks bool 17,21,25 product true
ReduceNumberOfCompilerThreads bool 17,21,25 diagnostic
ReduceSignalUsage bool 17,21,25 product false
RefDiscoveryPolicy intx 17 product 0
ReferencesPerThread size_t 17,21,25 experimental
RegisterFinalizersAtInit bool 17,21 product true
RelaxAccessControlCheck bool 17,21,25 product false
RepeatCompilation intx 17,21,25 diagnostic
ReplayCompiles bool 21,25 diagnostic
ReplayDataFile ccstr 17,21,25 product
ReplayIgnoreInitErrors bool 21,25 diagnostic
ReplayReduce bool 21,25 experimental
ReplaySuppressInitializers intx 21,25 diagnostic
RequireSharedSpaces bool 17 product false
ReservedCodeCacheSize uintx 17,21,25 product 50331648
ResizePLAB bool 17,21,25 product true
ResizeTLAB bool 17,21,25 product true
RestoreMXCSROnJNICalls bool 17,21,25 product false
RestrictContended bool 17,21,25 product true
RestrictReservedStack bool 17,21,25 product true
RewriteBytecodes bool 17,21,25 product true
RewriteFrequentPairs bool 17,21,25 product true
SafepointALot bool 17,21,25 diagnostic
SafepointTimeout bool 17,21,25 product false
SafepointTimeoutDelay intx 17,21 product 10000
SafepointTimeoutDelay double 25 product 10000.000000
ScavengeBeforeFullGC bool 17,21 product true
ScavengeRootsInCode intx 17,21,25 diagnostic
SegmentedCodeCache bool 17,21,25 product false
SelfDestructTimer intx 17 product 0
SelfDestructTimer double 21,25 product 0.000000
SerializeVMOutput bool 17,21,25 diagnostic
ServiceThreadCleanupInterval intx 25 diagnostic
SharedArchiveConfigFile ccstr 17,21,25 product
SharedArchiveFile ccstr 17,21,25 product
SharedBaseAddress size_t 17,21,25 product 34359738368
SharedClassListFile ccstr 17,21,25 product
SharedSymbolTableBucketSize uintx 17 product 4
SharedSymbolTableBucketSize uint 21,25 product 4
ShenandoahAdaptiveDecayFactor double 17,21,25 experimental
ShenandoahAdaptiveInitialConfidence double 17,21,25 experimental
ShenandoahAdaptiveInitialSpikeThreshold double 17,21,25 experimental
ShenandoahAdaptiveSampleFrequencyHz uintx 17,21,25 experimental
ShenandoahAdaptiveSampleSizeSeconds uintx 17,21,25 experimental
ShenandoahAgingCyclePeriod uintx 25 experimental
ShenandoahAllocFailureALot bool 17,21,25 diagnostic
ShenandoahAllocSpikeFactor uintx 17,21,25 experimental
ShenandoahAllocationThreshold uintx 17,21,25 experimental
ShenandoahAllowOldMarkingPreemption bool 25 diagnostic
ShenandoahAlwaysClearSoftRefs bool 17,21,25 experimental
ShenandoahCASBarrier bool 17,21,25 diagnostic
ShenandoahCardBarrier bool 25 diagnostic
ShenandoahCloneBarrier bool 17,21,25 diagnostic
ShenandoahCoalesceChance uintx 25 diagnostic
ShenandoahControlIntervalAdjustPeriod uintx 17,21,25 experimental
ShenandoahControlIntervalMax uintx 17,21,25 experimental
ShenandoahControlIntervalMin uintx 17,21,25 experimental
ShenandoahCriticalFreeThreshold uintx 17,21,25 experimental
ShenandoahDegeneratedGC bool 17,21,25 diagnostic
ShenandoahDoNotIgnoreGrowthAfterYoungCycles uintx 25 experimental
ShenandoahElasticTLAB bool 17 diagnostic
ShenandoahEvacReserve uintx 17,21,25 experimental
ShenandoahEvacReserveOverflow bool 17,21,25 experimental
ShenandoahEvacWaste double 17,21,25 experimental
ShenandoahExpediteMixedThreshold uintx 25 experimental
ShenandoahExpeditePromotionsThreshold uintx 25 experimental
ShenandoahFullGCThreshold uintx 17,21,25 experimental
ShenandoahGCHeuristics ccstr 17,21,25 product adaptive
ShenandoahGCMode ccstr 17,21,25 product satb
ShenandoahGarbageThreshold uintx 17,21,25 experimental
ShenandoahGenerationalAdaptiveTenuring bool 25 experimental
ShenandoahGenerationalCensusAtEvac bool 25 experimental
ShenandoahGenerationalCensusIgnoreOlderCohorts bool 25 experimental
ShenandoahGenerationalHumongousReserve uintx 25 experimental
ShenandoahGenerationalMaxTenuringAge uintx 25 experimental
ShenandoahGenerationalMinTenuringAge uintx 25 experimental
ShenandoahGenerationalTenuringCohortPopulationThreshold size_t 25 experimental
ShenandoahGenerationalTenuringMortalityRateThreshold double 25 experimental
ShenandoahGuaranteedGCInterval uintx 17,21,25 experimental
ShenandoahGuaranteedOldGCInterval uintx 25 experimental
ShenandoahGuaranteedYoungGCInterval uintx 25 experimental
ShenandoahHumongousMoves bool 17,21,25 diagnostic
ShenandoahHumongousThreshold intx 17,21 experimental
ShenandoahIUBarrier bool 17,21 diagnostic
ShenandoahIgnoreGarbageThreshold uintx 25 experimental
ShenandoahIgnoreOldGrowthBelowPercentage uintx 25 experimental
ShenandoahImmediateThreshold uintx 17,21,25 experimental
ShenandoahImplicitGCInvokesConcurrent bool 17,21,25 experimental
ShenandoahInitFreeThreshold uintx 17,21,25 experimental
ShenandoahLearningSteps uintx 17,21,25 experimental
ShenandoahLoadRefBarrier bool 17,21,25 diagnostic
ShenandoahLoopOptsAfterExpansion bool 17 diagnostic
ShenandoahMarkLoopStride uintx 17,21,25 experimental
ShenandoahMarkScanPrefetch intx 17,21,25 experimental
ShenandoahMaxRegionSize size_t 17,21,25 experimental
ShenandoahMaxSATBBufferFlushes uintx 17,21,25 experimental
ShenandoahMaxYoungPercentage uintx 25 experimental
ShenandoahMinFreeThreshold uintx 17,21,25 experimental
ShenandoahMinOldGenGrowthPercent double 25 experimental
ShenandoahMinRegionSize size_t 17,21,25 experimental
ShenandoahMinYoungPercentage uintx 25 experimental
ShenandoahMinimumOldTimeMs uintx 25 experimental
ShenandoahNMethodBarrier bool 17 diagnostic
ShenandoahNoProgressThreshold uintx 25 experimental
ShenandoahOOMDuringEvacALot bool 17,21,25 diagnostic
ShenandoahOldCompactionReserve uintx 25 experimental
ShenandoahOldEvacRatioPercent uintx 25 experimental
ShenandoahOldEvacWaste double 25 experimental
ShenandoahOldGarbageThreshold uintx 25 experimental
ShenandoahPacing bool 17,21,25 experimental
ShenandoahPacingCycleSlack uintx 17,21,25 experimental
ShenandoahPacingIdleSlack uintx 17,21,25 experimental
ShenandoahPacingMaxDelay uintx 17,21,25 experimental
ShenandoahPacingSurcharge double 17,21,25 experimental
ShenandoahParallelRegionStride uintx 17,21,25 experimental
ShenandoahPromoEvacWaste double 25 experimental
ShenandoahRegionSampling bool 17,21,25 experimental
ShenandoahRegionSamplingRate int 17,21,25 experimental
ShenandoahRegionSize size_t 17,21,25 experimental
ShenandoahSATBBarrier bool 17,21,25 diagnostic
ShenandoahSATBBufferSize size_t 17,21,25 experimental
ShenandoahSelfFixing bool 17 diagnostic
ShenandoahStackWatermarkBarrier bool 17,21,25 diagnostic
ShenandoahSuspendibleWorkers bool 17 experimental
ShenandoahTargetNumRegions size_t 17,21,25 experimental
ShenandoahUncommit bool 17,21,25 experimental
ShenandoahUncommitDelay uintx 17,21,25 experimental
ShenandoahUnloadClassesFrequency uintx 17 experimental
ShenandoahVerify bool 17,21,25 diagnostic
ShenandoahVerifyLevel intx 17,21,25 diagnostic
ShowCarrierFrames bool 21,25 diagnostic
ShowCodeDetailsInExceptionMessages bool 17,21,25 manageable true
ShowHiddenFrames bool 17,21,25 diagnostic
ShowMessageBoxOnError bool 17,21,25 product false
ShowRegistersOnAssert bool 17,21,25 diagnostic
ShrinkHeapInSteps bool 17,21,25 product true
SkipTier2IfPossible bool 25 diagnostic
SoftMaxHeapSize size_t 17,21,25 manageable 0
SoftRefLRUPolicyMSPerMB intx 17,21,25 product 1000
SoftwarePrefetchHintDistance intx 0 unlisted
SpecTrapLimitExtraEntries intx 17,21 experimental
SpecTrapLimitExtraEntries int 25 experimental
SpecialArraysEquals bool 17,21,25 diagnostic
SpecialEncodeISOArray bool 17,21,25 diagnostic
SpecialStringCompareTo bool 17,21,25 diagnostic
SpecialStringEquals bool 17,21,25 diagnostic
SpecialStringIndexOf bool 17,21,25 diagnostic
SplitIfBlocks bool 17,21,25 product true
StackRedPages intx 17,21,25 product 1
StackReservedPages intx 17,21,25 product 1
StackShadowPages intx 17,21,25 product 20
StackTraceInThrowable bool 17,21,25 product true
StackYellowPages intx 17,21,25 product 2
StartAggressiveSweepingAt uintx 17,21,25 product 10
StartAttachListener bool 17,21,25 product false
StartFlightRecording ccstr 17,21,25 product
StressCCP bool 17,21,25 diagnostic
StressCodeAging bool 17 diagnostic
StressGCM bool 17,21,25 diagnostic
StressIGVN bool 17,21,25 diagnostic
StressIncrementalInlining bool 21,25 diagnostic
StressLCM bool 17,21,25 diagnostic
StressLdcRewrite bool 17,21,25 diagnostic
StressMacroExpansion bool 25 diagnostic
StressSecondarySupers bool 21,25 diagnostic
StressSeed uint 17,21,25 diagnostic
StressUnstableIfTraps bool 25 diagnostic
StringDeduplicationAgeThreshold uint 17,21,25 product 3
StringDeduplicationCleanupDeadMinimum size_t 17,21,25 experimental
StringDeduplicationCleanupDeadPercent int 17,21,25 experimental
StringDeduplicationGrowTableLoad double 17,21,25 experimental
StringDeduplicationHashSeed uint64_t 17,21,25 diagnostic
StringDeduplicationInitialTableSize size_t 17,21,25 experimental
StringDeduplicationResizeALot bool 17,21,25 diagnostic
StringDeduplicationShrinkTableLoad double 17,21,25 experimental
StringDeduplicationTargetTableLoad double 17,21,25 experimental
StringTableSize uintx 17,21,25 product 65536
SuperWordAutomaticAlignment uint 25 diagnostic
SuperWordLoopUnrollAnalysis bool 17,21,25 product true
SuperWordReductions bool 17,21,25 product true
SuperWordStoreToLoadForwardingFailureDetection uint 25 diagnostic
SuppressFatalErrorMessage bool 17,21,25 product false
SurvivorPadding uintx 17,21 product 3
SurvivorPadding uint 25 product 3
SurvivorRatio uintx 17,21,25 product 8
SuspendRetryCount intx 0 unlisted
SuspendRetryDelay intx 0 unlisted
SweeperThreshold double 17 product 0.500000
SweeperThreshold double 21,25 product 15.000000
SymbolTableSize uintx 17,21,25 experimental
THPStackMitigation bool 17,21,25 diagnostic
TLABAllocationWeight uintx 17,21,25 product 35
TLABRefillWasteFraction uintx 17,21,25 product 64
TLABSize size_t 17,21,25 product 0
TLABStats bool 17,21 product true
TLABWasteIncrement uintx 17,21,25 product 4
TLABWasteTargetPercent uintx 17,21,25 product 1
TargetPLABWastePct uintx 17,21 product 10
TargetPLABWastePct uint 25 product 10
TargetSurvivorRatio uintx 17,21 product 50
TargetSurvivorRatio uint 25 product 50
TenuredGenerationSizeIncrement uintx 17,21 product 20
TenuredGenerationSizeIncrement uint 25 product 20
TenuredGenerationSizeSupplement uintx 17,21 product 80
TenuredGenerationSizeSupplement uint 25 product 80
TenuredGenerationSizeSupplementDecay uintx 17,21,25 product 2
ThreadPriorityPolicy intx 17 product 0
ThreadPriorityPolicy int 21,25 product 0
ThreadPriorityVerbose bool 17,21,25 product false
ThreadStackSize intx 17,21,25 product 1024
ThresholdTolerance uintx 17,21 product 10
ThresholdTolerance uint 25 product 10
Tier0BackedgeNotifyFreqLog intx 17,21,25 product 10
Tier0Delay intx 17,21,25 diagnostic
Tier0InvokeNotifyFreqLog intx 17,21,25 product 7
Tier0ProfileDelayFactor double 25 diagnostic
Tier0ProfilingStartPercentage intx 17,21,25 product 200
Tier23InlineeNotifyFreqLog intx 17,21,25 product 20
Tier2BackEdgeThreshold intx 17,21,25 product 0
Tier2BackedgeNotifyFreqLog intx 17,21,25 product 14
Tier2CompileThreshold intx 17,21,25 product 0
Tier2InvokeNotifyFreqLog intx 17,21,25 product 11
Tier2ProfileDelayFactor double 25 diagnostic
Tier3BackEdgeThreshold intx 17,21,25 product 60000
Tier3BackedgeNotifyFreqLog intx 17,21,25 product 13
Tier3CompileThreshold intx 17,21,25 product 2000
Tier3DelayOff intx 17,21,25 product 2
Tier3DelayOn intx 17,21,25 product 5
Tier3InvocationThreshold intx 17,21,25 product 200
Tier3InvokeNotifyFreqLog intx 17,21,25 product 10
Tier3LoadFeedback intx 17,21,25 product 5
Tier3MinInvocationThreshold intx 17,21,25 product 100
Tier4BackEdgeThreshold intx 17,21,25 product 40000
Tier4CompileThreshold intx 17,21,25 product 15000
Tier4InvocationThreshold intx 17,21,25 product 5000
Tier4LoadFeedback intx 17,21,25 product 3
Tier4MinInvocationThreshold intx 17,21,25 product 600
TieredCompilation bool 17,21,25 product true
TieredCompileTaskTimeout intx 17,21,25 product 50
TieredOldPercentage intx 17,21,25 diagnostic
TieredRateUpdateMaxTime intx 17,21,25 product 25
TieredRateUpdateMinTime intx 17,21,25 product 1
TieredStopAtLevel intx 17,21,25 product 4
TimeLinearScan bool 17,21 product false
TimerSlack intx 17,21,25 experimental
TraceCompilerThreads bool 17,21,25 diagnostic
TraceDeoptimization bool 21,25 diagnostic
TraceJVMTI ccstr 17,21,25 product
TraceSpilling bool 17,21,25 diagnostic
TraceSuspendWaitFailures bool 0 unlisted
TraceTraps bool 0 unlisted
TraceTypeProfile bool 17,21,25 diagnostic
TrackedInitializationLimit intx 17,21,25 product 50
TrapBasedNullChecks bool 17,21,25 product false
TrapBasedRangeChecks bool 17,21,25 product false
TrimNativeHeapInterval uint 17,21,25 product 0
TrustFinalNonStaticFields bool 17,21,25 experimental
TypeProfileArgsLimit intx 17,21 product 2
TypeProfileArgsLimit int 25 product 2
TypeProfileLevel uintx 17 product 111
TypeProfileLevel uint 21,25 product 111
TypeProfileMajorReceiverPercent intx 17,21,25 product 90
TypeProfileParmsLimit intx 17,21 product 2
TypeProfileParmsLimit int 25 product 2
TypeProfileSubTypeCheckCommonThreshold intx 25 product 50
TypeProfileWidth intx 17,21,25 product 2
UnguardOnExecutionViolation intx 17 product 0
UnguardOnExecutionViolation int 21,25 product 0
UnlockDiagnosticVMOptions bool 17,21,25 diagnostic
UnlockExperimentalVMOptions bool 17,21,25 experimental
UseAES bool 17,21,25 product false
UseAESCTRIntrinsics bool 17,21,25 diagnostic
UseAESIntrinsics bool 17,21,25 diagnostic
UseAPX bool 25 experimental
UseAVX intx 17 product 3
UseAVX int 21,25 product 3
UseAdaptiveGenerationSizePolicyAtMajorCollection bool 17,21,25 product true
UseAdaptiveGenerationSizePolicyAtMinorCollection bool 17,21,25 product true
UseAdaptiveNUMAChunkSizing bool 17,21,25 product true
UseAdaptiveSizeDecayMajorGCCost bool 17,21,25 product true
UseAdaptiveSizePolicy bool 17,21,25 product true
UseAdaptiveSizePolicyFootprintGoal bool 17,21,25 product true
UseAdaptiveSizePolicyWithSystemGC bool 17,21,25 product false
UseAddressNop bool 17,21,25 product false
UseAdler32Intrinsics bool 17,21,25 diagnostic
UseBASE64Intrinsics bool 17,21,25 product false
UseBMI1Instructions bool 17,21,25 product false
UseBMI2Instructions bool 17,21,25 product false
UseBiasedLocking bool 17 product false
UseBimorphicInlining bool 17,21,25 product true
UseBlockZeroing bool 0 unlisted
UseBootstrapCallInfo int 17,21,25 diagnostic
UseBranchProtection ccstr 0 unlisted
UseCLMUL bool 17,21,25 product false
UseCMoveUnconditionally bool 17,21,25 product false
UseCRC32 bool 0 unlisted
UseCRC32CIntrinsics bool 17,21,25 diagnostic
UseCRC32Intrinsics bool 17,21,25 diagnostic
UseChaCha20Intrinsics bool 21,25 diagnostic
UseCharacterCompareIntrinsics bool 17,21,25 diagnostic
UseCodeAging bool 17 product true
UseCodeCacheFlushing bool 17,21,25 product true
UseCompactObjectHeaders bool 25 product false
UseCompiler bool 17,21,25 product true
UseCompressedClassPointers bool 17 product false
UseCompressedClassPointers bool 21,25 product true
UseCompressedOops bool 17,21,25 product false
UseCondCardMark bool 17,21,25 product false
UseContainerCpuShares bool 17 product false
UseContainerSupport bool 17,21,25 product true
UseCopySignIntrinsic bool 17,21,25 diagnostic
UseCountLeadingZerosInstruction bool 17,21,25 product false
UseCountTrailingZerosInstruction bool 17,21,25 product false
UseCountedLoopSafepoints bool 17,21,25 product false
UseCounterDecay bool 17,21 product true
UseCpuAllocPath bool 17,21,25 diagnostic
UseCriticalCompilerThreadPriority bool 17,21,25 experimental
UseCriticalJavaThreadPriority bool 17,21,25 experimental
UseCryptoPmullForCRC32 bool 0 unlisted
UseDilithiumIntrinsics bool 17,25 diagnostic
UseDivMod bool 17,21,25 product true
UseDynamicNumberOfCompilerThreads bool 17,21,25 product true
UseDynamicNumberOfGCThreads bool 17,21,25 product true
UseEmptySlotsInSupers bool 17,21 product true
UseEpsilonGC bool 17,21,25 experimental
UseFMA bool 17,21,25 product false
UseFPUForSpilling bool 17,21,25 product false
UseFastJNIAccessors bool 17,21,25 product true
UseFastStosb bool 17,21,25 product false
UseFastUnorderedTimeStamps bool 17,21,25 experimental
UseG1GC bool 17,21,25 product false
UseGCOverheadLimit bool 17,21,25 product true
UseGHASHIntrinsics bool 17,21,25 diagnostic
UseGraalJIT bool 21,25 experimental
UseHeavyMonitors bool 17 product false
UseHugeTLBFS bool 17,21 product false
UseIncDec bool 17,21,25 diagnostic
UseInlineCaches bool 17,21,25 product true
UseInlineDepthForSpeculativeTypes bool 17,21,25 diagnostic
UseIntPolyIntrinsics bool 25 diagnostic
UseInterpreter bool 17,21,25 product true
UseJVMCICompiler bool 17,21,25 experimental
UseJVMCINativeLibrary bool 17,21,25 experimental
UseJumpTables bool 17,21,25 product true
UseKNLSetting bool 17,21,25 diagnostic
UseKyberIntrinsics bool 17,25 diagnostic
UseLSE bool 0 unlisted
UseLargePages bool 17,21,25 product false
UseLargePagesIndividualAllocation bool 17,21,25 product false
UseLibmIntrinsic bool 17,21,25 diagnostic
UseLinuxPosixThreadCPUClocks bool 17,21 product true
UseLoopCounter bool 17,21,25 product true
UseLoopInvariantCodeMotion bool 17,21,25 product true
UseLoopPredicate bool 17,21,25 product true
UseMD5Intrinsics bool 17,21,25 diagnostic
UseMadvPopulateWrite bool 21,25 diagnostic
UseMathExactIntrinsics bool 17,21,25 diagnostic
UseMaximumCompactionOnSystemGC bool 17,21,25 product true
UseMontgomeryMultiplyIntrinsic bool 17,21,25 diagnostic
UseMontgomerySquareIntrinsic bool 17,21,25 diagnostic
UseMulAddIntrinsic bool 17,21,25 diagnostic
UseMultiplyToLenIntrinsic bool 17,21,25 diagnostic
UseNUMA bool 17,21,25 product false
UseNUMAInterleaving bool 17,21,25 product false
UseNeon bool 0 unlisted
UseNewCode bool 17,21,25 diagnostic
UseNewCode2 bool 17,21,25 diagnostic
UseNewCode3 bool 17,21,25 diagnostic
UseNewLongLShift bool 17,21,25 product false
UseNotificationThread bool 17,21 product true
UseObjectMonitorTable bool 25 diagnostic
UseOnStackReplacement bool 17,21,25 product true
UseOnlyInlinedBimorphic bool 17,21,25 product true
UseOprofile bool 17,21,25 product false
UseOptoBiasInlining bool 17 product true
UsePSAdaptiveSurvivorSizePolicy bool 17,21,25 product true
UseParallelGC bool 17,21,25 product false
UsePerfData bool 17,21,25 product true
UsePoly1305Intrinsics bool 21,25 diagnostic
UsePopCountInstruction bool 17,21,25 product false
UseProfiledLoopPredicate bool 17,21,25 product true
UseRTMDeopt bool 17,21 product false
UseRTMForStackLocks bool 17,21 experimental
UseRTMLocking bool 17,21 product false
UseRTMXendForLockBusy bool 17,21 experimental
UseSHA bool 17,21,25 product false
UseSHA1Intrinsics bool 17,21,25 diagnostic
UseSHA256Intrinsics bool 17,21,25 diagnostic
UseSHA3Intrinsics bool 17,21,25 diagnostic
UseSHA512Intrinsics bool 17,21,25 diagnostic
UseSHM bool 17,21 product false
UseSIMDForArrayEquals bool 0 unlisted
UseSIMDForMemoryOps bool 0 unlisted
UseSSE intx 17 product 99
UseSSE int 21,25 product 4
UseSSE42Intrinsics bool 17,21,25 product false
UseSVE intx 0 unlisted
UseSecondarySupersCache bool 21,25 diagnostic
UseSecondarySupersTable bool 21,25 diagnostic
UseSerialGC bool 17,21,25 product false
UseSharedSpaces bool 17 product true
UseShenandoahGC bool 17,21,25 product false
UseSignalChaining bool 17,21,25 product true
UseSignumIntrinsic bool 17,21,25 diagnostic
UseSimpleArrayEquals bool 0 unlisted
UseSquareToLenIntrinsic bool 17,21,25 diagnostic
UseStoreImmI16 bool 17,21,25 product true
UseStoreStoreForCtor bool 25 diagnostic
UseStringDeduplication bool 17,21,25 product false
UseSubwordForMaxVector bool 17,21,25 product true
UseSuperWord bool 17,21,25 product true
UseSwitchProfiling bool 17,21,25 diagnostic
UseSystemMemoryBarrier bool 21,25 product false
UseTLAB bool 17,21,25 product true
UseThreadPriorities bool 17,21,25 product true
UseThreadsLockThrottleLock bool 21,25 diagnostic
UseTransparentHugePages bool 17,21,25 product false
UseTypeProfile bool 17,21,25 product true
UseTypeSpeculation bool 17,21,25 product true
UseUnalignedAccesses bool 17,21,25 diagnostic
UseUnalignedLoadStores bool 17,21,25 product false
UseVectorCmov bool 17,21,25 product false
UseVectorMacroLogic bool 17,21,25 diagnostic
UseVectorStubs bool 17,21,25 experimental
UseVectorizedHashCodeIntrinsic bool 21,25 diagnostic
UseVectorizedMismatchIntrinsic bool 17,21,25 diagnostic
UseVtableBasedCHA bool 17,21 diagnostic
UseXMMForArrayCopy bool 17,21,25 product false
UseXMMForObjInit bool 17,21,25 product false
UseXmmI2D bool 17,21,25 product false
UseXmmI2F bool 17,21,25 product false
UseXmmLoadAndClearUpper bool 17,21,25 product true
UseXmmRegToRegMoveAll bool 17,21,25 product false
UseZGC bool 17,21,25 product false
UserThreadWaitAttemptsAtExit intx 25 product 30
VMContinuations bool 21,25 experimental
VMThreadPriority intx 17 product -1
VMThreadPriority int 21,25 product -1
VMThreadStackSize intx 17,21,25 product 1024
ValueMapInitialSize intx 17,21,25 product 11
ValueMapMaxLoopSize intx 17,21,25 product 8
ValueSearchLimit intx 17,21,25 product 1000
VerifyAdapterCalls bool 17,21,25 diagnostic
VerifyAfterGC bool 17,21,25 diagnostic
VerifyArchivedFields int 17,21,25 diagnostic
VerifyBeforeExit bool 17,21,25 diagnostic
VerifyBeforeGC bool 17,21,25 diagnostic
VerifyBeforeIteration bool 17,21,25 diagnostic
VerifyConstraintCasts uint 25 diagnostic
VerifyDuringGC bool 17,21,25 diagnostic
VerifyDuringStartup bool 17,21,25 diagnostic
VerifyGCLevel intx 17,21 diagnostic
VerifyGCStartAt uintx 17,21,25 diagnostic
VerifyGCType ccstrlist 17,21,25 diagnostic
VerifyMethodHandles bool 17,21,25 diagnostic
VerifyObjectStartArray bool 17,21 diagnostic
VerifyReceiverTypes bool 17,21,25 diagnostic
VerifyRememberedSets bool 17,21 diagnostic
VerifySecondarySupers bool 21,25 diagnostic
VerifySharedSpaces bool 17,21,25 product false
VerifyStringTableAtExit bool 17,21,25 diagnostic
VerifySubSet ccstrlist 17,21,25 diagnostic
WhiteBoxAPI bool 17,21,25 diagnostic
WorkStealingHardSpins uintx 17,21,25 experimental
WorkStealingSleepMillis uintx 17,21,25 experimental
WorkStealingSpinToYieldRatio uintx 17,21,25 experimental
WorkStealingYieldsBeforeSleep uintx 17,21,25 experimental
X86ICacheSync int 25 diagnostic
YoungGenerationSizeIncrement uintx 17,21 product 20
YoungGenerationSizeIncrement uint 25 product 20
YoungGenerationSizeSupplement uintx 17,21 product 80
YoungGenerationSizeSupplement uint 25 product 80
YoungGenerationSizeSupplementDecay uintx 17,21,25 product 8
YoungPLABSize size_t 17,21,25 product 4096
ZAllocationSpikeTolerance double 17,21,25 product 2.000000
ZAsyncUnmappingLimit double 21 diagnostic
ZBufferStoreBarriers bool 21,25 diagnostic
ZCollectionInterval double 17,21,25 product 0.000000
ZCollectionIntervalMajor double 21,25 product -1.000000
ZCollectionIntervalMinor double 21,25 product -1.000000
ZCollectionIntervalOnly bool 21,25 product false
ZFragmentationLimit double 17 product 25.000000
ZFragmentationLimit double 21 product 0.000000
ZFragmentationLimit double 25 product 5.000000
ZGenerational bool 21 product false
ZIndexDistributorStrategy uintx 21,25 diagnostic
ZMarkStackSpaceLimit size_t 17,21 product 8589934592
ZOldGCThreads uint 21,25 diagnostic
ZProactive bool 17,21,25 product true
ZStatisticsInterval uint 17,21,25 diagnostic
ZStressFastMediumPageAllocation bool 25 diagnostic
ZStressRelocateInPlace bool 17,21,25 diagnostic
ZTenuringThreshold int 21,25 diagnostic
ZUncommit bool 17,21,25 product true
ZUncommitDelay uintx 17,21,25 product 300
ZUseMediumPageSizeRange bool 25 diagnostic
ZVerifyForwarding bool 17,21,25 diagnostic
ZVerifyMarking bool 17,21,25 diagnostic
ZVerifyObjects bool 17,21,25 diagnostic
ZVerifyRemembered bool 21,25 diagnostic
ZVerifyRoots bool 17,21,25 diagnostic
ZVerifyViews bool 17,21 diagnostic
ZYoungCompactionLimit double 21,25 product 25.000000
ZYoungGCThreads uint 21,25 diagnostic
ZeroTLAB bool 17,21,25 product false
hashCode intx 17,21,25 experimental
)"
