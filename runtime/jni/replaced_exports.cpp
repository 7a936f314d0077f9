// The JVM_* functions that the JDK's libraries link to but never reach, because a builtin replaces
// each native method that would call one. One that is not listed costs a library a second
// attempt to load: see shared_libraries.h.
// libverify's are left out: Breve has its own verifier, and never loads that library.
#include <jni.h>

#include "runtime/jni/missing_exports.h"

// clang-format off
#define BREVE_REPLACED_EXPORTS(X) \
  X(AOTEndRecording) X(ActiveProcessorCount) X(AddModuleExports) X(AddModuleExportsToAll) \
  X(AddModuleExportsToAllUnnamed) X(AddReadsModule) X(AreNestMates) X(ArrayCopy) \
  X(AssertionStatusDirectives) X(BeforeHalt) X(CallStackWalk) X(ConstantPoolGetClassAt) \
  X(ConstantPoolGetClassAtIfLoaded) X(ConstantPoolGetClassRefIndexAt) X(ConstantPoolGetDoubleAt) \
  X(ConstantPoolGetFieldAt) X(ConstantPoolGetFieldAtIfLoaded) X(ConstantPoolGetFloatAt) \
  X(ConstantPoolGetIntAt) X(ConstantPoolGetLongAt) X(ConstantPoolGetMemberRefInfoAt) \
  X(ConstantPoolGetMethodAt) X(ConstantPoolGetMethodAtIfLoaded) \
  X(ConstantPoolGetNameAndTypeRefIndexAt) X(ConstantPoolGetNameAndTypeRefInfoAt) \
  X(ConstantPoolGetSize) X(ConstantPoolGetStringAt) X(ConstantPoolGetTagAt) \
  X(ConstantPoolGetUTF8At) X(CreateThreadSnapshot) X(CurrentCarrierThread) X(CurrentThread) \
  X(CurrentTimeMillis) X(DefineArchivedModules) X(DefineClassWithSource) X(DefineModule) \
  X(DesiredAssertionStatus) X(DumpClassListToFile) X(DumpDynamicArchive) X(DumpThreads) \
  X(EnsureMaterializedForStackWalk_func) X(ExpandStackFrameInfo) X(FillInStackTrace) \
  X(FindClassFromCaller) X(FindLoadedClass) X(FindPrimitiveClass) X(FindScopedValueBindings) \
  X(FindSignal) X(FreeMemory) X(GC) X(GetAllThreads) X(GetAndClearReferencePendingList) \
  X(GetArrayElement) X(GetArrayLength) X(GetCDSConfigStatus) X(GetCallerClass) \
  X(GetClassAccessFlags) X(GetClassAnnotations) X(GetClassConstantPool) X(GetClassContext) \
  X(GetClassDeclaredConstructors) X(GetClassDeclaredFields) X(GetClassDeclaredMethods) \
  X(GetClassFileVersion) X(GetClassInterfaces) X(GetClassModifiers) X(GetClassSignature) \
  X(GetClassSigners) X(GetClassTypeAnnotations) X(GetDeclaredClasses) X(GetDeclaringClass) \
  X(GetEnclosingMethodInfo) X(GetExtendedNPEMessage) X(GetFieldTypeAnnotations) \
  X(GetInheritedAccessControlContext) X(GetMethodParameters) X(GetMethodTypeAnnotations) \
  X(GetNanoTimeAdjustment) X(GetNestHost) X(GetNestMembers) X(GetNextThreadIdOffset) \
  X(GetPermittedSubclasses) X(GetPrimitiveArrayElement) X(GetProperties) X(GetProtectionDomain) \
  X(GetRandomSeedForDumping) X(GetRecordComponents) X(GetSimpleBinaryName) \
  X(GetStackAccessControlContext) X(GetStackTrace) X(GetSystemPackage) X(GetSystemPackages) \
  X(GetTemporaryDirectory) X(GetVmArguments) X(Halt) X(HasReferencePendingList) X(HoldsLock) \
  X(IHashCode) X(InitAgentProperties) X(InitClassName) X(InitStackTraceElement) \
  X(InitStackTraceElementArray) X(InitializeFromArchive) X(InternString) X(Interrupt) \
  X(InvokeMethod) X(IsArrayClass) X(IsCDSDumpingEnabled) X(IsContainerized) \
  X(IsContinuationsSupported) X(IsDumpingClassList) X(IsFinalizationEnabled) \
  X(IsForeignLinkerSupported) X(IsHiddenClass) X(IsInterface) X(IsPreviewEnabled) \
  X(IsPrimitiveClass) X(IsRecord) X(IsSharingEnabled) X(IsUseContainerSupport) \
  X(LatestUserDefinedLoader) X(LogLambdaFormInvoker) X(LookupDefineClass) \
  X(LookupLambdaProxyClassFromArchive) X(MaxMemory) X(MoreStackWalk) \
  X(NeedsClassInitBarrierForCDS) X(NewArray) X(NewInstanceFromConstructor) X(NewMultiArray) \
  X(PhantomReferenceRefersTo) X(RaiseSignal) X(ReferenceClear) \
  X(ReferenceGet) X(ReferenceRefersTo) X(RegisterContinuationMethods) \
  X(RegisterLambdaProxyClassForArchiving) X(RegisterSignal) X(ReportFinalizationComplete) \
  X(ResumeThread) X(ScopedValueCache) X(SetArrayElement) X(SetBootLoaderUnnamedModule) \
  X(SetClassSigners) X(SetCurrentThread) X(SetNativeThreadName) X(SetPrimitiveArrayElement) \
  X(SetScopedValueCache) X(SetStackWalkContinuation) X(SetThreadPriority) X(Sleep) X(SleepNanos) \
  X(StartThread) X(StopThread) X(SuspendThread) X(TakeVirtualThreadListToUnblock) X(TotalMemory) \
  X(VirtualThreadDisableSuspend) X(VirtualThreadEnd) X(VirtualThreadHideFrames) \
  X(VirtualThreadMount) X(VirtualThreadPinnedEvent) X(VirtualThreadStart) X(VirtualThreadUnmount) \
  X(WaitForReferencePendingList) X(Yield)
// clang-format on

#define BREVE_DEFINE_EXPORT(Name) \
  extern "C" JNIEXPORT void JVM_##Name() { breve::runtime::refuseMissingExport("JVM_" #Name); }

BREVE_REPLACED_EXPORTS(BREVE_DEFINE_EXPORT)
