#include "vm/execution/handlers.h"

#include <algorithm>
#include <vector>

#include "vm/classes/resolution.h"
#include "vm/concurrency/monitor.h"
#include "vm/execution/frame_image.h"
#include "vm/execution/frames.h"
#include "vm/methods/method_body.h"
#include "vm/objects/exceptions.h"

namespace breve {
namespace {

bool catches(Thread& thread, Class& owner, PoolIndex catchType) {
  if (catchType == PoolIndex::kNone) return true;
  const Class* type = resolvedEntry<Class>(owner, catchType);
  if (type == nullptr) {
    const Rooted exception(thread, takeException(thread));
    type = guarded(thread, [&] { return &resolveClass(thread, owner, catchType); });
    // With no stack left to load the class, an overflow stays what it was.
    const bool overflowedAgain = library::stackOverflowError.isInstance(exception.get()) &&
                                 library::stackOverflowError.isInstance(thread.pendingException);
    if (type != nullptr || overflowedAgain) thread.pendingException = exception.get();
  }
  return type != nullptr && thread.pendingException->type->isSubtypeOf(*type);
}

// Unlike `catches`, this loads no class, so it can be asked during a walk.
bool isKnownToCatch(const Frame& frame, const Class& thrown) {
  if (frame.method->kind != MethodKind::kBytecode) return false;
  return std::ranges::any_of(
      frame.method->body->handlers.get(), [&](const ExceptionHandler& entry) {
        if (!entry.covers(frame.bci)) return false;
        if (entry.catchType == PoolIndex::kNone) return true;
        const Class* type = resolvedEntry<Class>(frame.method->source(), entry.catchType);
        return type != nullptr && thrown.isSubtypeOf(*type);
      });
}

// The handler of a synchronized block starts `astore, aload N, monitorexit` (JVMS 3.14). Gives N.
std::optional<uint32_t> localUnlockedBy(const MethodBody& body, uint32_t handler) {
  const Instruction store = body.instructionAt(handler);
  if (!store.localAccess()) return std::nullopt;
  const Instruction load = body.instructionAt(store.nextBci());
  const auto access = load.localAccess();
  if (!access || access->use != LocalAccess::Use::kLoad ||
      body.instructionAt(load.nextBci()).opcode() != Opcode::kMonitorexit)
    return std::nullopt;
  return access->slot;
}

}  // namespace

std::optional<uint32_t> findHandler(Thread& thread, const Method& method, uint32_t bci) noexcept {
  thread.assertMayReachSafepoint();
  for (const ExceptionHandler& entry : method.body->handlers.get()) {
    if (!entry.covers(bci) || !catches(thread, method.source(), entry.catchType)) continue;
    // Going back to a handler can close a loop that has no branch, and so no poll.
    if (entry.handler <= bci) const SafeRegion poll(thread);
    return entry.handler;
  }
  return std::nullopt;
}

void announceThrow(Thread& thread) noexcept {
  if (thread.pendingException == thread.announcedException) return;
  std::vector<Frame> frames;
  try {
    forEachFrame(thread, [&](const Frame& frame) {
      frames.push_back(frame);
      return !isKnownToCatch(frame, *thread.pendingException->type);
    });
  } catch (const std::bad_alloc&) {
    return;
  }
  if (frames.empty() || frames[0].method->kind != MethodKind::kBytecode) return;
  const Rooted exception(thread, thread.pendingException);
  ExceptionThrown event{exception, nullptr, 0};
  for (const Frame& frame : frames) {
    const auto handler = findHandler(thread, *frame.method, frame.bci);
    thread.pendingException = exception.get();  // if a catch type is missing, unwinding says so
    if (!handler) continue;
    event.catcher = frame.method;
    event.handler = *handler;
    break;
  }
  thread.announcedException = exception.get();
  announce(thread, event);
}

void noteCatch(Thread& thread, Handle exception, Method& method, uint32_t handler) noexcept {
  thread.announcedException = nullptr;
  announce(thread, ExceptionCaught{exception, &method, handler});
}

void exitMonitorAbruptly(Thread& thread, Object* locked) noexcept {
  if (releaseMonitor(thread, locked)) return;
  takeException(thread);
  guarded(thread, [&] { exitMonitor(thread, locked); });
}

void abandonFrame(Thread& thread, const FrameImage& image) noexcept {
  const MethodBody& body = *image.method->body;
  const auto release = [&](uint32_t slot) {
    auto* locked = image.slots[slot].as<Object*>();
    if (locked != nullptr) static_cast<void>(releaseMonitor(thread, locked));
  };
  for (const ExceptionHandler& entry : body.handlers.get()) {
    if (!entry.covers(image.bci)) continue;
    if (const auto local = localUnlockedBy(body, entry.handler)) release(*local);
  }
  release(body.maxLocals);
}

}  // namespace breve
