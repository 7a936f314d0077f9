// Continuations, virtual threads and scoped values, which the library has since JDK 21.
#pragma once

#include "vm/library/stack_names.h"
#include "vm/library/thread_names.h"

namespace breve::library {

inline bool hasContinuations() { return since(21); }

inline constinit LibraryClass continuation{"jdk/internal/vm/Continuation"};
inline constinit LibraryField<Object*> continuationScope{continuation, "scope"};
inline constinit LibraryField<Object*> continuationChunk{continuation, "tail"};
inline constinit LibraryMethod enterContinuation{continuation, "enter",
                                                 "(Ljdk/internal/vm/Continuation;Z)V"};
// The native method that lies below a running continuation's frames.
inline constexpr std::string_view kContinuationEntry = "enterSpecial";

// The library takes a chunk for empty when `sp` is zero. The rest of its meaning is the VM's.
inline constinit LibraryClass stackChunk{"jdk/internal/vm/StackChunk"};
inline constinit LibraryField<uint32_t> chunkWordCount{stackChunk, "sp"};
inline constinit LibraryField<uint32_t> chunkReferenceCount{stackChunk, "size"};
inline constinit LibraryField<Object*> chunkWords{stackChunk, "vmWords"};
inline constinit LibraryField<Object*> chunkReferences{stackChunk, "vmReferences"};
inline constinit LibraryField<Object*> chunkLocks{stackChunk, "vmLocks"};
inline constinit LibraryField<int64_t> chunkContender{stackChunk, "vmContender"};

// Why a continuation cannot yield, as Continuation.pinnedReason reads it.
enum class PinReason : uint8_t { kNone = 0, kCriticalSection = 2, kNative = 3, kMonitor = 4 };

inline constinit LibraryClass mountableThread{"java/lang/VirtualThread"};
inline constinit LibraryField<Object*> threadCarrier{mountableThread, "carrierThread"};
inline constinit LibraryField<Object*> threadContinuation{mountableThread, "cont"};
// These serve monitors, if Release::unmountsInMonitors.
inline constinit LibraryField<int32_t> virtualState{mountableThread, "state"};
inline constinit LibraryField<bool> virtualIsNotified{mountableThread, "notified"};
inline constinit LibraryField<int64_t> virtualTimeout{mountableThread, "timeout"};  // milliseconds
inline constinit LibraryField<bool> virtualIsToUnblock{mountableThread, "onWaitingList"};
inline constinit LibraryField<Object*> virtualNextToUnblock{mountableThread, "next"};

// JDK 25's. The VM sets those that end in -ing, and the library the others.
enum class VirtualState : uint8_t {
  kNew = 0,
  kParked = 4,
  kTimedParked = 7,
  kBlocking = 12,
  kBlocked = 13,
  kWaiting = 15,
  kWait = 16,
  kTimedWaiting = 17,
  kTimedWait = 18,
  kTerminated = 99,
};

inline ThreadStatus statusWhileUnmounted(Object* thread) {
  // This drops the bit that marks a thread whose stack is being read.
  switch (static_cast<VirtualState>(virtualState.get(thread))) {
    case VirtualState::kNew: return ThreadStatus::kNew;
    case VirtualState::kParked: return ThreadStatus::kParked;
    case VirtualState::kTimedParked: return ThreadStatus::kTimedParked;
    case VirtualState::kBlocking:
    case VirtualState::kBlocked: return ThreadStatus::kBlocked;
    case VirtualState::kWait: return ThreadStatus::kWaiting;
    case VirtualState::kTimedWait: return ThreadStatus::kTimedWaiting;
    case VirtualState::kTerminated: return ThreadStatus::kTerminated;
    default: return ThreadStatus::kRunnable;
  }
}

// One thread of a dump, since JDK 25.
inline constinit LibraryClass threadSnapshot{"jdk/internal/vm/ThreadSnapshot"};
inline constinit LibraryField<Object*> snapshotName{threadSnapshot, "name"};
inline constinit LibraryField<int32_t> snapshotStatus{threadSnapshot, "threadStatus"};
inline constinit LibraryField<Object*> snapshotCarrier{threadSnapshot, "carrierThread"};
inline constinit LibraryField<Object*> snapshotTrace{threadSnapshot, "stackTrace"};
inline constinit LibraryField<Object*> snapshotLocks{threadSnapshot, "locks"};
inline constinit LibraryField<int32_t> snapshotBlockerType{threadSnapshot, "blockerTypeOrdinal"};
inline constinit LibraryField<Object*> snapshotBlocker{threadSnapshot, "blockerObject"};
enum class BlockerType : uint8_t { kParkBlocker, kWaitingToLock, kWaitingOn };
inline constinit LibraryClass snapshotLock{"jdk/internal/vm/ThreadSnapshot$ThreadLock"};
inline constinit LibraryField<int32_t> snapshotLockDepth{snapshotLock, "depth"};
inline constinit LibraryField<Object*> snapshotLockObject{snapshotLock, "obj"};
inline constinit LibraryMethod formatStackTrace{
    traceElement, "of", "([Ljava/lang/StackTraceElement;)[Ljava/lang/StackTraceElement;"};

// Null makes the library ask the VM to find them on the stack.
inline constinit LibraryField<Object*> threadScopedBindings{javaThread, "scopedValueBindings"};
inline constinit LibraryClass scopedValueCarrier{"java/lang/ScopedValue$Carrier"};
// In that class and in Thread, the method whose first parameter is the bindings in force.
inline constexpr std::string_view kRunWithBindings = "runWith";

}  // namespace breve::library
