// Putting the rows of a table in order.
#pragma once

#include <functional>
#include <map>
#include <type_traits>
#include <vector>

namespace breve::tools {

// The highest score comes first, and equal ones keep their order.
template <typename T, typename Scorer>
void rank(std::vector<T>& items, Scorer scoreOf) {
  std::multimap<std::decay_t<std::invoke_result_t<Scorer, T&>>, T, std::greater<>> ranked;
  for (T& item : items) {
    auto score = std::invoke(scoreOf, item);
    ranked.emplace(std::move(score), std::move(item));
  }
  items.clear();
  for (auto& [score, item] : ranked) items.push_back(std::move(item));
}

}  // namespace breve::tools
