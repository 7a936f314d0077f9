#include "vm/heap/reachable.h"

#include <vector>

#include "vm/heap/global_roots.h"
#include "vm/heap/mark_bitmap.h"
#include "vm/heap/root_table.h"
#include "vm/heap/scanning.h"
#include "vm/heap/upcalls.h"
#include "vm/threads/safepoint.h"
#include "vm/threads/thread.h"

namespace breve {

void visitThreadRoots(const StoppedWorld& world, RootVisitor visit) {
  world.forEachThread([&](Thread& thread) {
    thread.visitRoots(visit);
    visitFrameRoots(thread, visit);
  });
}

void forEachReachableObject(const StoppedWorld& world, FunctionRef<void(Object*)> visit) {
  MarkBitmap seen;
  std::vector<Reference> work;
  const auto reach = [&](Object* object) {
    if (object != nullptr && seen.mark(wordOf(object))) work.push_back(compress(object));
  };
  visitThreadRoots(world, reach);
  forEachPermanentMirror(reach);
  globalRoots(Strength::kStrong).visitAll(reach);
  while (!work.empty()) {
    Object* object = expand(work.back());
    work.pop_back();
    visit(object);
    reach(object->type->mirror);
    forEachStrongPlace(object, *object->type, [&](Reference place) { reach(expand(place)); });
  }
}

}  // namespace breve
