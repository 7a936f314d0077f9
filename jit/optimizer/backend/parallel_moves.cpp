#include "jit/optimizer/backend/allocation.h"

namespace breve::jit {

void sequenceMoves(std::vector<Move>& parallel, Location spare, std::vector<Move>& sequence) {
  std::erase_if(parallel, [](const Move& move) { return move.to == move.from; });
  while (!parallel.empty()) {
    const size_t before = sequence.size();
    for (size_t i = parallel.size(); i-- > 0;) {
      if (std::ranges::find(parallel, parallel[i].to, &Move::from) != parallel.end()) continue;
      sequence.push_back(parallel[i]);
      parallel[i] = parallel.back();
      parallel.pop_back();
    }
    if (sequence.size() != before) continue;
    // Only cycles are left. This one unwinds whole before the spare place is needed again.
    const Move broken = parallel.back();
    sequence.push_back({spare, broken.from, broken.kind});
    parallel.back().from = spare;
  }
}

}  // namespace breve::jit
