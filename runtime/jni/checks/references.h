// Tells what a jobject is without trusting it, for -Xcheck:jni. The calling thread is running.
#pragma once

#include <jni.h>

#include "vm/threads/thread.h"

namespace breve::runtime {

// JNIInvalidRefType for one that is deleted, has ended with its frame, is another thread's, or
// never was a reference.
jobjectRefType kindOfReference(const Thread& thread, jobject reference);

// Clears a global or weak reference, and keeps its place from being used again for a while, so that
// a later use of it is noticed. Returns an older one that is now to be deleted, or null.
jobject quarantine(jobject reference);

}  // namespace breve::runtime
