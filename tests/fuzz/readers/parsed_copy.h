#pragma once

#include <vector>

#include "vm/base/arena.h"
#include "vm/classfile/class_file.h"

namespace breve::test {

// A parsed class in memory of its exact size, since the sanitizer sees no bounds within an arena.
class ParsedCopy {
 public:
  // Throws ClassFileError.
  explicit ParsedCopy(Bytes input) {
    Arena arena;
    const ParseOptions options{.honourHints = true, .previewFeatures = true, .newestVersion = 69};
    const Bytes block = ClassFile::parse(input, arena, options).block();
    block_.assign(block.begin(), block.end());
  }

  const ClassFile& file() const { return *reinterpret_cast<const ClassFile*>(block_.data()); }

 private:
  std::vector<uint8_t> block_;
};

}  // namespace breve::test
