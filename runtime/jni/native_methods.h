// Linking native methods, and calling those that a JNI library implements.
#pragma once

#include "vm/model/member.h"

namespace breve::runtime {

// Sets method.native to a builtin or to a JNI call. Throws UnsatisfiedLinkError.
void bindNativeMethod(Thread& thread, Method& method);

// For RegisterNatives. Null has the next call look the method up by name. A builtin stays.
void setNativeCode(Thread& thread, Method& method, void* code);

}  // namespace breve::runtime
