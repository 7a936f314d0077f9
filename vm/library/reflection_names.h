// The objects of core reflection, which the VM fills in without running a constructor.
#pragma once

#include "vm/library/core_names.h"

namespace breve::library {

// What the descriptions of fields, methods, constructors and record components have in common.
struct ReflectedMember {
  constexpr explicit ReflectedMember(std::string_view className) : type(className) {}

  LibraryClass type;
  LibraryField<Object*> holder{type, "clazz"};
  LibraryField<Object*> signature{type, "signature"};
  LibraryField<Object*> annotations{type, "annotations"};
};

struct ReflectedField : ReflectedMember {
  using ReflectedMember::ReflectedMember;

  LibraryField<int32_t> slot{type, "slot"};
  LibraryField<int32_t> modifiers{type, "modifiers"};
  LibraryField<Object*> name{type, "name"};
  LibraryField<Object*> valueType{type, "type"};
  LibraryField<bool> trustedFinal{type, "trustedFinal"};
};

struct ReflectedExecutable : ReflectedMember {
  using ReflectedMember::ReflectedMember;

  LibraryField<int32_t> slot{type, "slot"};
  LibraryField<int32_t> modifiers{type, "modifiers"};
  LibraryField<Object*> parameterTypes{type, "parameterTypes"};
  LibraryField<Object*> exceptionTypes{type, "exceptionTypes"};
  LibraryField<Object*> parameterAnnotations{type, "parameterAnnotations"};
};

struct ReflectedMethod : ReflectedExecutable {
  using ReflectedExecutable::ReflectedExecutable;

  LibraryField<Object*> name{type, "name"};
  LibraryField<Object*> returnType{type, "returnType"};
  LibraryField<Object*> annotationDefault{type, "annotationDefault"};
  LibraryField<Object*> root{type, "root"};  // of which this is a copy, or null
};

struct ReflectedComponent : ReflectedMember {
  using ReflectedMember::ReflectedMember;

  LibraryField<Object*> name{type, "name"};
  LibraryField<Object*> valueType{type, "type"};
  LibraryField<Object*> accessor{type, "accessor"};
  LibraryField<Object*> typeAnnotations{type, "typeAnnotations"};
};

inline constinit ReflectedField reflectedField{"java/lang/reflect/Field"};
inline constinit ReflectedMethod reflectedMethod{"java/lang/reflect/Method"};
inline constinit ReflectedExecutable reflectedConstructor{"java/lang/reflect/Constructor"};
inline constinit ReflectedComponent reflectedComponent{"java/lang/reflect/RecordComponent"};

// Since JDK 21, Method.invoke goes through method handles.
inline constinit LibraryClass accessorFactory{"jdk/internal/reflect/MethodHandleAccessorFactory"};
inline constinit LibraryMethod newAccessorWithHandles{
    accessorFactory, "newMethodAccessor",
    "(Ljava/lang/reflect/Method;Z)Ljdk/internal/reflect/MethodAccessorImpl;"};
inline constinit LibraryClass directAccessor{"jdk/internal/reflect/DirectMethodHandleAccessor"};
inline constinit LibraryMethod directAccessorConstructor{
    directAccessor, "<init>", "(Ljava/lang/reflect/Method;Ljava/lang/invoke/MethodHandle;Z)V"};
// Its unboxInteger(Object, boolean) and so on also widen, as a reflective call must.
inline constexpr std::string_view kConversionsName = "sun/invoke/util/ValueConversions";

inline constinit LibraryClass parameter{"java/lang/reflect/Parameter"};
inline constinit LibraryMethod newParameter{
    parameter, "<init>", "(Ljava/lang/String;ILjava/lang/reflect/Executable;I)V"};

inline constinit LibraryClass constantPool{"jdk/internal/reflect/ConstantPool"};
inline constinit LibraryField<Object*> constantPoolOwner{constantPool, "constantPoolOop"};

inline constinit LibraryClass invocationTargetException{
    "java/lang/reflect/InvocationTargetException"};
inline constinit LibraryMethod newInvocationTargetException{invocationTargetException, "<init>",
                                                            "(Ljava/lang/Throwable;)V"};

}  // namespace breve::library
