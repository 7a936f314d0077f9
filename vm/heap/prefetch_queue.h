// Tracing spends most of its time waiting for an object's header to arrive from memory. So work is
// delayed in this queue while the header is prefetched, and several fetches overlap.
#pragma once

#include <array>
#include <cstddef>

namespace breve {

template <typename T>
class PrefetchQueue {
 public:
  bool isEmpty() const { return pushed_ == popped_; }
  bool isFull() const { return pushed_ - popped_ == kCapacity; }

  void push(T work, const void* wanted) {
    __builtin_prefetch(wanted, 1);
    __builtin_prefetch(static_cast<const std::byte*>(wanted) + kTypicalObject, 1);
    push(work);
  }
  // For work whose memory the caller has prefetched.
  void push(T work) { entries_[pushed_++ % kCapacity] = work; }
  T pop() { return entries_[popped_++ % kCapacity]; }

 private:
  static constexpr size_t kCapacity = 8;

  // An object of this size often ends in the next cache line, so that is prefetched too.
  static constexpr size_t kTypicalObject = 40;

  std::array<T, kCapacity> entries_;
  size_t pushed_ = 0;
  size_t popped_ = 0;
};

}  // namespace breve
