// What a compiler says about its code, for people. Kept only when a listing is asked for.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "jit/code/optimized_code.h"

namespace breve::jit {

// A call site that the optimizer considered.
struct InliningNote {
  uint32_t scope;
  uint32_t bci;
  const Method* target;
  std::string_view refusal;   // empty if it was inlined
  uint32_t inlinedScope = 0;  // if so, the scope that it became
};

// What one of the optimizer's passes did at an instruction, or why it could not.
struct Verdict {
  struct Place {
    uint32_t scope;
    uint32_t bci;

    auto operator<=>(const Place&) const = default;
  };

  Place place;
  std::string_view pass;
  std::string_view text;
  bool isMiss;
  std::optional<Place> obstacle;

  auto operator<=>(const Verdict&) const = default;
};

struct CodeNotes {
  // The code from `offset` on belongs to the instruction at `bci`.
  struct Origin {
    static constexpr uint32_t kNoInstruction = UINT32_MAX;

    uint32_t offset;
    uint32_t bci;
    bool isSlowPath;
    uint32_t scope = 0;
  };

  struct Comment {
    uint32_t offset;
    std::string text;
  };

  std::vector<Origin> origins;                      // by offset
  std::vector<Comment> comments;                    // by offset
  std::unordered_map<uint64_t, std::string> names;  // of the addresses that the code holds
  uint32_t instructionsEnd = 0;                     // constants and tables follow

  // Of optimized code.
  std::vector<InlinedScope> scopes;
  std::vector<InliningNote> inlining;  // in the order of a walk of the tree
  std::vector<Verdict> verdicts;       // by place
  std::string graph;                   // only if keepsGraphs, as it takes long to describe
  static inline constinit bool keepsGraphs = false;
};

}  // namespace breve::jit
