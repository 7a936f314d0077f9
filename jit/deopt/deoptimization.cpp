#include "jit/deopt/deoptimization.h"

#include <algorithm>
#include <random>

#include "jit/code/calling_convention.h"
#include "jit/deopt/dependencies.h"
#include "jit/deopt/frame_reader.h"
#include "jit/deopt/interventions.h"
#include "vm/base/events.h"
#include "vm/execution/handlers.h"
#include "vm/interpreter/interpreter.h"
#include "vm/methods/profile.h"
#include "vm/objects/exceptions.h"

namespace breve::jit {
namespace {

// For frames that an exception ends.
void abandonFrames(Thread& thread, const CompiledFrame& frame) {
  for (const FrameImage& image : FrameReader(frame).images()) abandonFrame(thread, image);
}

// Nothing if the removed objects overrun even the heap's reserve: that error ends all of the
// frames.
std::vector<FrameImage> rebuildOptimized(Thread& thread, const CompiledFrame& frame,
                                         std::optional<RestoredObjects> objects) {
  const Rooted exception(thread, std::exchange(thread.pendingException, nullptr));
  FrameReader reader(frame);
  guarded(thread, [&] {
    if (!objects) objects = reader.restoreObjects(thread);
    objects->enterMonitors(thread);
  });
  if (thread.pendingException != nullptr) {
    abandonFrames(thread, frame);
    return {};
  }
  thread.pendingException = exception.get();
  reader.show(*objects);
  return reader.images();
}

std::vector<FrameImage> rebuild(Thread& thread, const CompiledFrame& frame) {
  const DeferredSuspension deferred(thread);  // a debugger's edits would come too late
  const std::unique_ptr<FrameEdits> edits = takeEdits(thread, frame.callee->caller);
  std::vector<FrameImage> images =
      frame.code.optimized == nullptr
          ? std::vector{frame.templateImage(thread.pendingException == nullptr)}
          : rebuildOptimized(thread, frame,
                             edits == nullptr ? std::nullopt : std::move(edits->objects));
  if (edits != nullptr && !images.empty()) edits->applyTo(images);
  return images;
}

void finishImages(Thread& thread, const CompiledFrame& frame, std::vector<FrameImage>& images,
                  Slot result) {
  frame.finish(thread, [&] {
    const size_t count = pushImages(thread, std::exchange(images, {}), result);
    return finishFrames(thread, count);
  });
}

// `result` is what the call at which the frame stands has returned.
void finishInInterpreter(Thread& thread, const CompiledFrame& frame, Slot result = {},
                         bool isReference = false) {
  std::vector<FrameImage> images;
  {
    const Rooted object(thread, isReference ? result.as<Object*>() : nullptr);
    images = rebuild(thread, frame);
    if (isReference) result = Slot::of(object.get());
  }
  finishImages(thread, frame, images, result);
}

std::optional<ExitFrame> afterFinishing(const Thread& thread, const CompiledFrame& frame) {
  return thread.pendingException == nullptr ? std::optional(*frame.callee) : std::nullopt;
}

void recordFailedGuess(const CompiledFrame& frame, Method& method, uint32_t bci, DeoptCause cause) {
  if (cause == DeoptCause::kContextGuess) {
    GuessPlace place;
    frame.forEachScope([&](const Method&, uint32_t at) {
      place = place.within(at);
      return true;
    });
    recordFailure(*frame.code.method, place.hash, cause);
  } else {
    recordFailure(method, bci, cause);
  }
  abandon(frame.code);
  publish(Deoptimized{frame.code.method, &method, bci, cause, true});
}

DeoptCause causeWithoutInvalidity(const OptimizedCode& code, bool isAsked) {
  if (isAsked) return DeoptCause::kAgent;
  if (settings.stressDeopt) return DeoptCause::kStress;
  return code.isRetired ? DeoptCause::kSuperseded : DeoptCause::kArenaClosed;
}

}  // namespace

void deoptimize(Thread& thread) {
  const CompiledFrame frame(thread.compiledExit);
  FrameReader(frame).expandReferences();
  recordFailedGuess(frame, frame.method(), frame.bci(), frame.point().cause);
  finishInInterpreter(thread, frame);
}

void deoptimizeOnReturn(Thread& thread) {
  const CompiledFrame frame(thread.compiledExit);
  const bool hasThrown = thread.pendingException != nullptr;
  if (const OptimizedCode* optimized = frame.code.optimized) {
    if (const auto cause = optimized->invalidity; cause || !hasThrown) {
      publish(Deoptimized{
          frame.code.method, &frame.method(), frame.bci(),
          cause.value_or(causeWithoutInvalidity(*optimized, mustBeInterpreted(thread, frame))),
          true});
    }
    // The interpreter would come straight back to it, each time deeper in the stack.
    if (optimized->loopEntry) abandon(frame.code);
  }
  const bool awaitsResult = frame.code.optimized == nullptr || frame.point().awaitsResult;
  const Kind kind =
      awaitsResult && !hasThrown ? frame.method().body->siteAt(frame.bci()).result : Kind::kVoid;
  finishInInterpreter(thread, frame, {savedRegister(frame.callee, resultRegister(kind))},
                      kind == Kind::kReference);
}

// Every opportunity would never let a frame get past its first, so they are taken at random, and
// ever more rarely so that a long program still ends.
int32_t stressDeoptimization(Thread& thread) {
  constexpr uint32_t kTimesAtEachRate = 64;
  // NOLINTNEXTLINE(bugprone-random-generator-seed): a run is to be repeatable
  static thread_local std::minstd_rand random;
  static thread_local uint32_t times = 0;

  forEachOptimizedFrame(
      thread, [](const CompiledFrame& frame) { frame.deoptimizeOnReturn(); }, 1 + random() % 3);
  return static_cast<int32_t>(1 + random() % (4 + ++times / kTimesAtEachRate));
}

std::optional<ExitFrame> unwindOptimizedFrame(Thread& thread, const CompiledFrame& frame,
                                              bool isNewest) {
  const uint32_t landing = frame.point().landing;
  if (landing != 0 && !frame.isToBeDeoptimized())
    return ExitFrame{frame.callee->caller, frame.code.code.data() + landing};
  bool isCaught = false;
  bool holdsMonitor = false;
  frame.forEachScope([&](Method& method, uint32_t bci) {
    holdsMonitor |= method.flags.isSynchronized();
    const auto handler =
        frame.site.kind == SiteKind::kPrologue ? std::nullopt : findHandler(thread, method, bci);
    if (handler && !frame.isToBeDeoptimized())
      recordFailedGuess(frame, method, *handler, DeoptCause::kHandler);
    isCaught = handler.has_value();
    return !isCaught;
  });
  if (!isCaught) {
    if (holdsMonitor) abandonFrames(thread, frame);
    return std::nullopt;
  }
  return unwindInInterpreter(thread, frame, isNewest);
}

std::optional<ExitFrame> unwindInInterpreter(Thread& thread, const CompiledFrame& frame,
                                             bool isNewest) {
  if (!isNewest) {
    // The stack that the ended frames took is given back first, as the handler may need it.
    frame.deoptimizeOnReturn();
    return frame.returnFromCallee();
  }
  finishInInterpreter(thread, frame);
  return afterFinishing(thread, frame);
}

std::optional<ExitFrame> catchInInterpreter(Thread& thread, const CompiledFrame& frame,
                                            uint32_t handler) {
  std::vector<FrameImage> images = rebuild(thread, frame);
  images[0].bci = handler;
  images[0].slots.push_back(Slot::of(takeException(thread)));
  finishImages(thread, frame, images, {});
  return afterFinishing(thread, frame);
}

void leaveAtPoll(Thread& thread, const CompiledFrame& frame) {
  if (frame.site.kind != SiteKind::kPrologue) {
    finishInInterpreter(thread, frame);
    return;
  }
  Method& method = frame.method();
  Slot* arguments = placeForArguments(thread, method);
  if (const std::vector<FrameImage> images = rebuild(thread, frame); arguments != nullptr)
    std::copy_n(images[0].slots.begin(), method.argumentSlots, arguments);
  frame.finish(thread, [&] { return runMethod(thread, method, arguments); });
}

}  // namespace breve::jit
