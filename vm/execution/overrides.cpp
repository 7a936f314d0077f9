#include "vm/execution/overrides.h"

#include "vm/classes/upcalls.h"
#include "vm/execution/engine.h"

namespace breve {

void noteOverrides(Thread& thread, const Class& type) {
  const Class* parent = type.superclass;
  if (parent == nullptr || type.isInterface() || type.vtable == parent->vtable) return;
  for (uint32_t slot = 0; slot < parent->vtableLength; ++slot) {
    Method& inherited = *parent->vtable.get()[slot];
    if (type.vtable.get()[slot] == &inherited || inherited.overriding.load() == kIsOverridden)
      continue;
    if ((inherited.overriding.fetch_or(kIsOverridden) & kIsReliedOn) == 0) continue;
    engine->methodIsOverridden(thread, inherited);
    inherited.overriding.store(kIsOverridden);
  }
}

}  // namespace breve
