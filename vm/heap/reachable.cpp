#include "vm/heap/reachable.h"

#include <vector>

#include "vm/heap/collector.h"
#include "vm/heap/global_roots.h"
#include "vm/heap/heap_bitmap.h"
#include "vm/heap/root_table.h"
#include "vm/heap/scanning.h"
#include "vm/heap/stopped_mutators.h"
#include "vm/heap/upcalls.h"

namespace breve {

void forEachReachableObject(const StoppedWorld& world, FunctionRef<void(Object*)> visit,
                            Referents referents) {
  HeapBitmap seen(collector().heapEnd());
  std::vector<Reference> work;
  const auto reach = [&](Object* object) {
    if (object != nullptr && seen.set(wordOf(object))) work.push_back(compress(object));
  };
  StoppedMutators(world).visitRoots(reach);
  globalRoots(Strength::kStrong).visitAll(reach);
  while (!work.empty()) {
    Object* object = expand(work.back());
    work.pop_back();
    visit(object);
    reach(object->type->mirror);
    forEachStrongPlace(object, *object->type, [&](Reference place) { reach(expand(place)); });
    if (referents == Referents::kFollowed && hasReferent(object->type->shape))
      reach(object->get<Object*>(referenceFields().referent));
  }
}

}  // namespace breve
