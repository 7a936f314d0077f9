#include "vm/threads/overflow_guard.h"

#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <csignal>
#include <utility>

namespace breve {
namespace {

// The JDK's launcher starts the main thread without a guard. The kernel keeps one for the first.
std::span<std::byte> pageThatShouldGuard() {
  pthread_attr_t attributes;
  if (gettid() == getpid() || pthread_getattr_np(pthread_self(), &attributes) != 0) return {};
  void* lowest = nullptr;
  size_t size = 0;
  size_t guardSize = 0;
  pthread_attr_getstack(&attributes, &lowest, &size);
  pthread_attr_getguardsize(&attributes, &guardSize);
  pthread_attr_destroy(&attributes);
  if (guardSize != 0 || size < 4 * pageSize()) return {};
  const uintptr_t page = alignUp(reinterpret_cast<uintptr_t>(lowest), pageSize());
  return {reinterpret_cast<std::byte*>(page), pageSize()};
}

}  // namespace

void OverflowGuard::raise(std::span<std::byte> signalStack) {
  guardPage_ = pageThatShouldGuard();
  if (!guardPage_.empty()) mprotect(guardPage_.data(), guardPage_.size(), PROT_NONE);
  stack_t former{};
  sigaltstack(nullptr, &former);
  const stack_t own{.ss_sp = signalStack.data(), .ss_size = signalStack.size()};
  ownsSignalStack_ = (former.ss_flags & SS_DISABLE) != 0 && sigaltstack(&own, nullptr) == 0;
}

void OverflowGuard::lower() {
  if (!guardPage_.empty()) mprotect(guardPage_.data(), guardPage_.size(), PROT_READ | PROT_WRITE);
  const stack_t none{.ss_flags = SS_DISABLE};
  if (std::exchange(ownsSignalStack_, false)) sigaltstack(&none, nullptr);
}

}  // namespace breve
