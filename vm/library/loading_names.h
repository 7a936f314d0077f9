// What loading, linking and initialization use of the class library.
#pragma once

#include "vm/library/core_names.h"
#include "vm/library/exception_names.h"

namespace breve::library::loading {

inline constexpr std::string_view kPlatformLoader =
    "jdk/internal/loader/ClassLoaders$PlatformClassLoader";
inline constexpr std::string_view kApplicationLoader =
    "jdk/internal/loader/ClassLoaders$AppClassLoader";
inline constexpr std::string_view kAccessorLoader = "jdk/internal/reflect/DelegatingClassLoader";
inline constexpr std::string_view kAccessorBase = "jdk/internal/reflect/MagicAccessorImpl";

inline constinit LibraryField<int32_t> mirroredClass{mirror, "vmClass"};
inline constinit LibraryField<Object*> mirrorKept{mirror, "vmKept"};

inline constinit LibraryField<int64_t> loaderRecord{classLoader, "vmLoader"};
inline constinit LibraryField<Object*> loaderFirstModule{classLoader, "vmFirstModule"};
inline constinit LibraryField<Object*> loaderUnnamedModule{classLoader, "unnamedModule"};
inline constinit LibraryField<Object*> loaderNameAndId{classLoader, "nameAndId"};
inline constinit LibraryField<Object*> loaderLockMap{classLoader, "parallelLockMap"};
inline constinit LibraryMethod loadClass{classLoader, "loadClass",
                                         "(Ljava/lang/String;)Ljava/lang/Class;"};
inline constinit LibraryMethod addClass{classLoader, "addClass", "(Ljava/lang/Class;)V"};
inline constinit LibraryMethod checkPackageAccess{
    classLoader, "checkPackageAccess", "(Ljava/lang/Class;Ljava/security/ProtectionDomain;)V"};
inline constinit LibraryField<Object*> securityManager{system, "security"};

// JDK 25 has none (JEP 486).
inline bool hasSecurityManager() { return !since(25) && securityManager.getStatic() != nullptr; }

inline constinit LibraryField<int64_t> moduleRecord{module, "vmModule"};
inline constinit LibraryField<Object*> moduleNext{module, "vmNextModule"};
inline constinit LibraryField<Object*> moduleName{module, "name"};
inline constinit LibraryField<Object*> moduleLoader{module, "loader"};

inline constinit LibraryMethod constructThrowable{throwable, "<init>", "(Ljava/lang/String;)V"};
inline constinit LibraryMethod newInitializerError{exceptionInInitializerError, "<init>",
                                                   "(Ljava/lang/Throwable;)V"};

}  // namespace breve::library::loading
