// Metadata, machine code and pinned objects lie below 2 GiB (see address_space.h). A pointer to any
// of them takes 32 bits, and fits in an instruction as an immediate.
#pragma once

#include <atomic>
#include <cassert>
#include <cstdint>

namespace breve {

inline constexpr uintptr_t kNearLimit = uintptr_t{1} << 31;

inline uint32_t nearAddress(const void* pointer) {
  assert(reinterpret_cast<uintptr_t>(pointer) < kNearLimit);
  return static_cast<uint32_t>(reinterpret_cast<uintptr_t>(pointer));
}

template <typename T>
class Near {
 public:
  constexpr Near() = default;
  Near(T* pointer) : address_(nearAddress(pointer)) {}

  T* get() const { return decode(address_); }
  operator T*() const { return get(); }
  T* operator->() const { return get(); }

  // For a pointer that one thread publishes while others read it.
  T* acquire() const { return decode(word().load(std::memory_order_acquire)); }
  void release(T* pointer) { word().store(nearAddress(pointer), std::memory_order_release); }

  // Publishes `pointer` unless another thread came first. Returns the one that stands.
  T* publishOnce(T* pointer) {
    uint32_t standing = 0;
    return word().compare_exchange_strong(standing, nearAddress(pointer)) ? pointer
                                                                          : decode(standing);
  }

 private:
  static T* decode(uint32_t address) { return reinterpret_cast<T*>(uintptr_t{address}); }
  std::atomic_ref<uint32_t> word() const {
    return std::atomic_ref(const_cast<uint32_t&>(address_));
  }

  uint32_t address_ = 0;
};

}  // namespace breve
