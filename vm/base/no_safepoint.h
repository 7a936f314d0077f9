// Checks that code which relies on the absence of safepoints reaches none.
//
// At a safepoint the world may stop: objects move, classes are unloaded and code is freed.
// Allocating, calling Java, raising an exception, checking the stack and blocking can all reach
// one. Without assertions (NDEBUG), everything here compiles to nothing.
#pragma once

#include <cstdint>
#include <source_location>

namespace breve {

#ifdef NDEBUG

class [[maybe_unused]] NoSafepoint {
 public:
  NoSafepoint() = default;
  NoSafepoint(const NoSafepoint&) = delete;
  NoSafepoint& operator=(const NoSafepoint&) = delete;
};

inline void assertSafepointAllowed() {}

#else

// While one exists, its thread must reach no safepoint. As a member, make it [[no_unique_address]].
class NoSafepoint {
 public:
  explicit NoSafepoint(std::source_location place = std::source_location::current()) {
    if (depth_++ == 0) outermost_ = place;
  }
  NoSafepoint(const NoSafepoint&) = delete;
  NoSafepoint& operator=(const NoSafepoint&) = delete;
  ~NoSafepoint() { --depth_; }

 private:
  friend void assertSafepointAllowed();

  [[gnu::tls_model("initial-exec")]] static inline constinit thread_local uint32_t depth_ = 0;
  [[gnu::tls_model(
      "initial-exec")]] static inline constinit thread_local std::source_location outermost_;
};

// Called wherever a safepoint is possible, whether or not one is taken this time. Ends the process
// if a NoSafepoint, a held mutex or a StoppedWorld of the calling thread forbids it.
void assertSafepointAllowed();

#endif

}  // namespace breve
