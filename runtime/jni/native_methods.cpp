#include "runtime/jni/native_methods.h"

#include <fmt/core.h>
#include <sys/single_threaded.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "runtime/binding/builtin.h"
#include "runtime/jni/agent_natives.h"
#include "runtime/jni/checks/checked_method.h"
#include "runtime/jni/environment.h"
#include "runtime/jni/jdk_library.h"
#include "runtime/jni/native_signature.h"
#include "runtime/process/configuration.h"
#include "runtime/reflection/invocation.h"
#include "vm/base/arena.h"
#include "vm/classes/loader.h"
#include "vm/library/jni_names.h"
#include "vm/model/thread_events.h"
#include "vm/objects/strings.h"

namespace breve::runtime {
namespace {

struct Binding {
  explicit Binding(const Method& method) : signature(method, *method.source().arena) {}

  NativeSignature signature;
  std::atomic<void*> code = nullptr;
};

Binding& bindingOf(Method& method) {
  if (void* known = method.nativeBinding.acquire()) return *static_cast<Binding*>(known);
  auto* binding = method.source().arena->make<Binding>(method);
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

[[gnu::noinline]] void* findCode(Thread& thread, const Method& method) {
  const std::string_view descriptor = method.descriptor();
  const std::string_view parameters =
      descriptor.substr(1, descriptor.size() - returnType(descriptor).size() - 2);
  const std::string shortName = fmt::format("Java_{}_{}", mangle(thread, method.holder->name),
                                            mangle(thread, wrapperOf(method)->name()));
  const std::array symbols{shortName, fmt::format("{}__{}", shortName, mangle(thread, parameters))};
  // The library needs libjava long before it can load libraries.
  if (method.holder->loader->isBoot()) {
    for (const std::string& symbol : symbols) {
      if (void* code = JdkLibrary::java().find(symbol.c_str())) return code;
    }
  }
  for (const std::string& symbol : symbols) {
    if (void* code = findInLoadedLibraries(thread, method, symbol)) return code;
    if (void* code = findInAgentLibraries(symbol.c_str())) return code;
  }
  raise(thread, library::unsatisfiedLinkError,
        fmt::format("'{}'", sourceMethodName(method.holder->name, method.name(), descriptor)));
}

void* codeOf(Thread& thread, const Method& method, Binding& binding) {
  void* code = binding.code.load(std::memory_order_acquire);
  if (code == nullptr) [[unlikely]] {
    code = findCode(thread, method);
    announce(thread, NativeBound{&method.canonical(), &code});
    binding.code.store(code, std::memory_order_release);
  }
  return code;
}

// The method has a Binding.
template <typename Region, bool kChecks = false>
[[gnu::flatten]] Slot callThroughJni(Thread& thread, Method& method, Slot* arguments) {
  auto& binding = *static_cast<Binding*>(method.nativeBinding.acquire());
  void* code = codeOf(thread, method, binding);
  const NativeCall call(thread);
  Object* mirror = method.holder->mirror.get();  // needs no root, as it never moves
  Object** self = method.flags.isStatic() ? &mirror : &arguments++->reference();
  NativeSignature::Words words;
  binding.signature.arrange(words, call.environment(), self, arguments);
  const auto run = [&] {
    return call.run<Region>([&] { return binding.signature.call(code, words); });
  };
  Slot result;
  if constexpr (kChecks) {
    const CheckedMethodCall checked(*call.environment(), method, binding.signature, words);
    result = run();
    checked.checkResult(result);
  } else {
    result = run();
  }
  switch (method.result) {
    case BasicType::kReference: return Slot::of(objectOf(result.as<jobject>()));
    case BasicType::kBoolean: return Slot::of(result.as<jboolean>() != JNI_FALSE);
    case BasicType::kByte: return Slot::of(result.as<jbyte>());
    case BasicType::kChar: return Slot::of(result.as<jchar>());
    case BasicType::kShort: return Slot::of(result.as<jshort>());
    case BasicType::kLong:
    case BasicType::kDouble: return result;
    default: return Slot::of(result.as<int32_t>());
  }
}

NativeFunction jniCallerFor(const Class& holder) {
  if (configuration().options.checksJni) {
    return holder.loader->isBoot() ? callThroughJni<LibraryNativesRegion, true>
                                   : callThroughJni<ProgramNativesRegion, true>;
  }
  if (!holder.loader->isBoot()) return callThroughJni<ProgramNativesRegion>;
  // The packages of java.base whose natives are called most.
  constexpr std::array kPackages = {"java/io/",       "java/lang/",  "java/net/",
                                    "java/util/zip/", "sun/nio/ch/", "sun/nio/fs/"};
  const bool isBase = std::ranges::any_of(
      kPackages, [&](std::string_view package) { return holder.name.starts_with(package); });
  return isBase ? callThroughJni<BaseNativesRegion> : callThroughJni<LibraryNativesRegion>;
}

// The launcher loads the VM before it starts a second thread.
[[gnu::constructor]] void allowLightRegionsWhileThatIsQuick() {
  if (__libc_single_threaded != 0) Thread::allowLightRegions();
}

}  // namespace

void bindNativeMethod(Thread& thread, Method& method) {
  NativeFunction function = findBuiltin(*wrapperOf(method));
  if (function == nullptr) {
    codeOf(thread, method, bindingOf(method));
    function = jniCallerFor(*method.holder);
  }
  method.native.store(function, std::memory_order_release);
}

void setNativeCode(Thread& thread, Method& method, void* code) {
  if (code != nullptr) announce(thread, NativeBound{&method, &code});
  bindingOf(method.current()).code.store(code, std::memory_order_release);
}

}  // namespace breve::runtime
