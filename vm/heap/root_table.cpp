#include "vm/heap/root_table.h"

#include <new>

#include "vm/base/lock_ranks.h"
#include "vm/base/no_safepoint.h"
#include "vm/heap/global_roots.h"

namespace breve {

Handle RootTable::add(Object* object) {
  const std::lock_guard lock(mutex_);
  if (free_.empty()) {
    constexpr size_t kOpenedAtOnce = 1 << 16;
    if (isRecent_.size() == opened_) {
      const size_t opening = std::min(opened_ + kOpenedAtOnce, capacity_);
      if (opening == opened_ || !places_.open(opened_, opening)) throw std::bad_alloc();
      opened_ = opening;
    }
    isRecent_.push_back(false);
    free_.push_back(isRecent_.size() - 1);
  }
  const uint32_t index = free_.back();
  assign(index, object);
  free_.pop_back();
  return Handle(&places_[index]);
}

void RootTable::refill(Handle root, Object* object) {
  const std::lock_guard lock(mutex_);
  if (!root) assign(root.place() - places_.data(), object);
}

void RootTable::assign(uint32_t index, Object* object) {
  if (!isRecent_[index]) recent_.push_back(index);
  isRecent_[index] = true;
  std::atomic_ref(places_[index]).store(object, std::memory_order_release);
}

void RootTable::remove(Handle root) {
  const std::lock_guard lock(mutex_);
  const size_t index = root.place() - places_.data();
  places_[index] = nullptr;
  free_.push_back(index);
}

bool RootTable::visitSome(size_t& position, FunctionRef<void(Object*)> visit) {
  constexpr size_t kAtOnce = 512;
  const std::lock_guard lock(mutex_);
  const size_t end = std::min(position + kAtOnce, isRecent_.size());
  if (position == end) return false;
  for (; position < end; ++position) visit(places_[position]);
  return true;
}

void RootTable::visitAll(RootVisitor visit) {
  assertWorldStopped();
  for (Object*& place : std::span(places_.data(), isRecent_.size())) {
    if (place != nullptr) visit(place);
  }
}

void RootTable::visitRecent(RootVisitor visit) {
  assertWorldStopped();
  for (const uint32_t index : recent_) visit(places_[index]);
}

void RootTable::keepRecent(FunctionRef<bool(Object*)> isYoung) {
  assertWorldStopped();
  std::erase_if(recent_, [&](uint32_t index) {
    isRecent_[index] = isYoung(places_[index]);
    return !isRecent_[index];
  });
}

RootTable& globalRoots(Strength strength) {
  static RootTable strong;
  static RootTable weak;
  return strength == Strength::kStrong ? strong : weak;
}

Handle newGlobalRoot(Object* object, Strength strength) {
  const NoSafepoint noSafepoint;
  return globalRoots(strength).add(object);
}

void freeGlobalRoot(Handle root) {
  const NoSafepoint noSafepoint;
  if (const auto strength = globalRootStrength(root)) globalRoots(*strength).remove(root);
}

void refillWeakRoot(Handle root, Object* object) {
  const NoSafepoint noSafepoint;
  globalRoots(Strength::kWeak).refill(root, object);
}

std::optional<Strength> globalRootStrength(Handle handle) {
  for (const Strength strength : {Strength::kStrong, Strength::kWeak}) {
    if (globalRoots(strength).contains(handle)) return strength;
  }
  return std::nullopt;
}

}  // namespace breve
