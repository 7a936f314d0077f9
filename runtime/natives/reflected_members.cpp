// The natives behind java.lang.reflect's Field, Method and Constructor.
#include "runtime/binding/builtin.h"
#include "runtime/reflection/accessor_classes.h"
#include "runtime/reflection/attributes.h"
#include "runtime/reflection/invocation.h"
#include "runtime/reflection/reflected.h"

namespace breve::runtime {
namespace {

template <auto kMemberOf>
Array* getTypeAnnotations(Thread& thread, Handle self) {
  const Declaration declared(thread, kMemberOf(self.get()));
  return attributeBytes(thread, declared.version, declared.info.attributes, kTypeAnnotations);
}

const Builtins fieldBuiltins{
    "java/lang/reflect/Field",
    {builtin<getTypeAnnotations<fieldOfReflected>>("getTypeAnnotationBytes0")}};

const Builtins executableBuiltins{
    "java/lang/reflect/Executable",
    {
        builtin<getTypeAnnotations<methodOfReflected>>("getTypeAnnotationBytes0"),
        builtin<reflectParameters>("getParameters0"),
    }};

Object* accessorFor(Thread& thread, Handle /*factory*/, Handle method, bool isCallerSensitive) {
  return newMethodAccessor(thread, method, isCallerSensitive);
}

const Builtins factoryBuiltins{"jdk/internal/reflect/ReflectionFactory",
                               {builtin<accessorFor>("newMethodAccessor")}};

const Builtins methodAccessorBuiltins{"jdk/internal/reflect/NativeMethodAccessorImpl",
                                      {builtin<invokeReflected>("invoke0")}};

const Builtins constructorAccessorBuiltins{"jdk/internal/reflect/NativeConstructorAccessorImpl",
                                           {builtin<constructReflected>("newInstance0")}};

const Builtins methodFallbackBuiltins{
    "jdk/internal/reflect/DirectMethodHandleAccessor$NativeAccessor",
    {builtin<invokeReflected>("invoke0")}};

const Builtins constructorFallbackBuiltins{
    "jdk/internal/reflect/DirectConstructorHandleAccessor$NativeAccessor",
    {builtin<constructReflected>("newInstance0")}};

}  // namespace
}  // namespace breve::runtime
