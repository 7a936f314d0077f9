#include "runtime/jni/native_methods.h"

#include <ffi.h>
#include <fmt/core.h>

#include <array>
#include <bit>
#include <cctype>

#include "runtime/binding/builtin.h"
#include "runtime/jni/environment.h"
#include "runtime/jni/jdk_library.h"
#include "runtime/reflection/invocation.h"
#include "vm/base/arena.h"
#include "vm/base/fatal.h"
#include "vm/classes/loader.h"
#include "vm/library/jni_names.h"
#include "vm/objects/strings.h"

namespace breve::runtime {
namespace {

// libffi reads a narrow argument from the start of its Slot.
static_assert(std::endian::native == std::endian::little);

constexpr size_t kImplicitArguments = 2;  // the JNIEnv, and the receiver or class
constexpr size_t kMostArguments = kImplicitArguments + kMostArgumentSlots;

struct Binding {
  ffi_cif signature;
  std::atomic<void*> code;
};

ffi_type* ffiType(BasicType type) {
  switch (type) {
    case BasicType::kBoolean: return &ffi_type_uint8;
    case BasicType::kByte: return &ffi_type_sint8;
    case BasicType::kChar: return &ffi_type_uint16;
    case BasicType::kShort: return &ffi_type_sint16;
    case BasicType::kInt: return &ffi_type_sint32;
    case BasicType::kLong: return &ffi_type_sint64;
    case BasicType::kFloat: return &ffi_type_float;
    case BasicType::kDouble: return &ffi_type_double;
    case BasicType::kReference: return &ffi_type_pointer;
    case BasicType::kVoid: return &ffi_type_void;
  }
}

Binding& bindingOf(Method& method) {
  if (void* known = method.nativeBinding.acquire()) return *static_cast<Binding*>(known);
  std::vector<ffi_type*> types(kImplicitArguments, &ffi_type_pointer);
  forEachParameter(method.descriptor(),
                   [&](std::string_view type) { types.push_back(ffiType(basicTypeOf(type[0]))); });
  Arena& arena = *method.holder->arena;
  auto* binding = arena.make<Binding>();
  if (ffi_prep_cif(&binding->signature, FFI_DEFAULT_ABI, types.size(), ffiType(method.result),
                   arena.copy<ffi_type*>(types).data()) != FFI_OK) {
    fatal("libffi cannot call " + method.qualifiedName());
  }
  return *static_cast<Binding*>(method.nativeBinding.publishOnce(binding));
}

// JNI specification, "Resolving Native Method Names".
std::string mangle(Thread& thread, std::string_view text) {
  std::string mangled;
  for (const char16_t unit : toUtf16(newString(thread, text))) {
    if (unit < 0x80 && std::isalnum(unit) != 0) {
      mangled += static_cast<char>(unit);
      continue;
    }
    switch (unit) {
      case '/': mangled += "_"; break;
      case '_': mangled += "_1"; break;
      case ';': mangled += "_2"; break;
      case '[': mangled += "_3"; break;
      default: mangled += fmt::format("_0{:04x}", static_cast<uint16_t>(unit));
    }
  }
  return mangled;
}

void* findInLoadedLibraries(Thread& thread, const Method& method, const std::string& symbol) {
  const Rooted name(thread, newString(thread, symbol));
  const Rooted javaLoader(thread, method.holder->loader->javaLoader());
  const Rooted methodName(thread, newString(thread, method.name()));
  return reinterpret_cast<void*>(library::findNative(thread, javaLoader, name, method, methodName));
}

void* findCode(Thread& thread, const Method& method) {
  const std::string_view descriptor = method.descriptor();
  const std::string_view parameters =
      descriptor.substr(1, descriptor.size() - returnType(descriptor).size() - 2);
  const std::string shortName =
      fmt::format("Java_{}_{}", mangle(thread, method.holder->name), mangle(thread, method.name()));
  const std::array symbols{shortName, fmt::format("{}__{}", shortName, mangle(thread, parameters))};
  // The library needs libjava long before it can load libraries.
  if (method.holder->loader->isBoot()) {
    for (const std::string& symbol : symbols) {
      if (void* code = JdkLibrary::java().find(symbol.c_str())) return code;
    }
  }
  for (const std::string& symbol : symbols) {
    if (void* code = findInLoadedLibraries(thread, method, symbol)) return code;
  }
  raise(thread, library::unsatisfiedLinkError,
        fmt::format("'{}'", sourceMethodName(method.holder->name, method.name(), descriptor)));
}

void* codeOf(Thread& thread, const Method& method, Binding& binding) {
  void* code = binding.code.load(std::memory_order_acquire);
  if (code == nullptr) [[unlikely]] {
    code = findCode(thread, method);
    binding.code.store(code, std::memory_order_release);
  }
  return code;
}

Slot callThroughJni(Thread& thread, Method& method, Slot* arguments) {
  Binding& binding = bindingOf(method);
  void* code = codeOf(thread, method, binding);
  const NativeCall call(thread);
  JNIEnv* native = call.environment();

  // Native code may delete the references that it is passed, so each is a local of its own.
  std::array<jobject, kMostArguments> references;
  std::array<void*, kMostArguments> places;
  places[0] = static_cast<void*>(&native);
  for (size_t i = 1; i < binding.signature.nargs; ++i) {
    const ffi_type* type = binding.signature.arg_types[i];
    if (type == &ffi_type_pointer) {
      const bool isClass = i == 1 && method.flags.isStatic();
      references[i] = call.environment()->newLocal(isClass ? method.holder->mirror.get()
                                                           : arguments++->reference());
      places[i] = static_cast<void*>(&references[i]);
    } else {
      places[i] = arguments;
      arguments += type->size == sizeof(Slot) ? 2 : 1;
    }
  }

  const auto callOut = [&] {
    Slot raw;
    ffi_call(&binding.signature, FFI_FN(code), &raw, places.data());
    return raw;
  };
  const Slot result = method.holder->loader->isBoot() ? call.run<LibraryNativesRegion>(callOut)
                                                      : call.run<ProgramNativesRegion>(callOut);
  switch (method.result) {
    case BasicType::kReference: return Slot::of(objectOf(result.as<jobject>()));
    case BasicType::kBoolean: return Slot::of(result.as<jboolean>() != JNI_FALSE);
    case BasicType::kLong:
    case BasicType::kDouble: return result;
    default: return Slot::of(result.as<int32_t>());
  }
}

}  // namespace

void bindNativeMethod(Thread& thread, Method& method) {
  NativeFunction function = findBuiltin(method);
  if (function == nullptr) {
    codeOf(thread, method, bindingOf(method));
    function = callThroughJni;
  }
  method.native.store(function, std::memory_order_release);
}

void setNativeCode(Method& method, void* code) {
  bindingOf(method).code.store(code, std::memory_order_release);
}

}  // namespace breve::runtime
