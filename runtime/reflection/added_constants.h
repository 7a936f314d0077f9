// The constants that the annotations of a class's later versions name.
//
// The library keeps an annotation's bytes and parses them when it likes, against the one constant
// pool that it knows of the class. So that pool stays the first version's, and grows by what later
// ones need.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "vm/classfile/class_file.h"

namespace breve {
struct Class;
}

namespace breve::runtime {

// The body of an attribute of annotations, with indices into the grown pool. Nothing if it is
// malformed or the pool is full.
std::optional<std::vector<uint8_t>> translateAnnotations(const Class& version,
                                                         std::string_view attribute, Bytes body);

struct AddedConstant {
  ConstantTag tag;
  uint64_t bits;
  std::string text;

  auto operator<=>(const AddedConstant&) const = default;
};

// Nothing if the index is not one that was added.
std::optional<AddedConstant> addedConstant(const Class& type, int32_t index);

}  // namespace breve::runtime
