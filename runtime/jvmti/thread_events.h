// Turns what the VM announces on a thread into JVMTI's events.
#pragma once

#include "vm/model/thread_events.h"

namespace breve::runtime::jvmti {

void postThreadEvent(Thread& thread, const ThreadEvent& event);

}  // namespace breve::runtime::jvmti
