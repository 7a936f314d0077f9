#include "vm/threads/overflow_guard.h"

#include <sys/mman.h>

#include <csignal>
#include <utility>

#include "vm/base/system_calls.h"

namespace breve {
namespace {

// Makes a guard page, since the JDK's launcher starts the main thread without one. Empty if the
// stack needs none, or the process is at its limit on mappings.
std::span<std::byte> protectLowestPage(const NativeStack& stack) {
  if (stack.isGuarded || stack.memory.size() < 4 * pageSize()) return {};
  const uintptr_t lowest = alignUp(reinterpret_cast<uintptr_t>(stack.memory.data()), pageSize());
  const std::span page(reinterpret_cast<std::byte*>(lowest), pageSize());
  return mprotect(page.data(), page.size(), PROT_NONE) == 0 ? page : std::span<std::byte>();
}

bool lacksSignalStack() {
  stack_t present{};
  return sigaltstack(nullptr, &present) == 0 && (present.ss_flags & SS_DISABLE) != 0;
}

}  // namespace

void OverflowGuard::raise(const NativeStack& stack, std::span<std::byte> signalStack) {
  guardPage_ = protectLowestPage(stack);
  const stack_t own{.ss_sp = signalStack.data(), .ss_size = signalStack.size()};
  ownsSignalStack_ = lacksSignalStack() && sigaltstack(&own, nullptr) == 0;
}

void OverflowGuard::lower() {
  if (!guardPage_.empty()) {
    mustSucceed(mprotect(guardPage_.data(), guardPage_.size(), PROT_READ | PROT_WRITE), "mprotect");
  }
  const stack_t none{.ss_flags = SS_DISABLE};
  if (std::exchange(ownsSignalStack_, false))
    mustSucceed(sigaltstack(&none, nullptr), "sigaltstack");
}

}  // namespace breve
