// What the foreign function linker, of JDK 21 and later, hands to the VM.
#pragma once

#include "vm/library/invoke_names.h"

namespace breve::library {

inline constinit LibraryField<Object*> handleType{methodHandle, "type"};

// A register, a place on the stack, or one of the call's own values.
inline constinit LibraryClass storage{"jdk/internal/foreign/abi/VMStorage"};
inline constinit LibraryField<int8_t> storageType{storage, "type"};
inline constinit LibraryField<int32_t> storageIndex{storage, "indexOrOffset"};

inline constinit LibraryClass nativeEntryPoint{"jdk/internal/foreign/abi/NativeEntryPoint"};
inline constinit LibraryField<int64_t> entryPointDowncall{nativeEntryPoint, "downcallStubAddress"};

inline constinit LibraryClass upcallRegisters{"jdk/internal/foreign/abi/UpcallLinker$CallRegs"};
inline constinit LibraryField<Object*> upcallArguments{upcallRegisters, "argRegs"};
inline constinit LibraryField<Object*> upcallResults{upcallRegisters, "retRegs"};

}  // namespace breve::library
