// What a report says of a method beyond its samples. The method's class is still loaded.
#pragma once

#include "runtime/report/method_table.h"

namespace breve::runtime {

// Leaves out the sites whose caches have counted fewer calls than `fewestCalls`.
void describeSites(MethodRecord& record, MethodTable& methods, uint64_t fewestCalls);
uint64_t callsCountedAt(const CallSite& site);

// The bytecode, where the source may be, and why a tier left the method alone.
void describeBytecode(MethodRecord& record, MethodTable& methods);

// The methods that the code's notes name must still be loaded.
void describeInlining(MethodRecord& record, MethodTable& methods, size_t version);

// Lists the machine code, with the bytecode of what it inlined. Throws std::runtime_error if no
// decoder is installed.
void describeCode(MethodRecord& record, MethodTable& methods, size_t version, bool inBothSyntaxes);

// Counts the deoptimization together with earlier ones of the same place and cause.
void addDeoptimization(const Deoptimized& event, MethodTable& methods);

}  // namespace breve::runtime
