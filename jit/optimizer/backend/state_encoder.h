// Writes frame states in the form that optimized_code.h describes.
#pragma once

#include "jit/code/varints.h"
#include "jit/optimizer/backend/allocation.h"
#include "vm/base/function_ref.h"

namespace breve::jit {

class StateEncoder {
 public:
  using Locator = FunctionRef<Location(const Node&)>;

  explicit StateEncoder(Schedule& schedule)
      : bytes_(schedule.states), named_(schedule.namedInStates) {}

  // Returns where the state starts.
  uint32_t encode(const Node& node, RegisterSet compressed, std::span<const Location> roots,
                  Locator locate);

 private:
  size_t numberOf(const Node& named);
  void put(uint64_t number) { putVarint(bytes_, number); }
  void put(ValueTag tag, uint64_t payload = 0);
  void put(Location place);
  void put(const Node* value, const Node& user, Locator locate);

  std::vector<uint8_t>& bytes_;
  std::vector<const Node*>& named_;
  uint32_t previous_ = 0;
};

}  // namespace breve::jit
