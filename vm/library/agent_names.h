// What starting a Java agent and running its transformers need of the class library.
#pragma once

#include "vm/base/releases.h"
#include "vm/library/core_names.h"

namespace breve::library::agents {

inline constinit LibraryClass instrumentation{"sun/instrument/InstrumentationImpl"};
inline constinit LibraryMethod newInstrumentation17{instrumentation, "<init>", "(JZZ)V"};
inline constinit LibraryMethod newInstrumentation21{instrumentation, "<init>", "(JZZZ)V"};

inline Object* newInstrumentation(Thread& thread, int64_t agent, bool redefines) {
  constexpr bool kNativePrefixes = false;
  constexpr bool kWarnsOfLateLoad = false;
  return since(21) ? newInstrumentation21.construct(thread, agent, redefines, kNativePrefixes,
                                                    kWarnsOfLateLoad)
                   : newInstrumentation17.construct(thread, agent, redefines, kNativePrefixes);
}

inline constinit LibraryMethod callPremain{instrumentation, "loadClassAndCallPremain",
                                           "(Ljava/lang/String;Ljava/lang/String;)V"};
inline constinit LibraryMethod callAgentmain{instrumentation, "loadClassAndCallAgentmain",
                                             "(Ljava/lang/String;Ljava/lang/String;)V"};
inline constinit LibraryMethod transform{
    instrumentation, "transform",
    "(Ljava/lang/Module;Ljava/lang/ClassLoader;Ljava/lang/String;Ljava/lang/Class;"
    "Ljava/security/ProtectionDomain;[BZ)[B"};
inline constinit LibraryClass unmodifiableClassException{
    "java/lang/instrument/UnmodifiableClassException"};

inline constinit LibraryClass modules{"jdk/internal/module/Modules"};
inline constinit LibraryMethod transformedByAgent{modules, "transformedByAgent",
                                                  "(Ljava/lang/Module;)V"};

inline constinit LibraryClass jarFile{"java/util/jar/JarFile"};
inline constinit LibraryMethod openJar{jarFile, "<init>", "(Ljava/lang/String;Z)V"};
inline constinit LibraryMethod manifestEntry{jarFile, "getManEntry", "()Ljava/util/jar/JarEntry;"};
inline constinit LibraryMethod readEntry{jarFile, "getBytes", "(Ljava/util/zip/ZipEntry;)[B"};
inline constinit LibraryClass zipFile{"java/util/zip/ZipFile"};
inline constinit LibraryMethod closeJar{zipFile, "close", "()V"};
inline constinit LibraryClass urls{"sun/net/www/ParseUtil"};
inline constinit LibraryMethod decodeUrlPath{urls, "decode",
                                             "(Ljava/lang/String;)Ljava/lang/String;"};

// A system class loader that accepts agents declares this method.
inline constexpr std::string_view kAppendToClassPath = "appendToClassPathForInstrumentation";

}  // namespace breve::library::agents
