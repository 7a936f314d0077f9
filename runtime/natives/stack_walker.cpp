// java.lang.StackWalker. The frames below a walk cannot change while it lasts. Most walks want only
// a few, so they are noted in growing portions, and described to the library in batches.
#include <fmt/core.h>

#include <algorithm>

#include "runtime/binding/builtin.h"
#include "runtime/binding/object_arrays.h"
#include "runtime/management/lock_depths.h"
#include "vm/concurrency/monitor.h"
#include "vm/continuations/continuation.h"
#include "vm/continuations/frozen_stack.h"
#include "vm/execution/upcalls.h"
#include "vm/methods/method_body.h"
#include "vm/objects/strings.h"
#include "vm/threads/rooted_list.h"
#include "vm/traces/stack_trace.h"
#include "vm/traces/stack_walk_names.h"

namespace breve::runtime {
namespace {

// The bits of StackStreamFactory's modes.
constexpr int64_t kClassesOnly = 0x2;
constexpr int64_t kCallerClass = 0x4;
constexpr int64_t kShowHidden = 0x20;
constexpr int64_t kLiveFrames = 0x100;

constexpr size_t kFirstPortion = 16;
constexpr size_t kPortionGrowth = 4;

// A walk lasts as long as its native method's frame, which keeps a virtual thread on its carrier.
constinit thread_local size_t openWalks = 0;

// The frames below the walker's own. The library knows its address as the "anchor".
class Walk {
 public:
  // Of the calling thread, out to the continuation of `scope`.
  Walk(Thread& thread, bool showsHidden, Handle scope)
      : thread_(thread), showsHidden_(showsHidden), scope_(scope) {}
  Walk(const Walk&) = delete;
  Walk& operator=(const Walk&) = delete;
  ~Walk() { --openWalks; }

  // Starts again, with the frames of a continuation that is not running.
  void turnTo(Handle suspended) {
    next_ = 0;
    note(SIZE_MAX, [&](FrameVisitor add) {
      visitFrozenFrames(library::continuationChunk.get(suspended), add);
    });
  }

  // Null at the end.
  const Frame* peek() {
    if (next_ >= frames_.size() && !isComplete_) {
      note(std::max(kFirstPortion, kPortionGrowth * next_),
           [&](FrameVisitor add) { visitFromOwnFrame(add); });
    }
    return next_ < frames_.size() ? &frames_[next_] : nullptr;
  }
  void skip(size_t count) { next_ += count; }

  // For a walk of a virtual thread that shows no hidden frames.
  void findMonitors() {
    firstLock_ = virtualContinuationOn(thread_)->locksBelow();
    lockDepths_ = depthsOfLocks(thread_.heldLocks().size() - firstLock_, [&](FrameVisitor visit) {
      visitBelowWalker([&](FrameVisitor all) { visitFromOwnFrame(all); }, visit);
    });
  }

  // Those that the frame at `peek` holds, after findMonitors.
  Array* newMonitorArray() const {
    RootedList monitors(thread_);
    for (size_t i = 0; i < lockDepths_.size(); ++i) {
      if (std::cmp_equal(lockDepths_[i], next_)) {
        monitors.add(lockedObject(thread_.heldLocks()[firstLock_ + i]));
      }
    }
    return newArrayOf(thread_, library::object, monitors.handles());
  }

 private:
  // Above that lie the frames of the walk's consumer, which may have begun walks of its own.
  void visitFromOwnFrame(FrameVisitor visit) const {
    const Class* traverser = library::abstractStackWalker.ifLoaded();
    size_t walksToPass = openWalks - level_ + 1;
    const auto pass = [&](const Frame& frame) {
      if (walksToPass == 0) return visit(frame);
      const Method& method = *frame.method;
      if (method.holder == traverser && method.name() == "callStackWalk") --walksToPass;
      return true;
    };
    forEachFrameWithFrozen(thread_, pass, FrameDetail::kPlace, scope_.get());
  }

  static void visitBelowWalker(FunctionRef<void(FrameVisitor)> visitFrames, FrameVisitor visit) {
    const Class* walker = library::stackWalker.ifLoaded();
    const Class* traverser = library::abstractStackWalker.ifLoaded();
    bool inWalker = true;
    visitFrames([&](const Frame& frame) {
      const Class* holder = frame.method->holder;
      inWalker = inWalker && (holder == walker || holder->isSubtypeOf(*traverser));
      return inWalker || visit(frame);
    });
  }

  void note(size_t most, FunctionRef<void(FrameVisitor)> visitFrames) {
    frames_.clear();
    visitBelowWalker(visitFrames, [&](const Frame& frame) {
      if (showsHidden_ || !isHiddenFrame(*frame.method)) frames_.push_back(frame);
      return frames_.size() < most;
    });
    isComplete_ = frames_.size() < most;
  }

