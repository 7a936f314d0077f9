// A stretch of the heap that fills from its start.
#pragma once

#include <algorithm>
#include <span>

#include "vm/base/page_supply.h"
#include "vm/heap/side_table.h"

namespace breve {

class Region {
 public:
  explicit Region(std::span<std::byte> memory)
      : memory_(memory), begin_(memory.data()), top_(begin_), touched_(begin_) {}

  std::span<std::byte> memory() const { return memory_; }
  std::span<std::byte> filled() const { return {begin_, top_}; }
  std::byte* top() const { return top_; }
  size_t used() const { return top_ - begin_; }
  size_t room() const { return memory_.data() + memory_.size() - top_; }
  bool contains(const void* address) const {
    return addressOf(address) - addressOf(begin_) < used();
  }
  // Memory from this address on has not been touched: it reads as zero and is not resident.
  std::byte* untouched() const { return std::max(touched_, top_); }

  // The caller has made sure of the room.
  std::byte* take(size_t size) {
    top_ += size;
    return top_ - size;
  }

  // Empties the region, which will fill from `offset`.
  void restart(size_t offset = 0) {
    touched_ = untouched();
    begin_ = top_ = memory_.data() + offset;
  }

  // Pre-faults the first `size` bytes in the background, before they are filled.
  void supply(size_t size) {
    std::byte* end = memory_.data() + std::min(size, memory_.size());
    if (end <= untouched()) return;
    supplyPages({untouched(), end});
    touched_ = end;
  }

  // Gives back the unused memory beyond the first `kept` bytes.
  void trim(size_t kept) {
    kept = alignUp(std::max<size_t>(kept, top_ - memory_.data()), pageSize());
    const size_t touched = alignUp(untouched() - memory_.data(), pageSize());
    if (touched <= kept) return;
    discardPages(memory_.subspan(kept, touched - kept));
    touched_ = memory_.data() + kept;
  }

 private:
  std::span<std::byte> memory_;
  std::byte* begin_;
  std::byte* top_;
  std::byte* touched_;
};

}  // namespace breve
