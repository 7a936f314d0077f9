// Where optimized code is kept from one run to the next. The runtime layer provides it.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "vm/base/digest.h"

namespace breve::jit {

// Any thread may call, and no call is a safepoint.
class CodeArchive {
 public:
  virtual ~CodeArchive() = default;

  // The code that an earlier run kept under `key`, unless this run has used it already.
  virtual std::optional<std::span<const uint8_t>> find(Digest key) = 0;
  virtual void noteUsed(Digest key) = 0;
  virtual void keep(Digest key, std::vector<uint8_t> code) = 0;
};

// Null if nothing is saved.
inline constinit CodeArchive* codeArchive = nullptr;

}  // namespace breve::jit
