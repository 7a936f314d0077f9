// The library's own way to take its class loaders and boot layer from an earlier run.
#pragma once

#include "vm/library/core_names.h"

namespace breve::library::archive {

inline constinit LibraryClass loaders{"jdk/internal/loader/ArchivedClassLoaders"};
inline constinit LibraryField<Object*> savedLoaders{loaders, "archivedClassLoaders"};

inline constinit LibraryClass layer{"jdk/internal/module/ArchivedBootLayer"};
inline constinit LibraryMethod offerLayer{layer, "archive", "(Ljava/lang/ModuleLayer;)V"};
inline constinit LibraryField<Object*> bootLayer{system, "bootLayer"};

// It takes a static field from `loaders`.
inline constinit LibraryClass builtinLoader{"jdk/internal/loader/BuiltinClassLoader"};

// Fields of a loader that the library fills afresh.
inline constexpr NameAndType kClassPathField{"ucp", "Ljdk/internal/loader/URLClassPath;"};
inline constexpr NameAndType kValuesField{"classLoaderValueMap",
                                          "Ljava/util/concurrent/ConcurrentHashMap;"};

// Properties with these prefixes change how the module system starts.
inline constexpr auto kModuleProperties = std::to_array<std::string_view>(
    {"jdk.module.", "jdk.system.module.", "jdk.boot.class.path.", "java.home"});
// The library warns of these as it builds a layer, and so would not in a later run.
inline constexpr std::string_view kIncubatorPrefix = "jdk.incubator.";

}  // namespace breve::library::archive
