// java.lang.StackWalker. A walk notes all frames when it begins, since they cannot change while it
// lasts, and describes them to the library in batches as they are asked for.
#include <fmt/core.h>

#include <algorithm>

#include "runtime/natives/builtin.h"
#include "vm/continuations/continuation.h"
#include "vm/continuations/frozen_stack.h"
#include "vm/library/stack_trace.h"
#include "vm/library/stack_walk_names.h"
#include "vm/library/strings.h"

namespace breve::runtime {
namespace {

// The bits of StackStreamFactory's modes.
constexpr int64_t kClassesOnly = 0x2;
constexpr int64_t kCallerClass = 0x4;
constexpr int64_t kShowHidden = 0x20;
constexpr int64_t kLiveFrames = 0x100;

using Remaining = std::span<const Frame>;

// The frames below the walker's own, out to the continuation of `scope`. Those of `suspended`
// instead, if it is not null.
std::vector<Frame> framesToWalk(Thread& thread, bool showHidden, Handle scope, Handle suspended) {
  const Class* walker = library::stackWalker.ifLoaded();
  const Class* traverser = library::abstractStackWalker.ifLoaded();
  std::vector<Frame> frames;
  bool inWalker = true;
  const auto add = [&](const Frame& frame) {
    const Class* holder = frame.method->holder;
    inWalker = inWalker && (holder == walker || holder->isSubtypeOf(*traverser));
    if (!inWalker && (showHidden || !isHiddenFrame(*frame.method))) frames.push_back(frame);
    return true;
  };
  if (suspended) {
    visitFrozenFrames(library::continuationChunk.get(suspended), add);
  } else {
    forEachFrameWithFrozen(thread, add, FrameDetail::kPlace, scope.get());
  }
  return frames;
}

// The library knows its address as the "anchor".
struct Walk {
  void begin(Thread& thread, Handle scope, Handle suspended) {
    remaining = frames = framesToWalk(thread, showsHidden, scope, suspended);
  }

  bool showsHidden;
  std::vector<Frame> frames;
  Remaining remaining;  // yet to be described
};

void describeToWalker(Thread& thread, Handle info, const Frame& frame) {
  const bool isNative = frame.method->flags.isNative();
  library::stackFrameBci.set(
      info, isNative ? 0 : static_cast<int32_t>(classFileBci(*frame.method, frame.bci)));
  library::setFrameMethod(thread, info, *frame.method);
}

// Returns the index after the last one filled.
int32_t fetchStackFrames(Thread& thread, Handle /*self*/, int64_t mode, int64_t anchor,
                         int32_t batchSize, int32_t start, Handle buffer) {
  Remaining& remaining = reinterpret_cast<Walk*>(anchor)->remaining;
  const int32_t end = std::min(library::endOfBatch(start, batchSize), buffer.array()->length);
  int32_t index = start;
  for (; index < end && !remaining.empty(); ++index, remaining = remaining.subspan(1)) {
    if ((mode & kClassesOnly) != 0) {
      library::putFrameClass(buffer.array(), index, *remaining.front().method);
    } else {
      describeToWalker(thread, Rooted(thread, buffer.array()->at(index)), remaining.front());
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
  if ((mode & kLiveFrames) != 0) {
    raise(thread, library::unsupportedOperationException, "Breve does not support LiveStackFrame");
  }
  Walk walk{.showsHidden = (mode & kShowHidden) != 0};
  walk.begin(thread, scope, suspended);
  Remaining& remaining = walk.remaining;
  remaining = remaining.subspan(std::min<size_t>(skipped, remaining.size()));
  if ((mode & kCallerClass) != 0 && !remaining.empty()) {
    const Method& asker = *remaining.front().method;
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

void goOnWith(Thread& thread, Handle /*self*/, int64_t anchor, Handle /*buffer*/,
              Handle suspended) {
  reinterpret_cast<Walk*>(anchor)->begin(thread, {}, suspended);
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
