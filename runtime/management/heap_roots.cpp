#include "runtime/management/heap_roots.h"

#include <unordered_set>

#include "vm/classes/loader.h"
#include "vm/execution/frame_roots.h"
#include "vm/heap/root_table.h"
#include "vm/heap/upcalls.h"
#include "vm/methods/method_body.h"

namespace breve::runtime {
namespace {

using enum HeapRoot::Kind;

void visitThread(Thread& thread, FunctionRef<void(const HeapRoot&)> visit) {
  std::unordered_set<const Object*> named;
  const auto offer = [&](HeapRoot root) {
    if (root.object == nullptr || (!named.insert(root.object).second && root.kind == kOfThread))
      return;
    root.javaThread = thread.javaThread;
    if (root.javaThread == nullptr) root.kind = kGlobal;
    visit(root);
  };
  offer({kThread, thread.javaThread});
  Frame newest{};
  size_t depth = 0;
  const auto visitLocals = [&](const Frame& frame) {
    if (depth == 0) newest = frame;
    auto* locals = const_cast<Slot*>(frame.locals);  // which are only read
    visitSlots(*frame.method, frame.bci, locals, {}, [&](Object*& local) {
      offer({kLocal, local, nullptr, frame, depth,
             static_cast<uint32_t>(reinterpret_cast<Slot*>(&local) - locals)});
    });
    ++depth;
    return true;
  };
  forEachFrameOnStack(thread, visitLocals, FrameDetail::kSlots);
  for (Object* local : thread.localReferences) offer({kNativeLocal, local, nullptr, newest});
  for (const uintptr_t entry : thread.heldLocks()) offer({kMonitor, lockedObject(entry)});
  const auto offerRest = [&](Object*& object) { offer({kOfThread, object}); };
  thread.visitRoots(offerRest);
  visitFrameRoots(thread, offerRest);
}

}  // namespace

void forEachHeapRoot(const StoppedWorld& world, FunctionRef<void(const HeapRoot&)> visit) {
  globalRoots(Strength::kStrong).visitAll([&](Object*& object) {
    if (object == nullptr) return;
    const bool isClass =
        object->type->shape == Shape::kMirror && isPermanent(classOfMirror(object));
    visit({isClass ? kPermanentClass : kGlobal, object});
  });
  world.forEachThread([&](Thread& thread) { visitThread(thread, visit); });
}

}  // namespace breve::runtime
