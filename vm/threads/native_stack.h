// The machine stack that the system has given a thread.
#pragma once

#include <cstddef>
#include <span>

namespace breve {

struct NativeStack {
  static NativeStack ofCallingThread();

  std::span<std::byte> memory;
  // Whether a guard page lies below the stack.
  bool isGuarded;
};

}  // namespace breve
