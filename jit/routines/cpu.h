// What routines need of the CPU. Each CPU's folder implements the functions.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

namespace breve::jit::routines {

// The vectors that a function may be compiled for. On x86-64 they are those of SSE2, of AVX2, and
// of AVX-512 on the CPUs that do not slow down for it. AArch64 has only the first.
enum class Width : uint8_t { kPlain, kWide, kWidest };

Width vectorWidth();
bool hasCarrylessMultiply();

// Nothing if the CPU has no instruction for it. The state is not inverted.
std::optional<uint32_t> updateCrc32c(uint32_t state, std::span<const uint8_t> bytes);

#if defined(__x86_64__)

// The attribute of a function for Width::kWidest.
#define BREVE_WIDEST gnu::target("avx512bw,avx512vl,avx512vbmi,avx512ifma,bmi,bmi2")

template <auto kFunction, typename Result, typename... Parameters>
[[gnu::target("avx2,bmi,bmi2,fma"), gnu::flatten]] Result runWide(Parameters... arguments) {
  [[clang::always_inline]] return kFunction(arguments...);
}

template <auto kFunction, typename Result, typename... Parameters>
[[BREVE_WIDEST, gnu::flatten]] Result runWidest(Parameters... arguments) {
  [[clang::always_inline]] return kFunction(arguments...);
}

template <auto kFunction, typename Result, typename... Parameters>
auto wideVersionOf(Result (* /*function*/)(Parameters...)) {
  return runWide<kFunction, Result, Parameters...>;
}

template <auto kFunction, typename Result, typename... Parameters>
auto widestVersionOf(Result (* /*function*/)(Parameters...)) {
  return runWidest<kFunction, Result, Parameters...>;
}

#else

template <auto kFunction, typename Function>
Function* wideVersionOf(Function* /*function*/) {
  return nullptr;
}

template <auto kFunction, typename Function>
Function* widestVersionOf(Function* /*function*/) {
  return nullptr;
}

#endif

// For a part of a routine that cannot be inlined in it.
template <auto kFunction>
auto bestVersionOf() {
  return vectorWidth() == Width::kPlain ? kFunction : wideVersionOf<kFunction>(kFunction);
}

}  // namespace breve::jit::routines
