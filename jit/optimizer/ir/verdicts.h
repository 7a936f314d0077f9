// What the passes did and could not do, for the report. Each text is a literal.
#pragma once

#include "jit/code/code_notes.h"
#include "jit/optimizer/ir/node.h"

namespace breve::jit {

class Verdicts {
 public:
  // Until this is called, nothing is kept.
  void keepIn(std::vector<Verdict>& kept) { kept_ = &kept; }
  bool areKept() const { return kept_ != nullptr; }
  void beginPass(std::string_view name) { pass_ = name; }

  void success(const Node& subject, std::string_view text) { add(subject, text, false, nullptr); }
  void miss(const Node& subject, std::string_view text, const Node* obstacle = nullptr) {
    add(subject, text, true, obstacle);
  }

 private:
  static std::optional<Verdict::Place> placeOf(const Node* node) {
    if (node == nullptr || node->scope == nullptr) return std::nullopt;
    return Verdict::Place{node->scope->index, node->bci};
  }

  void add(const Node& subject, std::string_view text, bool isMiss, const Node* obstacle) {
    if (kept_ == nullptr) return;
    if (const auto place = placeOf(&subject))
      kept_->push_back({*place, pass_, text, isMiss, placeOf(obstacle)});
  }

  std::vector<Verdict>* kept_ = nullptr;
  std::string_view pass_;
};

}  // namespace breve::jit
