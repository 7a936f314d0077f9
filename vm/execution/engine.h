// What the machine asks of the compilers above it.
#pragma once

#include <atomic>
#include <cstdint>
#include <span>

#include "vm/base/events.h"
#include "vm/execution/frames.h"
#include "vm/model/slot.h"

namespace breve {

class FrameBatch;
class StoppedWorld;
class Thread;
struct Field;
struct SuspensionPoint;

// What a frame is doing when its continuation is suspended.
enum class Standing : uint8_t { kInCall, kEntersMonitor, kInNativeMethod };

// A local of a compiled frame on the stack of `owner`, which is the caller or is held.
struct CompiledLocal {
  Thread& owner;
  ExitFrame* callee;
  uint32_t inlinedDepth;  // how many of the frame's methods are newer
  uint32_t slot;          // as in a FrameImage, so a read can also name an operand
  bool isReference;
};

class Engine {
 public:
  virtual ~Engine() = default;

  // Gives a bytecode or native method, which has a body, its own entry. False if it cannot.
  // Not a safepoint.
  virtual bool compile(Method& method, CompileReason reason) = 0;

  // These two run compiled code, and leave what it throws pending. They use `slots` up before
  // the first safepoint.
  virtual Slot call(Thread& thread, Method& method, Slot* slots) = 0;
  // `slots` holds the locals, the object that a synchronized method has locked, and the operands.
  virtual Slot enterLoop(Thread& thread, Method& method, uint32_t bci,
                         std::span<const Slot> slots) = 0;

  // Each walks the compiled frames from `exit` to the C++ that called them, and moves `exit` on to
  // the next older run of compiled frames with no interpreted frame between, or to null.
  virtual bool visitFrames(ExitFrame*& exit, FrameVisitor visit, FrameDetail detail) = 0;
  virtual void visitRoots(ExitFrame*& exit, RootVisitor visit) = 0;
  // Adds them to `batch`, except for a `newest` native method. False at any other native method.
  virtual bool gatherFrames(ExitFrame*& exit, Standing newest, FrameBatch& batch) = 0;

  // Takes the chunk's newest frame out and runs the rest of it, as `call` would. It gets the
  // pending exception, or else `result` if it awaits one.
  virtual Slot resumeFrame(Thread& thread, const SuspensionPoint& point, Object* chunk,
                           Slot result) = 0;
  // `slots` is a copy of the frame.
  virtual bool visitFrozenFrame(const SuspensionPoint& point, Slot* slots, FrameVisitor visit,
                                FrameDetail detail) = 0;

  // The first override of a method on which code relies is being linked. A safepoint.
  virtual void methodIsOverridden(Thread& thread, const Method& method) = 0;
  // A final field whose value code has folded is about to be written. A safepoint.
  virtual void fieldIsRewritten(Thread& thread, const Field& field) = 0;
  // Calls `storeTarget` once no code relies on the site's old target. A safepoint.
  virtual void changeCallSite(Thread& thread, Handle site, FunctionRef<void()> storeTarget) = 0;

  // Has each optimized frame of a stopped thread that refers to `object` read its fields anew.
  virtual void forgetLoadsFrom(const ThreadState& thread, Object* object) = 0;

  // Runs `change` with the world stopped. Then drops all code that has an instruction of a method
  // that `isAffected`, and has its frames go on in the interpreter. A safepoint.
  virtual void changeMethods(Thread& thread, FunctionRef<void(const StoppedWorld&)> change,
                             FunctionRef<bool(const Method&)> isAffected) = 0;

  // For a thread that has become observed (Thread::isObserved), and is the caller or stopped.
  virtual void interpretFrames(Thread& thread) = 0;

  // A safepoint, as it may make the objects that the optimizer removed. The frame then goes on in
  // the interpreter, with those objects.
  virtual Slot readLocal(Thread& thread, const CompiledLocal& local) = 0;
  // The value takes effect when the frame goes on, in the interpreter. False if it is returning.
  virtual bool writeLocal(const CompiledLocal& local, Slot value) = 0;

  // Frees the code that will not run again, so that the objects it names can die.
  virtual void freeRetiredCode(const StoppedWorld& world) = 0;
  // Drops the code of other classes that names a dying one. The world is stopped.
  virtual void forgetClasses(FunctionRef<bool(const Class&)> isDying) = 0;
  // The method's class is being unloaded.
  virtual void discardCode(Method& method) = 0;
};

// Set once an agent has had frames leave their code. Until then nothing needs to look for such
// frames.
inline constinit std::atomic<bool> agentsHaveIntervened = false;

// Null when only the interpreter runs.
inline constinit Engine* engine = nullptr;

}  // namespace breve
