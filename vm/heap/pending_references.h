// The collector's end of the list that the library's reference handler thread consumes.
#pragma once

#include "vm/model/object.h"

namespace breve {

// Both need the world stopped.
Object*& pendingReferences();
void announcePendingReferences();

}  // namespace breve
