// A stretch of the heap that fills from its start.
#pragma once

#include <algorithm>
#include <span>

#include "vm/base/page_supply.h"
#include "vm/heap/heap_tables.h"

namespace breve {

class Region {
 public:
  Region(std::span<std::byte> memory, HeapTables& tables)
      : memory_(memory), tables_(tables), begin_(memory.data()), top_(begin_), touched_(begin_) {}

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

  // Makes the first `size` bytes writable. False if the system refuses.
  [[nodiscard]] bool open(size_t size) {
    if (size <= opened_) return true;
    const size_t opening = std::min(openingFor(size), memory_.size());
    if (!tables_.open(memory_.first(opening).subspan(opened_))) return false;
    opened_ = opening;
    return true;
  }
  // Whether `size` more bytes can be taken.
  [[nodiscard]] bool makeRoom(size_t size) {
    return size <= room() && open(top_ - memory_.data() + size);
  }

  // The caller has made room.
  std::byte* take(size_t size) {
    top_ += size;
    return top_ - size;
  }

  // Empties the region, which will fill from `offset`.
  void restart(size_t offset = 0) {
    touched_ = untouched();
    begin_ = top_ = memory_.data() + offset;
  }

  void lowerTo(const std::byte* newTop) {
    touched_ = untouched();
    top_ -= top_ - newTop;
  }

  // Pre-faults the first `size` bytes in the background, before they are filled.
  void supply(size_t size) {
    std::byte* end = memory_.data() + std::min(size, memory_.size());
    if (end <= untouched() || !open(end - memory_.data())) return;
    supplyPages({untouched(), end});
    touched_ = end;
  }

  // Gives back the unused memory beyond the first `kept` bytes.
  void trim(size_t kept) {
    kept = alignUp(std::max<size_t>(kept, top_ - memory_.data()), pageSize());
    const size_t touched = alignUp(untouched() - memory_.data(), pageSize());
    if (touched <= kept) return;
    withdrawPages(memory_.subspan(kept, touched - kept));
    touched_ = memory_.data() + kept;
  }

 private:
  std::span<std::byte> memory_;
  HeapTables& tables_;
  size_t opened_ = 0;
  std::byte* begin_;
  std::byte* top_;
  std::byte* touched_;
};

}  // namespace breve
