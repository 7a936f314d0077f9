#include "runtime/management/class_histogram.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "vm/classes/modules.h"
#include "vm/heap/heap.h"
#include "vm/heap/reachable.h"
#include "vm/model/class.h"
#include "vm/threads/safepoint.h"

namespace breve::runtime {

std::string classHistogram(Thread& thread, bool collectsFirst) {
  struct Tally {
    uint64_t instances = 0;
    uint64_t bytes = 0;
  };

  if (collectsFirst) collectGarbage(thread, "Heap Inspection Initiated GC");
  std::unordered_map<const Class*, Tally> tallies;
  const auto count = [&](Object* object) {
    Tally& tally = tallies[object->type];
    ++tally.instances;
    tally.bytes += sizeOf(object);
  };
  forEachReachableObject(StoppedWorld(thread), count, Referents::kFollowed);
  std::vector<std::pair<const Class*, Tally>> rows(tallies.begin(), tallies.end());
  std::ranges::sort(rows, [](const auto& one, const auto& other) {
    return std::tie(other.second.bytes, one.first->name) <
           std::tie(one.second.bytes, other.first->name);
  });
  std::string text =
      fmt::format(" num     #instances         #bytes  class name (module)\n{:-<55}\n", "");
  Tally total;
  size_t rank = 0;
  for (const auto& [type, tally] : rows) {
    const Module& module = type->module();
    text += fmt::format("{:4}: {:13} {:14}  {}", ++rank, tally.instances, tally.bytes,
                        type->externalName());
    text += module.isNamed() ? fmt::format(" ({}{}{})\n", module.name,
                                           module.version.empty() ? "" : "@", module.version)
                             : "\n";
    total.instances += tally.instances;
    total.bytes += tally.bytes;
  }
  return text + fmt::format("Total {:13} {:14}\n", total.instances, total.bytes);
}

}  // namespace breve::runtime
