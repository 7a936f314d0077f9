// The near memory in which machine code lives. Code is written once and never patched.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "jit/assembler/machine_code.h"
#include "vm/base/function_ref.h"

namespace breve::jit {

class MacroAssembler;
struct CompiledMethod;

struct CodeCacheFull {
  size_t codeSize;  // that did not fit
};

// Copies the code in, or throws CodeCacheFull.
std::span<const std::byte> installCode(MachineCode machine, CompiledMethod& owner);
// The same for a stub, which is never freed. `name` is a literal. The smallest cache holds them
// all.
const std::byte* installStub(MacroAssembler& assembler, std::string_view name);
// Those that were installed before any method.
void forEachStub(FunctionRef<void(std::string_view name, std::span<const std::byte> code)> visit);
// No thread runs the code or will return to it.
void freeCode(std::span<const std::byte> code);
// For a profiler that knows code only by its address: from now on, the addresses of freed code are
// used again only when the largest cache would have no others.
void preferFreshAddresses();

// These take any address, in constant time and with no lock, so a signal handler may call them.
// The address just past the code counts as its own, since it may be a return address.
bool isInCodeCache(const void* address);
CompiledMethod* compiledMethodAt(const void* address);  // or null
std::string_view stubNameAt(const void* address);       // or empty

struct CodeCacheUsage {
  size_t used;
  size_t capacity;
};
CodeCacheUsage codeCacheUsage();
// Whether there is a gap for code of this size.
bool codeFits(size_t codeSize);

}  // namespace breve::jit
