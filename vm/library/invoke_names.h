// java.lang.invoke: the objects that the VM reads, and the upcalls by which it links.
#pragma once

#include <array>

#include "vm/library/names.h"

namespace breve::library {

inline constinit LibraryClass methodHandle{"java/lang/invoke/MethodHandle"};
inline constinit LibraryField<Object*> handleForm{methodHandle, "form"};

inline constinit LibraryClass lambdaForm{"java/lang/invoke/LambdaForm"};
inline constinit LibraryField<Object*> formEntry{lambdaForm, "vmentry"};

inline constinit LibraryClass memberName{"java/lang/invoke/MemberName"};
inline constinit LibraryField<Object*> memberNameClass{memberName, "clazz"};
inline constinit LibraryField<Object*> memberNameName{memberName, "name"};
inline constinit LibraryField<Object*> memberNameType{memberName, "type"};
inline constinit LibraryField<uint32_t> memberNameFlags{memberName, "flags"};
inline constinit LibraryField<uint32_t> memberNameTarget{memberName, "vmtarget"};

inline constinit LibraryClass methodType{"java/lang/invoke/MethodType"};
inline constinit LibraryField<Object*> methodTypeResult{methodType, "rtype"};
inline constinit LibraryField<Object*> methodTypeParameters{methodType, "ptypes"};

inline constinit LibraryClass callSite{"java/lang/invoke/CallSite"};
inline constinit LibraryClass constantCallSite{"java/lang/invoke/ConstantCallSite"};
inline constinit LibraryField<Object*> callSiteTarget{callSite, "target"};

inline constinit LibraryClass varHandle{"java/lang/invoke/VarHandle"};
inline constexpr auto kVarHandleAccessModes =
    std::to_array<std::string_view>({"get",
                                     "set",
                                     "getVolatile",
                                     "setVolatile",
                                     "getOpaque",
                                     "setOpaque",
                                     "getAcquire",
                                     "setRelease",
                                     "compareAndSet",
                                     "compareAndExchange",
                                     "compareAndExchangeAcquire",
                                     "compareAndExchangeRelease",
                                     "weakCompareAndSetPlain",
                                     "weakCompareAndSet",
                                     "weakCompareAndSetAcquire",
                                     "weakCompareAndSetRelease",
                                     "getAndSet",
                                     "getAndSetAcquire",
                                     "getAndSetRelease",
                                     "getAndAdd",
                                     "getAndAddAcquire",
                                     "getAndAddRelease",
                                     "getAndBitwiseOr",
                                     "getAndBitwiseOrAcquire",
                                     "getAndBitwiseOrRelease",
                                     "getAndBitwiseAnd",
                                     "getAndBitwiseAndAcquire",
                                     "getAndBitwiseAndRelease",
                                     "getAndBitwiseXor",
                                     "getAndBitwiseXorAcquire",
                                     "getAndBitwiseXorRelease"});

inline constinit LibraryClass methodHandleNatives{"java/lang/invoke/MethodHandleNatives"};
inline constinit LibraryMethod findMethodHandleType{
    methodHandleNatives, "findMethodHandleType",
    "(Ljava/lang/Class;[Ljava/lang/Class;)Ljava/lang/invoke/MethodType;"};
inline constinit LibraryMethod linkMethodHandleConstant{
    methodHandleNatives, "linkMethodHandleConstant",
    "(Ljava/lang/Class;ILjava/lang/Class;Ljava/lang/String;Ljava/lang/Object;)"
    "Ljava/lang/invoke/MethodHandle;"};
inline constinit LibraryMethod linkMethod{
    methodHandleNatives, "linkMethod",
    "(Ljava/lang/Class;ILjava/lang/Class;Ljava/lang/String;Ljava/lang/Object;[Ljava/lang/Object;)"
    "Ljava/lang/invoke/MemberName;"};

// The two upcalls that run a bootstrap method. Their arguments are the caller, that method, a name,
// a type and the static arguments; for a call site, an array to take the appendix follows.
struct BootstrapUpcall {
  constexpr BootstrapUpcall(std::string_view name, std::string_view descriptor,
                            std::string_view descriptorWithIndex)
      : plain(methodHandleNatives, name, descriptor),
        withPoolIndex(methodHandleNatives, name, descriptorWithIndex) {}

  template <typename... Rest>
  Object* call(Thread& thread, Handle caller, int32_t poolIndex, const Rest&... rest) const {
    return since(21) ? plain.call<Object*>(thread, caller, rest...)
                     : withPoolIndex.call<Object*>(thread, caller, poolIndex, rest...);
  }

  LibraryMethod plain;
  LibraryMethod withPoolIndex;
};

inline constinit BootstrapUpcall linkCallSite{
    "linkCallSite",
    "(Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;"
    "[Ljava/lang/Object;)Ljava/lang/invoke/MemberName;",
    "(Ljava/lang/Object;ILjava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;"
    "[Ljava/lang/Object;)Ljava/lang/invoke/MemberName;"};
inline constinit BootstrapUpcall linkDynamicConstant{
    "linkDynamicConstant",
    "(Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;)"
    "Ljava/lang/Object;",
    "(Ljava/lang/Object;ILjava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;)"
    "Ljava/lang/Object;"};

}  // namespace breve::library
