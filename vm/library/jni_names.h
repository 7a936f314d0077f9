// What JNI needs of the class library.
#pragma once

#include "vm/library/core_names.h"
#include "vm/library/exception_names.h"

namespace breve::library {

inline constinit LibraryField<Object*> systemClassLoader{classLoader, "scl"};
inline constinit LibraryMethod findSymbol{classLoader, "findNative",
                                          "(Ljava/lang/ClassLoader;Ljava/lang/String;)J"};
inline constinit LibraryMethod findSymbolForMethod{
    classLoader, "findNative",
    "(Ljava/lang/ClassLoader;Ljava/lang/Class;Ljava/lang/String;Ljava/lang/String;)J"};

// The address of `symbol` in the loader's libraries, or zero. JDK 25 warns of the method (JEP 472).
inline int64_t findNative(Thread& thread, Handle loader, Handle symbol, const Method& method,
                          Handle methodName) {
  if (!since(25)) return findSymbol.call<int64_t>(thread, loader, symbol);
  const Rooted holder(thread, method.holder->mirror);
  return findSymbolForMethod.call<int64_t>(thread, loader, holder, symbol, methodName);
}

inline constinit LibraryClass nativeLibraries{"jdk/internal/loader/NativeLibraries"};
inline constinit LibraryMethod classLoadingLibrary{nativeLibraries, "getFromClass",
                                                   "()Ljava/lang/Class;"};

inline constinit LibraryMethod printStackTrace{throwable, "printStackTrace", "()V"};

inline constinit LibraryClass buffer{"java/nio/Buffer"};
inline constinit LibraryField<int64_t> bufferAddress{buffer, "address"};
inline constinit LibraryField<int32_t> bufferCapacity{buffer, "capacity"};
inline constinit LibraryClass directBuffer{"sun/nio/ch/DirectBuffer"};
inline constinit LibraryClass directByteBuffer{"java/nio/DirectByteBuffer"};
inline constinit LibraryMethod newBufferOfIntCapacity{directByteBuffer, "<init>", "(JI)V"};
inline constinit LibraryMethod newBufferOfLongCapacity{directByteBuffer, "<init>", "(JJ)V"};

inline Object* newDirectByteBuffer(Thread& thread, void* memory, int32_t capacity) {
  const auto address = reinterpret_cast<int64_t>(memory);
  return since(21) ? newBufferOfLongCapacity.construct(thread, address, int64_t{capacity})
                   : newBufferOfIntCapacity.construct(thread, address, capacity);
}

}  // namespace breve::library
