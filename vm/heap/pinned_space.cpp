#include "vm/heap/pinned_space.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "vm/model/class.h"

namespace breve {
namespace {

// Nearly all mirrors are smaller than this, so up to here the sizes are closely spaced.
constexpr size_t kFineLimit = 256;
constexpr size_t kFineStep = 16;

static_assert(sizeof(ReferenceRun) <= 1 << kLeastReferenceShift);
size_t prefixSize() { return objectAlignment(); }

}  // namespace

size_t PinnedSpace::cellSizeFor(size_t objectSize) {
  const size_t size = prefixSize() + objectSize;
  if (size <= kFineLimit) return alignUp(size, std::max(kFineStep, objectAlignment()));
  return size <= kBlockSize ? std::bit_ceil(size) : alignUp(size, kBlockSize);
}

Object* PinnedSpace::objectInCell(size_t offset) const {
  return reinterpret_cast<Object*>(&memory_[offset + prefixSize()]);
}

bool PinnedSpace::addCells(size_t cellSize, std::vector<Object*>& cells) {
  const auto isFree = [&](size_t block) {
    return block >= blocks_.size() || blocks_[block].cellSize == 0;
  };
  while (!isFree(firstFreeBlock_)) ++firstFreeBlock_;
  const size_t count = blocksFor(cellSize);
  size_t first = firstFreeBlock_;
  for (size_t block = first; block < std::min(first + count, blocks_.size()); ++block) {
    if (!isFree(block)) first = block + 1;
  }
  const size_t end = (first + count) * kBlockSize;
  if (end > memory_.size()) return false;
  if (end > opened_) {
    const size_t opening = std::min(openingFor(end), memory_.size());
    if (!tables_.open(memory_.first(opening))) return false;
    opened_ = opening;
  }

  blocks_.resize(std::max(blocks_.size(), first + count));
  std::fill_n(&blocks_[first], count,
              Block{static_cast<uint32_t>(first), static_cast<uint32_t>(cellSize)});
  for (size_t cell = first * kBlockSize; cell + cellSize <= end; cell += cellSize) {
    objectInCell(cell)->type = nullptr;
    cells.push_back(objectInCell(cell));
  }
  return true;
}

std::span<std::byte> PinnedSpace::allocate(size_t size) {
  const size_t cellSize = cellSizeFor(size);
  std::vector<Object*>& cells = freeCells_[cellSize];
  if (cells.empty() && !addCells(cellSize, cells)) return {};
  auto* object = reinterpret_cast<std::byte*>(cells.back());
  cells.pop_back();
  std::memset(object - prefixSize(), 0, cellSize);
  used_ += cellSize;
  return {object, size};
}

void PinnedSpace::forEachObjectIn(std::span<const std::byte> window,
                                  FunctionRef<void(Object*)> visit) const {
  size_t offset = window.data() - memory_.data();
  const size_t end = offset + window.size();
  while (offset < end) {
    const Block block = blocks_[offset / kBlockSize];
    if (block.cellSize == 0) {
      offset = alignUp(offset + 1, kBlockSize);
      continue;
    }
    const size_t blocksBegin = block.first * kBlockSize;
    const size_t blocksEnd = blocksBegin + blocksFor(block.cellSize) * kBlockSize;
    for (size_t cell = offset - (offset - blocksBegin) % block.cellSize;
         cell < end && cell + block.cellSize <= blocksEnd; cell += block.cellSize) {
      if (objectInCell(cell)->type != nullptr) visit(objectInCell(cell));
    }
    offset = blocksEnd;
  }
}

void PinnedSpace::sweepCells(size_t block, FunctionRef<bool(Object*)> isLive) {
  const size_t cellSize = blocks_[block].cellSize;
  const size_t end = (block + blocksFor(cellSize)) * kBlockSize;
  std::vector<Object*>& cells = freeCells_[cellSize];
  const size_t cellsBefore = cells.size();
  const size_t usedBefore = used_;
  for (size_t cell = block * kBlockSize; cell + cellSize <= end; cell += cellSize) {
    Object* object = objectInCell(cell);
    if (isLive(object)) {
      used_ += cellSize;
    } else {
      object->type = nullptr;
      cells.push_back(object);
    }
  }
  if (used_ != usedBefore) return;
  cells.resize(cellsBefore);
  std::fill_n(&blocks_[block], blocksFor(cellSize), Block{});
}

void PinnedSpace::sweep(FunctionRef<bool(Object*)> isLive) {
  freeCells_.clear();
  used_ = firstFreeBlock_ = 0;
  for (size_t block = 0; block < blocks_.size(); ++block) {
    if (blocks_[block].cellSize != 0 && blocks_[block].first == block) sweepCells(block, isLive);
  }
  const std::span<std::byte> before = filled();
  while (!blocks_.empty() && blocks_.back().cellSize == 0) blocks_.pop_back();
  if (filled().size() < before.size()) discardPages(before.subspan(filled().size()));
}

}  // namespace breve
