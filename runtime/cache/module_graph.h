// The booted module system: the JDK's three class loaders, the boot layer, and the VM's tables of
// modules. The library takes them through the hooks that it has for HotSpot's archive, and so sets
// up the class path and all else that belongs to one run as usual.
#pragma once

#include "vm/base/function_ref.h"

namespace breve {
class Thread;
}

namespace breve::runtime {

// Calls `start`, which has the library start its module system. First hands the library the saved
// one if that suits this run, or else saves the new one afterwards if that will suit others.
void withSavedModuleGraph(Thread& thread, FunctionRef<void()> start);

}  // namespace breve::runtime
