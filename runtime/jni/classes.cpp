// JNI: finding and defining classes, and registering their native methods.
#include <fmt/core.h>

#include "runtime/jni/agent_natives.h"
#include "runtime/jni/function_table.h"
#include "runtime/jni/native_methods.h"
#include "vm/classes/linking.h"
#include "vm/classes/loader.h"
#include "vm/classes/resolution.h"
#include "vm/execution/frames.h"
#include "vm/library/jni_names.h"

namespace breve::runtime {
namespace {

// That of the calling native method; in JNI_OnLoad, that of the class which asked for the library;
// and with no Java caller, the system class loader.
Loader& callersLoader(Thread& thread) {
  const Class* caller = nullptr;
  forEachFrame(thread, [&](const Frame& frame) {
    caller = frame.method->holder;
    return false;
  });
  if (caller == nullptr) return Loader::of(library::systemClassLoader.getStatic());
  if (caller != library::nativeLibraries.ifLoaded()) return *caller->loader;
  auto* requester = library::classLoadingLibrary.call<Object*>(thread);
  return requester == nullptr ? Loader::boot() : *classOfMirror(requester).loader;
}

Class* findClass(Thread& thread, const char* name) {
  if (name == nullptr) raise(thread, library::noClassDefFoundError, "No class name given");
  std::string_view wanted = name;
  // Much native code passes a descriptor, which HotSpot accepts.
  if (wanted.starts_with('L') && wanted.ends_with(';'))
    wanted = wanted.substr(1, wanted.size() - 2);
  Class& type = loadClass(thread, callersLoader(thread), wanted);
  initialize(thread, type);
  return &type;
}

Class* define(Thread& thread, const char* name, Handle loader, const jbyte* bytes, jsize size) {
  if (size < 0) raise(thread, library::classFormatError, "Truncated class file");
  return &defineClass(
      thread, Loader::of(loader.get()),
      {.name = name == nullptr ? "" : name,
       .bytes = {reinterpret_cast<const uint8_t*>(bytes), static_cast<size_t>(size)},
       .source = "JNI"});
}

Class* superclassOf(Thread& /*thread*/, Class& type) {
  return type.isInterface() ? nullptr : type.superclass.get();
}

bool isAssignable(Thread& /*thread*/, Class& from, Class& to) { return from.isSubtypeOf(to); }

Object* moduleOf(Thread& /*thread*/, Class& type) {
  return library::mirrorModule.get(type.mirror.get());
}

void registerNatives(Thread& thread, Class& type, const JNINativeMethod* natives, jint count) {
  for (jint i = 0; i < count; ++i) {
    const JNINativeMethod& native = natives[i];
    Method* method = lookUpMethod(type, native.name, native.signature);
    if (Method* wrapped =
            method == nullptr || method->flags.isNative() ? nullptr : wrappedBy(*method))
      method = wrapped;
    if (method == nullptr || !method->flags.isNative()) {
      raise(thread, library::noSuchMethodError,
            fmt::format("Method '{}.{}{}' {}", type.externalName(), native.name, native.signature,
                        method == nullptr ? "name or signature does not match"
                                          : "is not declared as native"));
    }
    setNativeCode(thread, *method, native.fnPtr);
  }
}

void unregisterNatives(Thread& thread, Class& type) {
  for (Method& method : type.methods) {
    if (method.kind == MethodKind::kNative) setNativeCode(thread, method, nullptr);
  }
}

}  // namespace

void addClassFunctions(FunctionTable& table) {
  expose<findClass>(table.FindClass);
  expose<define>(table.DefineClass);
  expose<superclassOf>(table.GetSuperclass);
  expose<isAssignable>(table.IsAssignableFrom);
  expose<moduleOf>(table.GetModule);
  expose<registerNatives>(table.RegisterNatives);
  expose<unregisterNatives>(table.UnregisterNatives);
}

}  // namespace breve::runtime
