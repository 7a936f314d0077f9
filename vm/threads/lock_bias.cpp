#include "vm/threads/lock_bias.h"

#include <array>

#include "vm/model/class.h"
#include "vm/threads/safepoint.h"

namespace breve {
namespace {

constexpr uint64_t kNumbers = uint64_t{1} << (32 - Object::kHashShift);
constexpr int kMostProbes = 16;

// No number is used twice. One is in use for as long as its bias stands in its place here.
constinit std::atomic<uint64_t> nextNumber = 1;
constinit std::array<std::atomic<uint32_t>, 4096> biasesInUse{};

std::atomic<uint32_t>& placeOf(uint32_t bias) {
  return biasesInUse[(bias >> Object::kHashShift) % biasesInUse.size()];
}

}  // namespace

void renewBias(ThreadState& thread) {
  giveUpBias(thread);
  for (int i = 0; i < kMostProbes; ++i) {
    const uint64_t number = nextNumber++;
    if (number >= kNumbers) return;
    const auto bias = static_cast<uint32_t>(number << Object::kHashShift) | Object::kBiased;
    if (uint32_t none = 0; placeOf(bias).compare_exchange_strong(none, bias)) {
      thread.bias = bias;
      return;
    }
  }
}

void giveUpBias(ThreadState& thread) {
  const uint32_t bias = thread.bias.exchange(ThreadState::kNoBias);
  if (bias != ThreadState::kNoBias) placeOf(bias) = 0;
}

void lockBiasedMonitors(Thread& thread) {
  Thread::assertCallerOrStopped(thread);
  for (uintptr_t& entry : thread.heldLocks()) {
    std::atomic<uint32_t>& status = lockedObject(entry)->status;
    if (!thread.hasBiasIn(status)) continue;
    status = (status & Object::kAgeMask) | Object::kLocked;
    entry &= ~ThreadState::kLightEntry;
  }
}

bool clearStaleBias(Object* object) {
  uint32_t status = object->status;
  const uint32_t bias = status & ~Object::kAgeMask;
  return Object::isBiased(status) && placeOf(bias) != bias &&
         object->status.compare_exchange_strong(status, status & Object::kAgeMask);
}

void revokeBias(Thread& thread, Handle object) {
  thread.assertMayReachSafepoint();
  if (thread.hasBiasIn(object->status)) lockBiasedMonitors(thread);
  const uint32_t status = object->status;
  if (thread.hasBiasIn(status)) {
    object->status = status & Object::kAgeMask;
  } else if (Object::isBiased(status) && !clearStaleBias(object.get())) {
    const auto isOwner = [&](const Thread& other) { return other.hasBiasIn(status); };
    const Handshake stop(thread, isOwner);
    for (Thread* owner : stop.threads()) {
      if (!isOwner(*owner)) continue;  // it has ended
      ++object->type->biasRevocations;
      lockBiasedMonitors(*owner);
      renewBias(*owner);
    }
    clearStaleBias(object.get());
  }
}

}  // namespace breve
