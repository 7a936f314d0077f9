// The JVM_* functions that the JDK's libraries link to but never reach, because a builtin replaces
// each native method that would call one. A library fails to load if any is missing.
// libverify's are left out: Breve has its own verifier, and never loads that library.
#include <jni.h>

#include "vm/base/fatal.h"

// clang-format off
#define BREVE_REPLACED_EXPORTS(X) \
  X(ActiveProcessorCount) X(AddModuleExports) X(AddModuleExportsToAll) \
  X(AddModuleExportsToAllUnnamed) X(AddReadsModule) X(AreNestMates) X(ArrayCopy) \
  X(AssertionStatusDirectives) X(BeforeHalt) X(CallStackWalk) X(ConstantPoolGetClassAt) \
  X(ConstantPoolGetClassAtIfLoaded) X(ConstantPoolGetClassRefIndexAt) X(ConstantPoolGetDoubleAt) \
  X(ConstantPoolGetFieldAt) X(ConstantPoolGetFieldAtIfLoaded) X(ConstantPoolGetFloatAt) \
  X(ConstantPoolGetIntAt) X(ConstantPoolGetLongAt) X(ConstantPoolGetMemberRefInfoAt) \
  X(ConstantPoolGetMethodAt) X(ConstantPoolGetMethodAtIfLoaded) \
  X(ConstantPoolGetNameAndTypeRefIndexAt) X(ConstantPoolGetNameAndTypeRefInfoAt) \
  X(ConstantPoolGetSize) X(ConstantPoolGetStringAt) X(ConstantPoolGetTagAt) \
  X(ConstantPoolGetUTF8At) X(CurrentThread) X(CurrentTimeMillis) X(DefineArchivedModules) \
  X(DefineClassWithSource) X(DefineModule) X(DesiredAssertionStatus) X(DumpClassListToFile) \
  X(DumpDynamicArchive) X(DumpThreads) X(FillInStackTrace) X(FindClassFromCaller) \
  X(FindLoadedClass) X(FindPrimitiveClass) X(FindSignal) X(FreeMemory) X(GC) X(GetAllThreads) \
  X(GetAndClearReferencePendingList) X(GetArrayElement) X(GetArrayLength) X(GetCallerClass) \
  X(GetClassAccessFlags) X(GetClassAnnotations) X(GetClassConstantPool) X(GetClassContext) \
  X(GetClassDeclaredConstructors) X(GetClassDeclaredFields) X(GetClassDeclaredMethods) \
  X(GetClassInterfaces) X(GetClassModifiers) X(GetClassSignature) X(GetClassSigners) \
  X(GetClassTypeAnnotations) X(GetDeclaredClasses) X(GetDeclaringClass) \
  X(GetEnclosingMethodInfo) X(GetExtendedNPEMessage) X(GetFieldTypeAnnotations) \
  X(GetInheritedAccessControlContext) X(GetMethodParameters) X(GetMethodTypeAnnotations) \
  X(GetNanoTimeAdjustment) X(GetNestHost) X(GetNestMembers) X(GetPermittedSubclasses) \
  X(GetPrimitiveArrayElement) X(GetProperties) X(GetProtectionDomain) X(GetRandomSeedForDumping) \
  X(GetRecordComponents) X(GetSimpleBinaryName) X(GetStackAccessControlContext) \
  X(GetSystemPackage) X(GetSystemPackages) X(GetTemporaryDirectory) X(GetVmArguments) X(Halt) \
  X(HasReferencePendingList) X(HoldsLock) X(IHashCode) X(InitAgentProperties) X(InitClassName) \
  X(InitStackTraceElement) X(InitStackTraceElementArray) X(InitializeFromArchive) \
  X(InternString) X(Interrupt) X(InvokeMethod) X(IsArrayClass) X(IsCDSDumpingEnabled) \
  X(IsDumpingClassList) X(IsHiddenClass) X(IsInterface) X(IsPrimitiveClass) X(IsRecord) \
  X(IsSharingEnabled) X(IsUseContainerSupport) X(LatestUserDefinedLoader) \
  X(LogLambdaFormInvoker) X(LookupDefineClass) X(LookupLambdaProxyClassFromArchive) X(MaxMemory) \
  X(MoreStackWalk) X(NewArray) X(NewInstanceFromConstructor) X(NewMultiArray) \
  X(PhantomReferenceRefersTo) X(RaiseSignal) X(ReferenceClear) X(ReferenceRefersTo) \
  X(RegisterLambdaProxyClassForArchiving) X(RegisterSignal) X(ResumeThread) X(SetArrayElement) \
  X(SetBootLoaderUnnamedModule) X(SetClassSigners) X(SetNativeThreadName) \
  X(SetPrimitiveArrayElement) X(SetThreadPriority) X(Sleep) X(StartThread) X(StopThread) \
  X(SuspendThread) X(TotalMemory) X(WaitForReferencePendingList) X(Yield)
// clang-format on

#define BREVE_DEFINE_EXPORT(Name) \
  extern "C" JNIEXPORT void JVM_##Name() { breve::fatal("JVM_" #Name " is not implemented"); }

BREVE_REPLACED_EXPORTS(BREVE_DEFINE_EXPORT)
