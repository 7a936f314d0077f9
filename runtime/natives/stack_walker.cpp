// java.lang.StackWalker. The frames below a walk cannot change while it lasts. Most walks want only
// a few, so they are noted in growing portions, and described to the library in batches.
#include <fmt/core.h>

#include <algorithm>

#include "runtime/binding/builtin.h"
#include "runtime/natives/live_frames.h"
#include "vm/continuations/continuation.h"
#include "vm/continuations/frozen_stack.h"
#include "vm/execution/upcalls.h"
#include "vm/methods/method_body.h"
#include "vm/objects/strings.h"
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
    suspended_.set(suspended.get());
    frames_.clear();
    isComplete_ = false;
    next_ = 0;
  }

  // The frame that comes `ahead` after the next one. Null beyond the end.
  const Frame* peek(size_t ahead = 0) {
    const size_t index = next_ + ahead;
    if (index >= frames_.size() && !isComplete_)
      note(std::max(kFirstPortion, kPortionGrowth * index));
    return index < frames_.size() ? &frames_[index].frame : nullptr;
  }
  void skip(size_t count) { next_ += count; }

  // The next frames, up to `count`, with their values.
  std::vector<FrameAccess> access(size_t count) {
    while (count != 0 && peek(count - 1) == nullptr) --count;
    if (count == 0) return {};
    const std::span wanted = std::span(frames_).subspan(next_, count);
    // Making the objects that the optimizer removed would pin a continuation.
    Thread* owner = thread_.continuation == nullptr ? &thread_ : nullptr;
    std::vector<FrameAccess> found = FrameAccess::findSeveral(
        owner, [&](FrameVisitor visit) { visitAll(visit, FrameDetail::kOperands); },
        wanted.front().depth, wanted.back().depth - wanted.front().depth + 1);
    std::erase_if(found, [&](const FrameAccess& frame) { return !shows(frame.method()); });
    return found;
  }

 private:
  struct NotedFrame {
    Frame frame;
    size_t depth;  // among those of visitAll
  };

  bool shows(const Method& method) const { return showsHidden_ || !isHiddenFrame(method); }

  void visitAll(FrameVisitor visit, FrameDetail detail) const {
    if (suspended_) {
      visitFrozenFrames(library::continuationChunk.get(suspended_), visit, detail);
    } else {
      visitFromOwnFrame(visit, detail);
    }
  }

  // Above that lie the frames of the walk's consumer, which may have begun walks of its own.
  void visitFromOwnFrame(FrameVisitor visit, FrameDetail detail) const {
    const Class* traverser = library::abstractStackWalker.ifLoaded();
    size_t walksToPass = openWalks - level_ + 1;
    const auto pass = [&](const Frame& frame) {
      if (walksToPass == 0) return visit(frame);
      const Method& method = *frame.method;
      if (method.holder == traverser && method.name() == "callStackWalk") --walksToPass;
      return true;
    };
    forEachFrameWithFrozen(thread_, pass, detail, scope_.get());
  }

  void note(size_t most) {
    const Class* walker = library::stackWalker.ifLoaded();
    const Class* traverser = library::abstractStackWalker.ifLoaded();
    bool inWalker = true;
    size_t depth = 0;
    frames_.clear();
    const auto add = [&](const Frame& frame) {
      const Class* holder = frame.method->holder;
      inWalker = inWalker && (holder == walker || holder->isSubtypeOf(*traverser));
      if (!inWalker && shows(*frame.method)) frames_.push_back({frame, depth});
      ++depth;
      return frames_.size() < most;
    };
    visitAll(add, FrameDetail::kPlace);
    isComplete_ = frames_.size() < most;
  }

  Thread& thread_;
  const bool showsHidden_;
  const Handle scope_;
  Rooted suspended_{thread_};
  const size_t level_ = ++openWalks;
  std::vector<NotedFrame> frames_;
  bool isComplete_ = false;
  size_t next_ = 0;  // the first that is yet to be described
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
  if ((mode & kLiveFrames) != 0 && (mode & kClassesOnly) == 0 && start < end)
    describeLiveFrames(thread, walk.access(end - start), buffer, start);
  int32_t index = start;
  for (; index < end; ++index, walk.skip(1)) {
    const Frame* frame = walk.peek();
    if (frame == nullptr) break;
    if ((mode & kClassesOnly) != 0) {
      library::putFrameClass(buffer.array(), index, *frame->method);
    } else {
      const Rooted info(thread, buffer.array()->at(index));
      describeToWalker(thread, info, *frame);
    }
  }
  return index;
}

int32_t fetchAndCount(Thread& thread, Handle self, int32_t mode, int64_t anchor,
                      int32_t /*lastCount*/, int32_t batchSize, int32_t start, Handle buffer) {
  return fetchStackFrames(thread, self, mode, anchor, batchSize, start, buffer) - start;
}

template <typename Mode>
Object* walkWithin(Thread& thread, Handle self, Mode mode, int32_t skipped, Handle scope,
                   Handle suspended, int32_t batchSize, int32_t start, Handle buffer) {
  Walk walk(thread, (mode & kShowHidden) != 0, scope);
  if (suspended) walk.turnTo(suspended);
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
