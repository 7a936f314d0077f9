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
inline constinit LibraryMethod linkCallSite{
    methodHandleNatives, "linkCallSite",
    "(Ljava/lang/Object;ILjava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;"
    "[Ljava/lang/Object;)Ljava/lang/invoke/MemberName;"};
inline constinit LibraryMethod linkDynamicConstant{
    methodHandleNatives, "linkDynamicConstant",
    "(Ljava/lang/Object;ILjava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;)"
    "Ljava/lang/Object;"};

}  // namespace breve::library
