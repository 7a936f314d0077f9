// What changes while a thread is on the other side of the border between the VM and native code.
#pragma once

#include <utility>

#include "runtime/jni/float_mode.h"
#include "vm/threads/thread.h"

namespace breve::runtime {

// Whether the calling thread is in a BaseNativesRegion, and not back in the VM.
[[gnu::tls_model("initial-exec")]] inline constinit thread_local bool runsBaseNatives = false;

// While it exists, a thread runs native code of java.base that starts no other library. That code
// leaves the floating-point mode alone, which spares reading it.
class BaseNativesRegion {
 public:
  explicit BaseNativesRegion(Thread& thread) : thread_(thread) {
    runsBaseNatives = true;
    thread_.enterSafeRegionLightly();
  }
  BaseNativesRegion(const BaseNativesRegion&) = delete;
  BaseNativesRegion& operator=(const BaseNativesRegion&) = delete;
  ~BaseNativesRegion() {
    runsBaseNatives = false;
    thread_.leaveSafeRegion();
  }

 private:
  Thread& thread_;
};

// While it exists, a thread runs other native code of the class library. That may start another
// library, whose JNI_OnLoad may leave any floating-point mode.
class LibraryNativesRegion {
 public:
  explicit LibraryNativesRegion(Thread& thread) : thread_(thread) {
    thread_.enterSafeRegionLightly();
  }
  LibraryNativesRegion(const LibraryNativesRegion&) = delete;
  LibraryNativesRegion& operator=(const LibraryNativesRegion&) = delete;
  ~LibraryNativesRegion() {
    FloatMode().install();
    thread_.leaveSafeRegion();
  }

 private:
  Thread& thread_;
};

// While it exists, a thread runs the program's native code. The mark is set while the thread is
// still running and cleared before it waits to run again, so a stopped world sees it rightly.
class ProgramNativesRegion {
 public:
  explicit ProgramNativesRegion(Thread& thread) : thread_(thread) {
    thread_.runsProgramNatives.store(true, std::memory_order_relaxed);
    thread_.enterSafeRegionLightly();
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
    runsBaseNatives = wasInBaseNatives_;
    thread_.runsProgramNatives.store(wasInProgramNatives_, std::memory_order_relaxed);
    thread_.enterSafeRegionLightly();
  }

 private:
  Thread& thread_;
  bool wasInProgramNatives_;
  bool wasInBaseNatives_ = std::exchange(runsBaseNatives, false);
  JavaFloatMode floatMode_{wasInBaseNatives_};
};

}  // namespace breve::runtime
