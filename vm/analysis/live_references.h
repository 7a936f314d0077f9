// Which locals hold a reference that the method may still read.
//
// No types are inferred: in verified code, a local from which an `aload` can be reached without a
// store between must hold a reference. So liveness alone gives an exact map, in which a dead
// local keeps nothing alive.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "vm/analysis/control_flow.h"

namespace breve {

class LiveReferences {
 public:
  explicit LiveReferences(const ControlFlow& flow);

  std::vector<uint32_t> before(uint32_t bci) const;

 private:
  using Bits = std::span<uint64_t>;

  std::span<const uint64_t> atStartOf(uint32_t start) const;
  void computeBefore(const Block& block, uint32_t bci, Bits live) const;

  const ControlFlow& flow_;
  std::vector<uint32_t> tracked_;  // the locals that some aload reads, ascending
  size_t words_ = 0;
  std::vector<uint64_t> atStart_;  // a bit for each of those, block after block
};

}  // namespace breve
