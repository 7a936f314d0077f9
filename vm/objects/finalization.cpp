#include "vm/objects/finalization.h"

#include "vm/heap/heap.h"
#include "vm/library/core_names.h"

namespace breve {

Object* registerIfFinalizable(Thread& thread, Object* object) {
  if (!object->type->hasFinalizer) return object;
  const Rooted finalizable(thread, object);
  library::registerFinalizer.call(thread, finalizable);
  return finalizable.get();
}

Object* cloneObject(Thread& thread, Handle original) {
  return registerIfFinalizable(thread, copyObject(thread, original));
}

}  // namespace breve
