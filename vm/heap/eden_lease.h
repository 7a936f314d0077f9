// A piece of eden from which threads take their allocation buffers without a lock. The collector's
// budgets are consulted only when it runs out.
#pragma once

#include <atomic>
#include <span>

#include "vm/heap/heap_bitmap.h"

namespace breve {

class EdenLease {
 public:
  using Extent = std::span<std::byte>;

  size_t remaining() const { return unpack(words_.load(std::memory_order_relaxed)).size(); }

  // Empty if less is left.
  Extent take(size_t size) {
    Words words = words_.load(std::memory_order_acquire);
    while (unpack(words).size() >= size) {
      if (words_.compare_exchange_weak(words, pack(unpack(words).subspan(size)),
                                       std::memory_order_acquire)) {
        return unpack(words).first(size);
      }
    }
    return {};
  }

  // Returns what was left.
  Extent replace(Extent memory) { return unpack(words_.exchange(pack(memory))); }

 private:
  struct alignas(uint64_t) Words {
    uint32_t first;
    uint32_t count;
  };

  static Words pack(Extent memory) {
    return {static_cast<uint32_t>(wordOf(memory.data())),
            static_cast<uint32_t>(wordsIn(memory.size()))};
  }
  static Extent unpack(Words words) {
    return {addressOfWord(words.first), addressOfWord(size_t{words.first} + words.count)};
  }

  std::atomic<Words> words_{};
};

}  // namespace breve
