// What a compiler says about its code, for people. Kept only when a listing is asked for.
#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

namespace breve::jit {

struct CodeNotes {
  // The code from `offset` on belongs to the instruction at `bci`.
  struct Origin {
    static constexpr uint32_t kNoInstruction = UINT32_MAX;

    uint32_t offset;
    uint32_t bci;
    bool isSlowPath;
  };

  struct Comment {
    uint32_t offset;
    std::string text;
  };

  std::vector<Origin> origins;                      // by offset
  std::vector<Comment> comments;                    // by offset
  std::unordered_map<uint64_t, std::string> names;  // of the addresses that the code holds
  uint32_t instructionsEnd = 0;                     // constants and tables follow
};

}  // namespace breve::jit
