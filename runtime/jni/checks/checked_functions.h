// The JNI functions of -Xcheck:jni, each of which checks a call and passes it on to the plain one.
#pragma once

#include "runtime/jni/function_table.h"

namespace breve::runtime {

// Wraps every function of the table. Call it once.
void addChecks(FunctionTable& table);

}  // namespace breve::runtime