  Thread& thread_;
  const bool showsHidden_;
  const Handle scope_;
  const size_t level_ = ++openWalks;
  std::vector<Frame> frames_;
  bool isComplete_ = false;
  size_t next_ = 0;  // the first that is yet to be described
  size_t firstLock_ = 0;
  std::vector<int32_t> lockDepths_;  // for the entries of the lock stack from that one on
};

void describeToWalker(Thread& thread, Handle info, const Frame& frame) {
  const bool isNative = frame.method->flags.isNative();
  library::stackFrameBci.set(
      info, isNative ? 0 : static_cast<int32_t>(classFileBci(*frame.method, frame.bci)));
  library::setFrameMethod(thread, info, *frame.method);
  if (frame.method->version == nullptr) return;
  // Nothing in `info` keeps a later version loaded, so its line is looked up now.
  library::describeStackFrame.call(thread, info);
  library::setFrameMethod(thread, info, frame.method->canonical());
}

// Returns the index after the last one filled.
int32_t fetchStackFrames(Thread& thread, Handle /*self*/, int64_t mode, int64_t anchor,
                         int32_t batchSize, int32_t start, Handle buffer) {
  Walk& walk = *reinterpret_cast<Walk*>(anchor);
  const int32_t end = std::min(library::endOfBatch(start, batchSize), buffer.array()->length);
  int32_t index = start;
  for (; index < end; ++index, walk.skip(1)) {
    const Frame* frame = walk.peek();
    if (frame == nullptr) break;
    if ((mode & kClassesOnly) != 0) {
      library::putFrameClass(buffer.array(), index, *frame->method);
    } else {
      const Rooted info(thread, buffer.array()->at(index));
      describeToWalker(thread, info, *frame);
      if ((mode & kLiveFrames) != 0) {
        Array* monitors = walk.newMonitorArray();
        library::liveFrameMonitors.set(info, monitors);
      }
    }
  }
  return index;
}

int32_t fetchAndCount(Thread& thread, Handle self, int32_t mode, int64_t anchor,
                      int32_t /*lastCount*/, int32_t batchSize, int32_t start, Handle buffer) {
  return fetchStackFrames(thread, self, mode, anchor, batchSize, start, buffer) - start;
}

// Locals and operands are not filled in, so a caller that might read them is refused.
void requireOnlyMonitorsAreWanted(Thread& thread, const Frame* caller) {
  if (caller == nullptr || caller->method->holder->name != library::kPinnedThreadPrinter ||
      virtualContinuationOn(thread) == nullptr) {
    raise(thread, library::unsupportedOperationException, "Breve does not support LiveStackFrame");
  }
}

template <typename Mode>
Object* walkWithin(Thread& thread, Handle self, Mode mode, int32_t skipped, Handle scope,
                   Handle suspended, int32_t batchSize, int32_t start, Handle buffer) {
  Walk walk(thread, (mode & kShowHidden) != 0, scope);
  if (suspended) walk.turnTo(suspended);
  if ((mode & kLiveFrames) != 0) {
    requireOnlyMonitorsAreWanted(thread, walk.peek());
    walk.findMonitors();
  }
  walk.skip(skipped);
  if ((mode & kCallerClass) != 0 && walk.peek() != nullptr) {
    const Method& asker = *walk.peek()->method;
    if (asker.hints.has(Hint::kCallerSensitive)) {
      raise(thread, library::unsupportedOperationException,
            fmt::format("StackWalker::getCallerClass called from @CallerSensitive {} method",
                        sourceMethodName(asker.holder->name, asker.name(), asker.descriptor())));
    }
  }
  const auto anchor = reinterpret_cast<int64_t>(&walk);
  const int32_t end = fetchStackFrames(thread, self, mode, anchor, batchSize, start, buffer);
  return library::beginStackWalk(thread, self, anchor, skipped, batchSize, start, end);
}

Object* callStackWalk(Thread& thread, Handle self, int64_t mode, int32_t skipped, int32_t batchSize,
                      int32_t start, Handle buffer) {
  return walkWithin(thread, self, mode, skipped, {}, {}, batchSize, start, buffer);
}

void goOnWith(Thread& /*thread*/, Handle /*self*/, int64_t anchor, Handle /*buffer*/,
              Handle suspended) {
  reinterpret_cast<Walk*>(anchor)->turnTo(suspended);
}

const Builtins walkerBuiltins{
    "java/lang/StackStreamFactory$AbstractStackWalker",
    {builtin<callStackWalk>("callStackWalk", "(JIII[Ljava/lang/Object;)Ljava/lang/Object;"),
     builtin<walkWithin<int64_t>>("callStackWalk",
                                  "(JILjdk/internal/vm/ContinuationScope;Ljdk/internal/vm/"
                                  "Continuation;II[Ljava/lang/Object;)Ljava/lang/Object;"),
     builtin<walkWithin<int32_t>>("callStackWalk",
                                  "(IILjdk/internal/vm/ContinuationScope;Ljdk/internal/vm/"
                                  "Continuation;II[Ljava/lang/Object;)Ljava/lang/Object;"),
     builtin<goOnWith>("setContinuation"),
     builtin<fetchStackFrames>("fetchStackFrames", "(JJII[Ljava/lang/Object;)I"),
     builtin<fetchAndCount>("fetchStackFrames", "(IJIII[Ljava/lang/Object;)I")}};

// The bits are the same in every supported release.
bool checkStackWalkModes(Thread& /*thread*/) { return true; }

const Builtins factoryBuiltins{"java/lang/StackStreamFactory",
                               {builtin<checkStackWalkModes>("checkStackWalkModes")}};

void expandFrameInfo(Thread& thread, Handle info) {
  const Method& method = library::methodOfFrame(info);
  library::stackFrameName.set(info, internString(thread, method.name()));
  if (library::stackFrameType.get(info) == nullptr) {
    library::stackFrameType.set(info, newString(thread, method.descriptor()));
  }
}

const Builtins frameInfoBuiltins{"java/lang/StackFrameInfo",
                                 {builtin<expandFrameInfo>("expandStackFrameInfo")}};

}  // namespace
}  // namespace breve::runtime
