// The reference objects of java.lang.ref.
#pragma once

#include "vm/library/names.h"

namespace breve::library {

inline constinit LibraryClass reference{"java/lang/ref/Reference"};
inline constinit LibraryField<Object*> referenceReferent{reference, "referent"};
inline constinit LibraryField<Object*> referenceNext{reference, "next"};
inline constinit LibraryField<Object*> referenceDiscovered{reference, "discovered"};

inline constinit LibraryClass softReference{"java/lang/ref/SoftReference"};
// Milliseconds. The collector advances the static clock, and `get` copies it to the timestamp.
inline constinit LibraryField<int64_t> softReferenceClock{softReference, "clock"};
inline constinit LibraryField<int64_t> softReferenceTimestamp{softReference, "timestamp"};

}  // namespace breve::library
