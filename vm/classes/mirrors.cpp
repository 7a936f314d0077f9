// Making the java.lang.Class of a class.
#include "vm/classes/creation.h"
#include "vm/classes/modules.h"
#include "vm/classes/source_modifiers.h"
#include "vm/heap/global_roots.h"
#include "vm/heap/heap.h"
#include "vm/library/loading_names.h"

namespace breve {

Object* createMirror(Thread& thread, Class& type) {
  layOutStatics(type);
  Object* mirror = newMirror(thread, *library::mirror.ifLoaded(), type);
  mirror->set<uint32_t>(mirroredClassOffset, nearAddress(&type));
  type.mirror = mirror;
  if (isPermanent(type)) newGlobalRoot(mirror);
  library::mirrorLoader.set(mirror, type.loader->javaLoader());
  library::mirrorModule.set(mirror, type.module().javaModule.get());
  library::mirrorModifiers.set(mirror, sourceModifiers(type));
  library::mirrorIsPrimitive.set(mirror, type.isPrimitive());
  if (type.isArray()) library::mirrorComponentType.set(mirror, type.component->mirror);
  return mirror;
}

}  // namespace breve
