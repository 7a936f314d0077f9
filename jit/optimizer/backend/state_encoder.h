// Writes frame states in the form that optimized_code.h describes.
#pragma once

#include "jit/optimizer/backend/allocation.h"
#include "vm/base/function_ref.h"

namespace breve::jit {

class StateEncoder {
 public:
  using Locator = FunctionRef<Location(const Node&)>;

  explicit StateEncoder(std::vector<uint8_t>& bytes) : bytes_(bytes) {}

  // Returns where the state starts.
  uint32_t encode(const Node& node, std::span<const Location> roots, Locator locate);

 private:
  void put(uint64_t number);
  void put(ValueTag tag, uint64_t payload = 0);
  void put(Location place);
  void put(const Node* value, const Node& user, Locator locate);

  std::vector<uint8_t>& bytes_;
  uint32_t previous_ = 0;
};

}  // namespace breve::jit
