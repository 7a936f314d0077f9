// What the routines that stand in for library methods must know of the library.
#pragma once

#include "vm/library/names.h"

namespace breve::library {

inline constinit LibraryClass md5{"sun/security/provider/MD5"};
inline constinit LibraryField<Object*> md5State{md5, "state"};
inline constinit LibraryClass sha1{"sun/security/provider/SHA"};
inline constinit LibraryField<Object*> sha1State{sha1, "state"};
inline constinit LibraryClass sha256{"sun/security/provider/SHA2"};
inline constinit LibraryField<Object*> sha256State{sha256, "state"};

// StringUTF16.compress returns the index of the first char beyond Latin-1, or else zero for it.
inline bool compressTellsWhereItStopped() { return since(21); }

}  // namespace breve::library
