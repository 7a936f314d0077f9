// Taking text apart and comparing it. The tools use these too, without linking to the VM.
#pragma once

#include <algorithm>
#include <array>
#include <cctype>
#include <numeric>
#include <string_view>
#include <utility>

namespace breve {

// Removes and returns what comes before the first `separator`, which is removed too.
inline std::string_view takeUntil(std::string_view& text, char separator) {
  const std::string_view taken = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

// The Levenshtein distance, without regard to case. Only the ends of very long names are compared.
inline size_t editDistance(std::string_view left, std::string_view right) {
  constexpr size_t kLongest = 100;
  left.remove_prefix(left.size() - std::min(left.size(), kLongest));
  right.remove_prefix(right.size() - std::min(right.size(), kLongest));
  std::array<size_t, kLongest + 1> row{};
  std::iota(row.begin(), row.end(), 0);
  for (const unsigned char letter : left) {
    size_t diagonal = row[0]++;
    for (size_t i = 0; i < right.size(); ++i) {
      const bool same = std::tolower(letter) == std::tolower(static_cast<unsigned char>(right[i]));
      const size_t best = std::min({diagonal + (same ? 0 : 1), row[i] + 1, row[i + 1] + 1});
      diagonal = std::exchange(row[i + 1], best);
    }
  }
  return row[right.size()];
}

}  // namespace breve
