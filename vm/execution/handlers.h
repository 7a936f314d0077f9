// Where an exception is caught (JVMS 2.10), for every tier.
#pragma once

#include <cstdint>
#include <optional>

#include "vm/model/thread_events.h"

namespace breve {

class Thread;
struct FrameImage;
struct Method;
struct Object;

// The bci of the handler for the pending exception. It is a safepoint, as catch types are resolved
// here; if that fails, the failure becomes the pending exception.
std::optional<uint32_t> findHandler(Thread& thread, const Method& method, uint32_t bci) noexcept;

void announceThrow(Thread& thread) noexcept;

// Each tier calls this for each frame that the pending exception reaches, before it looks for a
// handler. The first call for a frame of bytecode announces the exception.
inline void noteThrow(Thread& thread) noexcept {
  if (isWanted<ExceptionThrown>()) [[unlikely]] {
    announceThrow(thread);
  }
}

// For the newest frame, which is about to go on at that handler.
void noteCatch(Thread& thread, Handle exception, Method& method, uint32_t handler) noexcept;

// For a synchronized method that an exception ends. If the thread no longer owns the monitor, an
// IllegalMonitorStateException takes the pending exception's place.
void exitMonitorAbruptly(Thread& thread, Object* locked) noexcept;

// For a frame that ends without its handlers having run. Releases the monitor of its method, and
// those of the synchronized blocks that it is in.
void abandonFrame(Thread& thread, const FrameImage& image) noexcept;

}  // namespace breve
