// Native code checks no limit. This makes its overflow fault before it reaches other memory, and
// gives the handler a stack on which to write the report.
#pragma once

#include <cstddef>
#include <span>

#include "vm/base/address_space.h"
#include "vm/threads/native_stack.h"

namespace breve {

class OverflowGuard {
 public:
  static constexpr size_t kSignalStackSize = 128 * kKiB;

  // Both are called by the thread itself. What an embedding program has set up stays.
  void raise(const NativeStack& stack, std::span<std::byte> signalStack);
  void lower();

 private:
  std::span<std::byte> guardPage_;
  bool ownsSignalStack_ = false;
};

}  // namespace breve
