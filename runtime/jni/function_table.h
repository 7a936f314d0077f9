// JNI's functions are written as ordinary typed C++ functions, and their glue is derived:
//
//   Class* superclassOf(Thread& thread, Class& type) { ... }
//   expose<superclassOf>(table.GetSuperclass);
//
// A jobject arrives as a Handle or a Class&, and an ID as a Method& or a Field&. An Object* or a
// Class* is returned as a new local reference. Where JNI wants a status and the function returns
// nothing, the status says whether it threw.
#pragma once

#include <type_traits>

#include "runtime/jni/environment.h"
#include "vm/model/thread_events.h"

namespace breve::runtime {

// JDK 17's jni.h, and then the entries of later releases.
struct FunctionTable : JNINativeInterface_ {
  static_assert(sizeof(JNINativeInterface_) == 234 * sizeof(void*), "build against JDK 17's jni.h");

  jboolean (*isVirtualThread)(JNIEnv*, jobject);
  jlong (*getStringUtfLengthAsLong)(JNIEnv*, jstring);
};

// The one table of all threads, which an agent may change.
FunctionTable& jniFunctions();

void addArrayFunctions(FunctionTable& table);
void addCallFunctions(FunctionTable& table);
void addClassFunctions(FunctionTable& table);
void addExceptionFunctions(FunctionTable& table);
void addFieldFunctions(FunctionTable& table);
void addObjectFunctions(FunctionTable& table);
void addStringFunctions(FunctionTable& table);

// The names that JNI's families of functions give to the primitive types.
#define BREVE_JNI_PRIMITIVES(X) \
  X(Boolean) X(Byte) X(Char) X(Short) X(Int) X(Long) X(Float) X(Double)

template <typename To, typename From>
To fromNative(Thread& thread, From value) {
  if constexpr (std::is_same_v<To, Handle>) {
    return handleOf(value);
  } else if constexpr (std::is_same_v<To, Class&>) {
    if (objectOf(value) == nullptr) throwNullPointer(thread);
    return classOfMirror(objectOf(value));
  } else if constexpr (std::is_same_v<To, Method&> || std::is_same_v<To, Field&>) {
    if (value == nullptr) throwNullPointer(thread);
    return *reinterpret_cast<std::remove_reference_t<To>*>(
        reinterpret_cast<uintptr_t>(value) & ~uintptr_t{1});  // see jvmti/identifiers.h
  } else {
    return value;
  }
}

// A method's result or a field's value. Native code often asks for another type and ignores what it
// gets, which HotSpot lets pass. A number must then not become a reference, so it gives null.
struct TypedValue {
  BasicType type;
  Slot slot;
};

template <typename To, typename From>
To toNative(Environment& environment, From value) {
  if constexpr (std::is_same_v<From, TypedValue> && std::is_pointer_v<To>) {
    if (value.type != BasicType::kReference) return nullptr;
    return toNative<To>(environment, value.slot.reference());
  } else if constexpr (std::is_same_v<From, TypedValue>) {
    return value.slot.template as<To>();
  } else if constexpr (std::is_same_v<From, Class*>) {
    return toNative<To>(environment, value == nullptr ? nullptr : value->mirror.get());
  } else if constexpr (std::is_convertible_v<From, Object*>) {
    return static_cast<To>(environment.newLocal(value));
  } else if constexpr (std::is_same_v<From, Method*> || std::is_same_v<From, Field*>) {
    return reinterpret_cast<To>(value);
  } else {
    return static_cast<To>(value);
  }
}

template <typename NativeResult, typename Result, typename... Parameters, typename... Natives>
[[gnu::always_inline]] inline NativeResult callFromNative(Result (*function)(Thread&,
                                                                             Parameters...),
                                                          JNIEnv* native, Natives... arguments) {
  Environment& environment = Environment::of(native);
  Thread& thread = environment.thread();
  const auto run = [&] { return function(thread, fromNative<Parameters>(thread, arguments)...); };
  if constexpr (std::is_void_v<Result> || std::is_void_v<NativeResult>) {
    const bool succeeded = enterVm(thread, [&] {
      run();
      return true;
    });
    return static_cast<NativeResult>(succeeded ? JNI_OK : JNI_ERR);
  } else {
    return enterVm(thread, [&] { return toNative<NativeResult>(environment, run()); });
  }
}

template <auto kFunction, typename NativeResult, typename... Natives>
void expose(NativeResult (*&entry)(JNIEnv*, Natives...)) {
  entry = [](JNIEnv* native, Natives... arguments) {
    return callFromNative<NativeResult>(kFunction, native, arguments...);
  };
}

// The same for a function that makes an object, of which agents may want to hear.
template <auto kFunction, typename NativeResult, typename... Natives>
void exposeAllocator(NativeResult (*&entry)(JNIEnv*, Natives...)) {
  constexpr auto kAnnouncing =
      []<typename Result, typename... Parameters>(Result (*)(Thread&, Parameters...)) {
        return +[](Thread& thread, Parameters... arguments) {
          return announceAllocation(thread, kFunction(thread, arguments...));
        };
      }(kFunction);
  expose<kAnnouncing>(entry);
}

// For an argument that may not be null.
inline Object* nonNull(Thread& thread, Handle object) {
  if (!object) throwNullPointer(thread);
  return object.get();
}

// The Slot that holds a JNI value.
template <typename T>
Slot slotOf(T value) {
  if constexpr (std::is_pointer_v<T>) {
    return Slot::of(objectOf(value));
  } else if constexpr (std::is_same_v<T, jboolean>) {
    return Slot::of(value != JNI_FALSE);
  } else {
    return Slot::of(value);
  }
}

}  // namespace breve::runtime
