// Threads, their groups, and signals.
#pragma once

#include "vm/library/names.h"

namespace breve::library {

inline constinit LibraryClass javaThread{"java/lang/Thread"};
inline constinit LibraryField<Object*> threadName{javaThread, "name"};
inline constinit LibraryField<int64_t> threadId{javaThread, "tid"};
inline constinit LibraryField<bool> threadInterrupted{javaThread, "interrupted"};
inline constinit LibraryField<bool> threadStillborn{javaThread, "stillborn"};
inline constinit LibraryField<int64_t> threadPeer{javaThread, "eetop"};  // the Thread, while alive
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

// Since JDK 21, what only platform threads have lies in an object of its own.
inline constinit LibraryClass threadHolderClass{"java/lang/Thread$FieldHolder"};
inline constinit LibraryField<Object*> threadHolder{javaThread, "holder"};

// Reads as zero and ignores stores while there is no such object.
template <typename T>
class PlatformThreadField {
 public:
  constexpr explicit PlatformThreadField(std::string_view name)
      : inThread_(javaThread, name), inHolder_(threadHolderClass, name) {}

  T get(Object* thread) const {
    const void* place = placeIn(thread);
    return place == nullptr ? T{} : loadAt<T>(place);
  }
  T get(Handle thread) const { return get(thread.get()); }
  void set(Object* thread, T value) const {
    if (void* place = placeIn(thread)) storeAt<T>(place, value, std::memory_order_release);
  }
  void set(Handle thread, T value) const { set(thread.get(), value); }

 private:
  void* placeIn(Object* thread) const {
    if (!since(21)) return thread->addressOf(inThread_.offset());
    Object* holder = threadHolder.get(thread);
    return holder == nullptr ? nullptr : holder->addressOf(inHolder_.offset());
  }

  LibraryField<T> inThread_;
  LibraryField<T> inHolder_;
};

inline constinit PlatformThreadField<int32_t> threadPriority{"priority"};
inline constinit PlatformThreadField<bool> threadDaemon{"daemon"};
inline constinit PlatformThreadField<int64_t> threadStackSize{"stackSize"};
inline constinit PlatformThreadField<int32_t> threadStatus{"threadStatus"};

// Only JDK 17 can stop a thread.
inline bool wasStoppedBeforeStart(Handle thread) {
  return !since(21) && threadStillborn.get(thread);
}

inline constinit LibraryClass virtualThread{"java/lang/BaseVirtualThread"};

inline constinit LibraryClass threadGroup{"java/lang/ThreadGroup"};
inline constinit LibraryField<Object*> threadGroupParent{threadGroup, "parent"};
inline constinit LibraryMethod newSystemThreadGroup{threadGroup, "<init>", "()V"};
inline constinit LibraryMethod newThreadGroup{threadGroup, "<init>",
                                              "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V"};
inline constinit LibraryMethod threadGroupAdd{threadGroup, "add", "(Ljava/lang/Thread;)V"};

// Since JDK 21 a group keeps no list of its threads.
inline void addToGroup(Thread& thread, Handle group, Handle member) {
  if (!since(21)) threadGroupAdd.call(thread, group, member);
}

inline constinit LibraryClass javaSignal{"jdk/internal/misc/Signal"};
inline constinit LibraryMethod dispatchSignal{javaSignal, "dispatch", "(I)V"};

}  // namespace breve::library
