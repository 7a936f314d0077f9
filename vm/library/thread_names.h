// Threads, their groups, and signals.
#pragma once

#include "vm/library/names.h"

namespace breve::library {

inline constinit LibraryClass javaThread{"java/lang/Thread"};
inline constinit LibraryField<Object*> threadName{javaThread, "name"};
inline constinit LibraryField<int64_t> threadId{javaThread, "tid"};
inline constinit LibraryField<int32_t> threadPriority{javaThread, "priority"};
inline constinit LibraryField<bool> threadDaemon{javaThread, "daemon"};
inline constinit LibraryField<bool> threadInterrupted{javaThread, "interrupted"};
inline constinit LibraryField<bool> threadStillborn{javaThread, "stillborn"};
inline constinit LibraryField<int64_t> threadPeer{javaThread, "eetop"};  // the Thread, while alive
inline constinit LibraryField<int64_t> threadStackSize{javaThread, "stackSize"};
inline constinit LibraryField<int32_t> threadStatus{javaThread, "threadStatus"};
inline constinit LibraryField<Object*> threadParkBlocker{javaThread, "parkBlocker"};
inline constinit LibraryField<Object*> threadInheritedContext{javaThread,
                                                              "inheritedAccessControlContext"};
inline constinit LibraryMethod newNamedThread{javaThread, "<init>",
                                              "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V"};
inline constinit LibraryMethod newNumberedThread{javaThread, "<init>",
                                                 "(Ljava/lang/ThreadGroup;Ljava/lang/Runnable;)V"};
inline constinit LibraryMethod threadRun{javaThread, "run", "()V"};
inline constinit LibraryMethod threadExit{javaThread, "exit", "()V"};
inline constinit LibraryMethod dispatchUncaughtException{javaThread, "dispatchUncaughtException",
                                                         "(Ljava/lang/Throwable;)V"};

inline constinit LibraryClass threadGroup{"java/lang/ThreadGroup"};
inline constinit LibraryField<Object*> threadGroupParent{threadGroup, "parent"};
inline constinit LibraryMethod newSystemThreadGroup{threadGroup, "<init>", "()V"};
inline constinit LibraryMethod newThreadGroup{threadGroup, "<init>",
                                              "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V"};
inline constinit LibraryMethod threadGroupAdd{threadGroup, "add", "(Ljava/lang/Thread;)V"};

inline constinit LibraryClass javaSignal{"jdk/internal/misc/Signal"};
inline constinit LibraryMethod dispatchSignal{javaSignal, "dispatch", "(I)V"};

}  // namespace breve::library
