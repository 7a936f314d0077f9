// Mirrors and pinned arrays: near, never moved, and tenured from the start.
//
// A block holds cells of one size, or starts a cell that spans several blocks. A cell is one word
// for staticReferencesOf and then the object. A free cell has no class.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "vm/base/function_ref.h"
#include "vm/heap/heap_tables.h"

namespace breve {

class PinnedSpace {
 public:
  PinnedSpace(std::span<std::byte> memory, HeapTables& tables) : memory_(memory), tables_(tables) {}

  std::span<std::byte> memory() const { return memory_; }
  size_t used() const { return used_; }
  std::span<std::byte> filled() const { return memory_.first(blocks_.size() * kBlockSize); }
  bool contains(const void* address) const {
    return addressOf(address) - addressOf(memory_.data()) < filled().size();
  }

  // Returns zeroed memory, or none if the space is full. The caller must store the class word
  // before the next collection.
  std::span<std::byte> allocate(size_t size);

  // The objects that overlap `window`.
  void forEachObjectIn(std::span<const std::byte> window, FunctionRef<void(Object*)> visit) const;

  // Reads no object's class, which may have been unloaded by now.
  void sweep(FunctionRef<bool(Object*)> isLive);

 private:
  static constexpr size_t kBlockSize = 4 * kKiB;

  struct Block {
    uint32_t first = 0;     // the block in which its cells start
    uint32_t cellSize = 0;  // zero if it is free
  };

  static size_t cellSizeFor(size_t objectSize);
  static size_t blocksFor(size_t cellSize) { return alignUp(cellSize, kBlockSize) / kBlockSize; }
  Object* objectInCell(size_t offset) const;
  bool addCells(size_t cellSize, std::vector<Object*>& cells);
  void sweepCells(size_t block, FunctionRef<bool(Object*)> isLive);

  std::span<std::byte> memory_;
  HeapTables& tables_;
  size_t opened_ = 0;
  std::vector<Block> blocks_;
  size_t firstFreeBlock_ = 0;                         // none is free below it
  std::map<size_t, std::vector<Object*>> freeCells_;  // by cell size
  size_t used_ = 0;
};

}  // namespace breve
