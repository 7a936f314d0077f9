// What routines need of the CPU. Each CPU's folder implements the functions.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

namespace breve::jit::routines {

// Nothing if the CPU has no instruction for it. The state is not inverted.
std::optional<uint32_t> updateCrc32c(uint32_t state, std::span<const uint8_t> bytes);

#if defined(__x86_64__)

template <auto kFunction, typename Result, typename... Parameters>
[[gnu::target("avx2,bmi,bmi2"), gnu::flatten]] Result runWide(Parameters... arguments) {
  [[clang::always_inline]] return kFunction(arguments...);
}

template <auto kFunction, typename Result, typename... Parameters>
const void* wideVersionOf(Result (* /*function*/)(Parameters...)) {
  return reinterpret_cast<const void*>(runWide<kFunction, Result, Parameters...>);
}

#else

template <auto kFunction>
const void* wideVersionOf(auto /*function*/) {
  return nullptr;
}

#endif

}  // namespace breve::jit::routines
