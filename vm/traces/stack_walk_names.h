// java.lang.StackWalker: the buffers that the VM fills, and the call that hands them over.
#pragma once

#include "vm/invoke/member_name.h"
#include "vm/traces/stack_trace.h"

namespace breve::library {

inline constinit LibraryClass stackWalker{"java/lang/StackWalker"};
inline constinit LibraryClass abstractStackWalker{
    "java/lang/StackStreamFactory$AbstractStackWalker"};
inline constinit LibraryMethod doStackWalk{abstractStackWalker, "doStackWalk",
                                           "(JIIII)Ljava/lang/Object;"};

inline constinit LibraryClass stackFrameInfo{"java/lang/StackFrameInfo"};
inline constinit LibraryField<uint32_t> stackFrameMethod{stackFrameInfo, "vmMethod"};
inline constinit LibraryField<int32_t> stackFrameBci{stackFrameInfo, "bci"};
// Until JDK 21.
inline constinit LibraryField<Object*> stackFrameMember{stackFrameInfo, "memberName"};
// Since JDK 25.
inline constinit LibraryField<Object*> stackFrameName{stackFrameInfo, "name"};
inline constinit LibraryField<Object*> stackFrameType{stackFrameInfo, "type"};
inline constinit LibraryClass classFrameInfo{"java/lang/ClassFrameInfo"};
inline constinit LibraryField<Object*> classFrameHolder{classFrameInfo, "classOrMemberName"};
inline constinit LibraryField<uint32_t> classFrameFlags{classFrameInfo, "flags"};
inline constinit LibraryClass resolvedMethodName{"java/lang/invoke/ResolvedMethodName"};
inline constinit LibraryField<Object*> resolvedMethodHolder{resolvedMethodName, "vmholder"};

inline constinit LibraryClass liveStackFrameInfo{"java/lang/LiveStackFrameInfo"};
inline constinit LibraryField<Object*> liveFrameMonitors{liveStackFrameInfo, "monitors"};
inline constinit LibraryField<Object*> liveFrameLocals{liveStackFrameInfo, "locals"};
inline constinit LibraryField<Object*> liveFrameOperands{liveStackFrameInfo, "operands"};
inline constinit LibraryField<int32_t> liveFrameMode{liveStackFrameInfo, "mode"};
inline constexpr int32_t kInterpretedMode = 1;
inline constexpr int32_t kCompiledMode = 2;
inline constinit LibraryClass primitiveSlot{"java/lang/LiveStackFrameInfo$PrimitiveSlot64"};
inline constinit LibraryField<int64_t> primitiveSlotValue{primitiveSlot, "value"};

// The index just past the last element of the buffer that a batch of frames may fill.
inline int32_t endOfBatch(int32_t start, int32_t size) { return since(25) ? size : start + size; }

// Tells the walker that its first batch lies in the buffer from `start` to `end`.
inline Object* beginStackWalk(Thread& thread, Handle walker, int64_t anchor, int32_t skipped,
                              int32_t size, int32_t start, int32_t end) {
  return doStackWalk.call<Object*>(thread, walker, anchor, skipped, since(25) ? end - start : size,
                                   start, end);
}

inline void setClassFrame(Object* info, Object* holder, const Method& method) {
  constexpr uint32_t kWalkersOwnFlags = 0xff000000;
  uint32_t flags = (classFrameFlags.get(info) & kWalkersOwnFlags) | method.flags.bits;
  if (method.hints.has(Hint::kCallerSensitive)) flags |= MemberNameFlags::kCallerSensitive;
  if (isHiddenFrame(method)) flags |= MemberNameFlags::kHidden;
  classFrameHolder.set(info, holder);
  classFrameFlags.set(info, flags);
}

// For a walk that asks only for classes.
inline void putFrameClass(Array* buffer, int32_t index, const Method& method) {
  if (since(25)) {
    setClassFrame(buffer->at(index), method.holder->mirror, method);
  } else {
    buffer->put(index, method.holder->mirror);
  }
}

inline constinit LibraryMethod describeStackFrame{stackFrameInfo, "toStackTraceElement",
                                                  "()Ljava/lang/StackTraceElement;"};

// `info` is a StackFrameInfo, and keeps the method's class loaded from here on.
inline void setFrameMethod(Thread& thread, Handle info, Method& method) {
  stackFrameMethod.set(info, nearAddress(&method));
  if (since(25)) {
    Object* resolved = resolvedMethodName.allocate(thread);
    resolvedMethodHolder.set(resolved, method.holder->mirror);
    setClassFrame(info.get(), resolved, method);
  } else {
    describeMethod(Rooted(thread, stackFrameMember.get(info)), method);
  }
}

inline const Method& methodOfFrame(Handle info) {
  return *reinterpret_cast<const Method*>(uintptr_t{stackFrameMethod.get(info)});
}

}  // namespace breve::library
