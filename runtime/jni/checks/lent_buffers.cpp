#include "runtime/jni/checks/lent_buffers.h"

#include <algorithm>
#include <cstring>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "vm/base/mutex.h"
#include "vm/heap/global_roots.h"

namespace breve::runtime {
namespace {

constexpr size_t kGuardSize = 32;  // keeps the copy aligned
constexpr uint8_t kGuardByte = 0xb7;

struct Loan {
  Lender lender;
  Handle owner;  // a global root
  void* original;
  std::vector<uint8_t> guarded;

  std::span<uint8_t> copy() {
    return {guarded.data() + kGuardSize, guarded.size() - 2 * kGuardSize};
  }
};

constinit Mutex<LockRank::kLentBuffers> loansMutex;

// By the copy's address.
auto& loans() {
  loansMutex.assertHeld();
  static auto& all = *new std::unordered_map<const void*, Loan>;
  return all;
}

void record(Loan loan) {
  const void* copy = loan.copy().data();
  const std::scoped_lock lock(loansMutex);
  loans().emplace(copy, std::move(loan));
}

std::optional<Loan> takeRecord(const void* copy) {
  const std::scoped_lock lock(loansMutex);
  auto entry = loans().extract(copy);
  return entry.empty() ? std::nullopt : std::optional(std::move(entry.mapped()));
}

bool isIntact(std::span<const uint8_t> guard) {
  return std::ranges::count(guard, kGuardByte) == std::ssize(guard);
}

}  // namespace

void* lendCopy(Lender lender, jobject owner, const void* original, size_t size) {
  Loan loan{lender, newGlobalRoot(objectOf(owner)), const_cast<void*>(original),
            std::vector<uint8_t>(size + 2 * kGuardSize, kGuardByte)};
  void* copy = std::memcpy(loan.copy().data(), original, size);
  record(std::move(loan));
  return copy;
}

void* takeBackCopy(const Inspection& call, Lender lender, jobject owner, const void* copy,
                   jint mode) {
  if (mode != 0 && mode != JNI_COMMIT && mode != JNI_ABORT)
    call.fail("the mode is not 0, JNI_COMMIT or JNI_ABORT");
  std::optional<Loan> loan = takeRecord(copy);
  if (!loan) call.fail("the buffer was not given out, or is released already");
  if (loan->lender != lender) call.fail("the buffer was given out by another kind of function");
  if (loan->owner.get() != objectOf(owner))
    call.fail("the buffer was given out for another object");
  const std::span guarded(loan->guarded);
  if (!isIntact(guarded.first(kGuardSize))) call.fail("memory before the buffer was overwritten");
  if (!isIntact(guarded.last(kGuardSize))) call.fail("memory after the buffer was overwritten");

  void* original = loan->original;
  if (mode != JNI_ABORT) std::ranges::copy(loan->copy(), static_cast<uint8_t*>(original));
  // A critical region ends whatever the mode.
  if (mode == JNI_COMMIT && lender == Lender::kElements) {
    record(*std::move(loan));
  } else {
    freeGlobalRoot(loan->owner);
  }
  return original;
}

}  // namespace breve::runtime
