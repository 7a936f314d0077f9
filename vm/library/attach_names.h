// What the commands of tools that attach need of the class library.
#pragma once

#include "vm/library/core_names.h"
#include "vm/library/names.h"

namespace breve::library::attach {

inline constinit LibraryClass ioException{"java/io/IOException"};
inline constinit LibraryMethod describeObject{object, "toString", "()Ljava/lang/String;"};
inline constinit LibraryMethod runFinalization{system, "runFinalization", "()V"};
inline constinit LibraryMethod getProperty{system, "getProperty",
                                           "(Ljava/lang/String;)Ljava/lang/String;"};

inline constinit LibraryClass vmSupport{"jdk/internal/vm/VMSupport"};
inline constinit LibraryMethod systemPropertiesText{vmSupport, "serializePropertiesToByteArray",
                                                    "()[B"};
inline constinit LibraryMethod agentPropertiesText{vmSupport, "serializeAgentPropertiesToByteArray",
                                                   "()[B"};

inline constinit LibraryClass buffer{"java/nio/Buffer"};
inline constinit LibraryField<int64_t> addressOfBuffer{buffer, "address"};
inline constinit LibraryField<int32_t> capacityOfBuffer{buffer, "capacity"};

// Since JDK 21.
inline constinit LibraryClass threadDumper{"jdk/internal/vm/ThreadDumper"};
inline constinit LibraryMethod dumpThreads{threadDumper, "dumpThreads", "(Ljava/lang/String;Z)[B"};
inline constinit LibraryMethod dumpThreadsAsJson{threadDumper, "dumpThreadsToJson",
                                                 "(Ljava/lang/String;Z)[B"};

inline constinit LibraryClass jmxAgent{"jdk/internal/agent/Agent"};
inline constinit LibraryMethod startLocalJmx{jmxAgent, "startLocalManagementAgent", "()V"};
inline constinit LibraryMethod startRemoteJmx{jmxAgent, "startRemoteManagementAgent",
                                              "(Ljava/lang/String;)V"};
inline constinit LibraryMethod stopRemoteJmx{jmxAgent, "stopRemoteManagementAgent", "()V"};
inline constinit LibraryMethod jmxStatus{jmxAgent, "getManagementAgentStatus",
                                         "()Ljava/lang/String;"};

inline constinit LibraryClass arrays{"java/util/Arrays"};
inline constinit LibraryMethod asList{arrays, "asList", "([Ljava/lang/Object;)Ljava/util/List;"};
inline constinit LibraryClass argumentInfo{
    "com/sun/management/internal/DiagnosticCommandArgumentInfo"};
inline constinit LibraryMethod newArgumentInfo{
    argumentInfo, "<init>",
    "(Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;ZZZI)V"};
inline constinit LibraryClass commandInfo{"com/sun/management/internal/DiagnosticCommandInfo"};
inline constinit LibraryMethod newCommandInfo17{
    commandInfo, "<init>",
    "(Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;"
    "Ljava/lang/String;ZLjava/util/List;)V"};
inline constinit LibraryMethod newCommandInfo25{
    commandInfo, "<init>",
    "(Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;ZLjava/util/List;)V"};

// Under a security manager, a command needs `permission` and `action`.
inline Object* newCommandInfo(Thread& thread, Handle name, Handle description, Handle impact,
                              Handle permission, Handle action, Handle arguments) {
  return since(25) ? newCommandInfo25.construct(thread, name, description, impact, true, arguments)
                   : newCommandInfo17.construct(thread, name, description, impact, permission,
                                                action, nullptr, true, arguments);
}

}  // namespace breve::library::attach
