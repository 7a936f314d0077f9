// The cache is a row of blocks, each a header and then code. To find the block around an address,
// each chunk of the cache has a bit for every place where a block may start, and the start of the
// block that reaches into it from before. Neither changes for the addresses of a live block.
#include "jit/code/code_cache.h"

#include <pthread.h>

#include <array>
#include <atomic>
#include <bit>
#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "jit/assembler/macro_assembler.h"
#include "vm/base/address_space.h"
#include "vm/base/executable_memory.h"
#include "vm/base/fatal.h"
#include "vm/base/metadata_tally.h"
#include "vm/base/mutex.h"
#include "vm/base/settings.h"
#include "vm/base/system_calls.h"

namespace breve::jit {
namespace {

// The reach of a direct call on AArch64.
constexpr size_t kCapacity = 128 * kMiB;
constexpr size_t kGranule = kCodeLineSize;
constexpr size_t kChunkSize = 64 * kGranule;

struct Header {
  const void* owner;  // the CompiledMethod, or the text of a stub's name
  uint32_t codeSize;
  uint32_t nameLength;  // zero for a method
};
static_assert(sizeof(Header) == kCodeOffsetInLine);

struct Chunk {
  std::atomic<uint64_t> starts;
  std::atomic<uint32_t> earlierStart;
};

constexpr size_t blockSize(size_t codeSize) {
  return (sizeof(Header) + codeSize + kGranule - 1) & ~(kGranule - 1);
}

constexpr uint64_t startBit(size_t offset) {
  return uint64_t{1} << (offset % kChunkSize / kGranule);
}

size_t usableCapacity() {
  return settings.maxCode == 0 ? kCapacity : std::min(settings.maxCode, kCapacity);
}

constinit std::atomic<size_t> usedBytes = 0;
constinit bool prefersFreshAddresses = false;

// Best fit among the holes that freed code has left, or else the untouched space at the top.
class FreeSpace {
 public:
  std::optional<size_t> take(size_t size) {
    if (!has(size)) return std::nullopt;
    const auto fit = bySize_.lower_bound({size, 0});
    if (fit == bySize_.end() || (prefersFreshAddresses && fitsAtTop(size)))
      return std::exchange(top_, top_ + size);
    const auto [holeSize, offset] = *fit;
    removeHole(offset, holeSize);
    if (holeSize > size) addHole(offset + size, holeSize - size);
    return offset;
  }

  size_t top() const { return top_; }

  bool has(size_t size) const {
    return usedBytes + size <= usableCapacity() &&
           (bySize_.lower_bound({size, 0}) != bySize_.end() || fitsAtTop(size));
  }

  // Returns the start and the end of the free space that the block is now a part of.
  std::pair<size_t, size_t> give(size_t offset, size_t size) {
    size_t end = offset + size;
    if (const auto next = byOffset_.find(end); next != byOffset_.end()) {
      end += next->second;
      removeHole(next->first, next->second);
    }
    if (const auto after = byOffset_.lower_bound(offset); after != byOffset_.begin()) {
      const auto [previous, previousSize] = *std::prev(after);
      if (previous + previousSize == offset) {
        removeHole(previous, previousSize);
        offset = previous;
      }
    }
    if (end == top_ && !prefersFreshAddresses) {
      top_ = offset;
      return {offset, kCapacity};
    }
    addHole(offset, end - offset);
    return {offset, end};
  }

 private:
  bool fitsAtTop(size_t size) const {
    return size <= (prefersFreshAddresses ? kCapacity : usableCapacity()) - top_;
  }

  void addHole(size_t offset, size_t size) {
    byOffset_.emplace(offset, size);
    bySize_.emplace(size, offset);
  }
  void removeHole(size_t offset, size_t size) {
    byOffset_.erase(offset);
    bySize_.erase({size, offset});
  }

