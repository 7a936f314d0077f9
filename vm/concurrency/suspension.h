// Making other threads rest. One that must (Thread::mustRest) runs no bytecode and keeps its frames
// as they are: it waits at its next poll, or where it would leave a safe region.
#pragma once

#include "vm/base/function_ref.h"
#include "vm/model/handle.h"
#include "vm/threads/thread.h"

namespace breve {

// Calls `change` with each chosen thread while it is stopped, and then has it act on its flags.
// Returns when those that are suspended rest, or have put that off for too long. The caller does
// not rest here itself.
void changeSuspensions(Thread& caller, FunctionRef<bool(const Thread&)> isChosen,
                       FunctionRef<void(Thread&)> change);

// For Thread.suspend and Thread.resume.
void setSuspended(Thread& caller, Handle javaThread, bool suspended);

// Keeps a thread's frames still while the holder reads or changes them. Unlike a Handshake, it lets
// the holder allocate.
class HeldThread {
 public:
  // At most one thread is chosen, which may be the holder.
  HeldThread(Thread& holder, FunctionRef<bool(const Thread&)> isChosen);
  HeldThread(const HeldThread&) = delete;
  HeldThread& operator=(const HeldThread&) = delete;
  ~HeldThread();

  // Null if none was chosen, or it would not rest.
  Thread* get() const { return held_; }

 private:
  Thread& holder_;
  DeferredSuspension deferred_;
  Thread* held_ = nullptr;
};

}  // namespace breve
