// Throwables, and the classes through which the library looks at a thread's stack.
#pragma once

#include "vm/library/core_names.h"
#include "vm/library/exception_names.h"

namespace breve::library {

inline constinit LibraryField<Object*> throwableMessage{throwable, "detailMessage"};
inline constinit LibraryField<Object*> throwableCause{throwable, "cause"};
inline constinit LibraryField<Object*> throwableBacktrace{throwable, "backtrace"};
inline constinit LibraryField<int32_t> throwableDepth{throwable, "depth"};

inline constinit LibraryClass traceElement{"java/lang/StackTraceElement"};
inline constinit LibraryField<Object*> traceElementMirror{traceElement, "declaringClassObject"};
inline constinit LibraryField<Object*> traceElementLoader{traceElement, "classLoaderName"};
inline constinit LibraryField<Object*> traceElementModule{traceElement, "moduleName"};
inline constinit LibraryField<Object*> traceElementVersion{traceElement, "moduleVersion"};
inline constinit LibraryField<Object*> traceElementClass{traceElement, "declaringClass"};
inline constinit LibraryField<Object*> traceElementMethod{traceElement, "methodName"};
inline constinit LibraryField<Object*> traceElementFile{traceElement, "fileName"};
inline constinit LibraryField<int32_t> traceElementLine{traceElement, "lineNumber"};

inline constinit LibraryClass accessController{"java/security/AccessController"};
inline constinit LibraryClass securityDomain{"java/security/ProtectionDomain"};
inline constinit LibraryClass accessContext{"java/security/AccessControlContext"};
inline constinit LibraryField<Object*> accessContextDomains{accessContext, "context"};
inline constinit LibraryField<Object*> accessContextPrivileged{accessContext, "privilegedContext"};
inline constinit LibraryField<bool> accessContextIsPrivileged{accessContext, "isPrivileged"};
inline constinit LibraryField<bool> accessContextIsAuthorized{accessContext, "isAuthorized"};

// Frames that only pass a reflective call on, recognized by name so that nothing is loaded.
inline constexpr std::string_view kReflectedMethodName = "java/lang/reflect/Method";
inline constexpr std::string_view kMethodAccessorName = "jdk/internal/reflect/MethodAccessorImpl";
inline constexpr std::string_view kConstructorAccessorName =
    "jdk/internal/reflect/ConstructorAccessorImpl";

}  // namespace breve::library
