// The library's volatile fields of primitive type, through which it and the VM share thread state.
#pragma once

#include <atomic>

#include "vm/library/names.h"

namespace breve {

// Stale after a safepoint.
template <typename T>
std::atomic_ref<T> volatileField(const LibraryField<T>& field, Object* object) {
  return std::atomic_ref(*static_cast<T*>(object->addressOf(field.offset())));
}

}  // namespace breve
