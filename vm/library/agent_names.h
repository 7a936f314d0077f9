// What agents need of the class library.
#pragma once

#include "vm/base/releases.h"
#include "vm/library/continuation_names.h"
#include "vm/library/core_names.h"
#include "vm/library/thread_names.h"

namespace breve::library::agents {

inline constinit LibraryField<int32_t> redefinitionCount{mirror, "classRedefinedCount"};

inline constinit LibraryClass modules{"jdk/internal/module/Modules"};
inline constinit LibraryMethod transformedByAgent{modules, "transformedByAgent",
                                                  "(Ljava/lang/Module;)V"};
inline constinit LibraryMethod loadModule{modules, "loadModule",
                                          "(Ljava/lang/String;)Ljava/lang/Module;"};
inline constinit LibraryMethod addReads{modules, "addReads",
                                        "(Ljava/lang/Module;Ljava/lang/Module;)V"};
inline constinit LibraryMethod addExports{
    modules, "addExports", "(Ljava/lang/Module;Ljava/lang/String;Ljava/lang/Module;)V"};
inline constinit LibraryMethod addOpens{
    modules, "addOpens", "(Ljava/lang/Module;Ljava/lang/String;Ljava/lang/Module;)V"};
inline constinit LibraryMethod addUses{modules, "addUses",
                                       "(Ljava/lang/Module;Ljava/lang/Class;)V"};
inline constinit LibraryMethod addProvides{
    modules, "addProvides", "(Ljava/lang/Module;Ljava/lang/Class;Ljava/lang/Class;)V"};
inline constinit LibraryField<Object*> moduleName{module, "name"};

inline constinit PlatformThreadField<Object*> groupOfThread{"group"};
inline constinit LibraryField<Object*> contextClassLoader{javaThread, "contextClassLoader"};
inline constinit LibraryMethod interruptThread{javaThread, "interrupt", "()V"};
inline constinit LibraryMethod virtualThreadGroup{javaThread, "virtualThreadGroup",
                                                  "()Ljava/lang/ThreadGroup;"};
inline constinit LibraryField<Object*> carrierThread{mountableThread, "carrierThread"};

inline constinit LibraryField<Object*> groupName{threadGroup, "name"};
inline constinit LibraryField<int32_t> groupMaxPriority{threadGroup, "maxPriority"};
inline constinit LibraryField<bool> groupIsDaemon{threadGroup, "daemon"};
inline constinit LibraryField<Object*> subgroups17{threadGroup, "groups"};
inline constinit LibraryMethod subgroups21{threadGroup, "subgroupsAsArray",
                                           "()[Ljava/lang/ThreadGroup;"};

// It may be null, and so may its elements.
inline Array* subgroupsOf(Thread& thread, Handle group) {
  return static_cast<Array*>(since(21) ? subgroups21.call<Object*>(thread, group)
                                       : subgroups17.get(group));
}

// A system class loader that accepts agents declares this method.
inline constexpr std::string_view kAppendToClassPath = "appendToClassPathForInstrumentation";

}  // namespace breve::library::agents
