// What changes while a thread is on the other side of the border between the VM and native code.
#pragma once

#include "runtime/jni/float_mode.h"
#include "vm/threads/thread.h"

namespace breve::runtime {

// While it exists, a thread runs the class library's native code. That may start another library,
// whose JNI_OnLoad may leave any floating-point mode.
class LibraryNativesRegion {
 public:
  explicit LibraryNativesRegion(Thread& thread) : safe_(thread) {}
  LibraryNativesRegion(const LibraryNativesRegion&) = delete;
  LibraryNativesRegion& operator=(const LibraryNativesRegion&) = delete;
  ~LibraryNativesRegion() { FloatMode().install(); }

 private:
  SafeRegion safe_;
};

// While it exists, a thread runs the program's native code. The mark is set while the thread is
// still running and cleared before it waits to run again, so a stopped world sees it rightly.
class ProgramNativesRegion {
 public:
  explicit ProgramNativesRegion(Thread& thread) : thread_(thread) {
    thread_.runsProgramNatives.store(true, std::memory_order_relaxed);
    thread_.enterSafeRegion();
  }
  ProgramNativesRegion(const ProgramNativesRegion&) = delete;
  ProgramNativesRegion& operator=(const ProgramNativesRegion&) = delete;
  ~ProgramNativesRegion() {
    thread_.runsProgramNatives.store(false, std::memory_order_release);
    thread_.leaveSafeRegion();
  }

 private:
  Thread& thread_;
  ProgramFloatMode floatMode_;
};

// While it exists, a thread that came from native code is running.
class RunningRegion {
 public:
  explicit RunningRegion(Thread& thread)
      : thread_(thread),
        wasInProgramNatives_(thread.runsProgramNatives.load(std::memory_order_relaxed)) {
    thread_.runsProgramNatives.store(false, std::memory_order_release);
    thread_.leaveSafeRegion();
  }
  RunningRegion(const RunningRegion&) = delete;
  RunningRegion& operator=(const RunningRegion&) = delete;
  ~RunningRegion() {
    thread_.runsProgramNatives.store(wasInProgramNatives_, std::memory_order_relaxed);
    thread_.enterSafeRegion();
  }

 private:
  Thread& thread_;
  bool wasInProgramNatives_;
  JavaFloatMode floatMode_;
};

}  // namespace breve::runtime
