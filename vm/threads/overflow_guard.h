// Native code checks no stack limit. This guard page makes its overflow fault before it reaches
// other memory, and an alternate signal stack lets the handler write the crash report.
#pragma once

#include <cstddef>
#include <span>

#include "vm/base/address_space.h"
#include "vm/threads/native_stack.h"

namespace breve {

class OverflowGuard {
 public:
  static constexpr size_t kSignalStackSize = 128 * kKiB;

  // The thread itself sets the guard up and takes it down. A guard page or signal stack that an
  // embedding program has set up is left alone.
  void raise(const NativeStack& stack, std::span<std::byte> signalStack);
  void lower();

 private:
  std::span<std::byte> guardPage_;
  bool ownsSignalStack_ = false;
};

}  // namespace breve
