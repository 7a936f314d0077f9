// Under -Xcheck:jni, native code gets a copy of an array's elements or a string's characters, with
// guard bytes on both sides. A release must name a copy that is out, with its guards intact.
#pragma once

#include <span>

#include "runtime/jni/checks/inspection.h"

namespace breve::runtime {

// The pair of JNI functions that gets and releases a buffer.
enum class Lender : uint8_t { kElements, kCriticalElements, kChars, kCriticalChars, kUtf8 };

// `original` is what the unchecked function has given out for `owner`. Returns the copy.
void* lendCopy(Lender lender, jobject owner, const void* original, size_t size);

// Returns the original. It has an array's new elements, unless `mode` is JNI_ABORT.
void* takeBackCopy(const Inspection& call, Lender lender, jobject owner, const void* copy,
                   jint mode);

}  // namespace breve::runtime
