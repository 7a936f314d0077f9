// What the VM calls to start and to stop the class library.
#pragma once

#include "vm/library/core_names.h"

namespace breve::library {

inline constinit LibraryMethod initPhase1{system, "initPhase1", "()V"};
inline constinit LibraryMethod initPhase2{system, "initPhase2", "(ZZ)I"};
inline constinit LibraryMethod initPhase3{system, "initPhase3", "()V"};

inline constinit LibraryClass unsafeConstants{"jdk/internal/misc/UnsafeConstants"};
inline constinit LibraryField<int32_t> unsafeAddressSize{unsafeConstants, "ADDRESS_SIZE0"};
inline constinit LibraryField<int32_t> unsafePageSize{unsafeConstants, "PAGE_SIZE"};
inline constinit LibraryField<bool> unsafeUnalignedAccess{unsafeConstants, "UNALIGNED_ACCESS"};

// Its superclass hands the library's other packages their access to reflection.
inline constinit LibraryClass reflectionEntry{"java/lang/reflect/Method"};

// Compiled code needs the layouts of these.
inline constinit std::array<LibraryClass, 4> invokeClasses{
    LibraryClass{"java/lang/invoke/MethodHandle"}, LibraryClass{"java/lang/invoke/MemberName"},
    LibraryClass{"java/lang/invoke/LambdaForm"},
    LibraryClass{"java/lang/invoke/MethodHandleNatives"}};

// Since JDK 21 reflection is built on method handles, and refuses fields until the last is ready.
inline void enableReflection(Thread& thread) {
  if (since(21)) invokeClasses.back().initialized(thread);
}

inline constinit LibraryClass shutdownSequence{"java/lang/Shutdown"};
inline constinit LibraryMethod runShutdownHooks{shutdownSequence, "shutdown", "()V"};

inline constinit LibraryClass directives{"java/lang/AssertionStatusDirectives"};
inline constinit LibraryField<Object*> directiveClasses{directives, "classes"};
inline constinit LibraryField<Object*> directiveClassEnabled{directives, "classEnabled"};
inline constinit LibraryField<Object*> directivePackages{directives, "packages"};
inline constinit LibraryField<Object*> directivePackageEnabled{directives, "packageEnabled"};
inline constinit LibraryField<bool> directiveDefault{directives, "deflt"};

inline constinit LibraryClass properties{"java/util/Properties"};
inline constinit LibraryMethod setProperty{
    properties, "setProperty", "(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/Object;"};

}  // namespace breve::library
