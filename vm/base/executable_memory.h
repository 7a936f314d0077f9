// Memory for machine code that is never writable and executable through one address. The same pages
// are mapped twice: one view can be read and run, and the other written. No view ever gains the
// right to run, so this works where the system forbids that (PR_SET_MDWE, and systemd's
// MemoryDenyWriteExecute).
#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "vm/base/function_ref.h"

namespace breve {

// One thread at a time may use it.
class ExecutableMemory {
 public:
  // Replaces the mapping at `range`, which is whole pages. Null if the system refuses.
  static std::unique_ptr<ExecutableMemory> over(std::span<std::byte> range);

  explicit ExecutableMemory(std::span<std::byte> code) : code_(code) {}
  ExecutableMemory(const ExecutableMemory&) = delete;
  ExecutableMemory& operator=(const ExecutableMemory&) = delete;
  // The code stays, and can no longer be written.
  ~ExecutableMemory();

  // `fill` gets the address through which `part` is written.
  void write(std::span<const std::byte> part, FunctionRef<void(std::byte*)> fill);
  // Says that no thread will run `part` until it is written again. `unused` lies around it and
  // holds no code either; its whole pages go back to the system.
  void discard(std::span<const std::byte> part, std::span<const std::byte> unused);
  // For a forked child, which shares the pages with its parent and cannot write them: gives it
  // pages of its own, which start with `content`.
  void unshare(std::span<const std::byte> content);

 private:
  bool map();
  size_t offsetOf(const std::byte* address) const { return address - code_.data(); }

  std::span<std::byte> code_;
  std::byte* writable_ = nullptr;
  int file_ = -1;  // negative unless the pages needed one
  size_t preparedSize_ = 0;
  size_t scatteredWrites_ = 0;
};

}  // namespace breve