  std::map<size_t, size_t> byOffset_;
  std::set<std::pair<size_t, size_t>> bySize_;
  size_t top_ = 0;
};

constinit std::atomic<std::byte*> cacheStart = nullptr;
constinit std::unique_ptr<ExecutableMemory> memory;
constinit std::array<Chunk, kCapacity / kChunkSize> chunks{};

constinit Mutex<LockRank::kCodeSpace> spaceLock;
FreeSpace freeSpace;

size_t offsetInCache(const void* address) {
  return reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(cacheStart.load());
}

// The block whose code holds the address or ends at it, as it may at a return address.
const Header* headerAround(const void* address) {
  // Compiled code reads a method's entry with a plain load, which this turns into an acquire.
  std::atomic_thread_fence(std::memory_order_acquire);
  if (!isInCodeCache(address) || offsetInCache(address) == 0) return nullptr;
  const size_t offset = offsetInCache(address) - 1;
  const Chunk& chunk = chunks[offset / kChunkSize];
  const uint64_t startsSoFar = chunk.starts.load() & (2 * startBit(offset) - 1);
  const size_t start =
      startsSoFar != 0 ? offset - offset % kChunkSize + (std::bit_width(startsSoFar) - 1) * kGranule
                       : chunk.earlierStart.load(std::memory_order_relaxed);
  if ((chunks[start / kChunkSize].starts.load() & startBit(start)) == 0) return nullptr;
  const auto* header = reinterpret_cast<const Header*>(cacheStart.load() + start);
  return offsetInCache(address) - offsetInCache(header + 1) <= header->codeSize ? header : nullptr;
}

// Native code may fork and return to Java, which then compiles in both processes. The child's copy
// of the code is taken first, as the parent may free code before the child runs.
void separateForkedChildren() {
  static std::vector<std::byte> copy;
  static constexpr auto kFinish = [] {
    copy = std::vector<std::byte>();
    spaceLock.unlock();
  };
  const auto prepare = [] {
    spaceLock.lock();
    copy.assign(cacheStart.load(), cacheStart.load() + freeSpace.top());
  };
  const auto inChild = [] {
    memory->unshare(copy);
    kFinish();
  };
  mustSucceed(pthread_atfork(prepare, kFinish, inChild), "pthread_atfork");
}

void mapCache() {
  const std::span<std::byte> range = reserveBelow(kNearLimit, kCapacity);
  if (range.empty()) refuseToStart("cannot reserve address space for the code cache");
  memory = ExecutableMemory::over(range);
  if (memory == nullptr) refuseToStart("the system refuses memory for code; -Xint needs none");
  cacheStart = range.data();
  separateForkedChildren();
}

std::span<const std::byte> install(MachineCode machine, const void* owner, size_t nameLength) {
  const size_t codeSize = machine.bytes.size();
  const size_t size = blockSize(codeSize);
  std::unique_lock lock(spaceLock);
  if (memory == nullptr) mapCache();
  const std::optional<size_t> start = freeSpace.take(size);
  if (!start) throw CodeCacheFull{codeSize};
  usedBytes += size;
  metadataTally += size;

  std::byte* block = cacheStart.load() + *start;
  std::byte* code = block + sizeof(Header);
  memory->write({block, size}, [&](std::byte* writable) {
    new (writable)
        Header{owner, static_cast<uint32_t>(codeSize), static_cast<uint32_t>(nameLength)};
    machine.copyTo(code, writable + sizeof(Header));
  });
  lock.unlock();

  for (size_t chunk = *start / kChunkSize + 1; chunk * kChunkSize < *start + size; ++chunk) {
    chunks[chunk].earlierStart.store(static_cast<uint32_t>(*start), std::memory_order_relaxed);
  }
  chunks[*start / kChunkSize].starts |= startBit(*start);
  return {code, codeSize};
}

}  // namespace

std::span<const std::byte> installCode(MachineCode machine, CompiledMethod& owner) {
  return install(machine, &owner, 0);
}

const std::byte* installStub(MacroAssembler& assembler, std::string_view name) {
  assert(!name.empty());
  const MachineCode machine = assembler.finish();
  if (!assembler.fitsItsBranches()) fatal("the branches of a stub do not reach");
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the length goes with it
  return install(machine, name.data(), name.size()).data();
}

void forEachStub(FunctionRef<void(std::string_view name, std::span<const std::byte> code)> visit) {
  if (cacheStart.load() == nullptr) return;
  for (const std::byte* code = cacheStart.load() + sizeof(Header); !stubNameAt(code).empty();) {
    const size_t size = headerAround(code)->codeSize;
    visit(stubNameAt(code), {code, size});
    code += blockSize(size);
  }
}

void freeCode(std::span<const std::byte> code) {
  const size_t start = offsetInCache(code.data()) - sizeof(Header);
  const size_t size = blockSize(code.size());
  assert(headerAround(code.data())->codeSize == code.size());
  chunks[start / kChunkSize].starts &= ~startBit(start);
  usedBytes -= size;
  metadataTally -= size;
  const std::lock_guard guard(spaceLock);
  const auto [freeStart, freeEnd] = freeSpace.give(start, size);
  // The pages that the block shared with its neighbours may be free now too.
  const size_t reach = pageSize() - 1;
  memory->discard(code, {cacheStart.load() + std::max(freeStart, start - std::min(start, reach)),
                         cacheStart.load() + std::min(freeEnd, start + size + reach)});
}

void preferFreshAddresses() {
  const std::lock_guard guard(spaceLock);
  prefersFreshAddresses = true;
}

bool isInCodeCache(const void* address) {
  return cacheStart.load() != nullptr && offsetInCache(address) < kCapacity;
}

CompiledMethod* compiledMethodAt(const void* address) {
  const Header* header = headerAround(address);
  if (header == nullptr || header->nameLength != 0) return nullptr;
  return static_cast<CompiledMethod*>(const_cast<void*>(header->owner));
}

std::string_view stubNameAt(const void* address) {
  const Header* header = headerAround(address);
  if (header == nullptr || header->nameLength == 0) return {};
  return {static_cast<const char*>(header->owner), header->nameLength};
}

CodeCacheUsage codeCacheUsage() { return {usedBytes.load(), usableCapacity()}; }

bool codeFits(size_t codeSize) {
  const std::lock_guard guard(spaceLock);
  return freeSpace.has(blockSize(codeSize));
}

}  // namespace breve::jit
