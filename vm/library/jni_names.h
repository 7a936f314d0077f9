// What JNI needs of the class library.
#pragma once

#include "vm/library/core_names.h"
#include "vm/library/exception_names.h"

namespace breve::library {

inline constinit LibraryField<Object*> systemClassLoader{classLoader, "scl"};
inline constinit LibraryMethod findNative{classLoader, "findNative",
                                          "(Ljava/lang/ClassLoader;Ljava/lang/String;)J"};

inline constinit LibraryClass nativeLibraries{"jdk/internal/loader/NativeLibraries"};
inline constinit LibraryMethod classLoadingLibrary{nativeLibraries, "getFromClass",
                                                   "()Ljava/lang/Class;"};

inline constinit LibraryMethod printStackTrace{throwable, "printStackTrace", "()V"};

inline constinit LibraryClass buffer{"java/nio/Buffer"};
inline constinit LibraryField<int64_t> bufferAddress{buffer, "address"};
inline constinit LibraryField<int32_t> bufferCapacity{buffer, "capacity"};
inline constinit LibraryClass directBuffer{"sun/nio/ch/DirectBuffer"};
inline constinit LibraryClass directByteBuffer{"java/nio/DirectByteBuffer"};
inline constinit LibraryMethod newDirectByteBuffer{directByteBuffer, "<init>", "(JI)V"};

}  // namespace breve::library
