// What the VM tells jps and jstat of itself.
#pragma once

#include <chrono>

namespace breve::runtime {

// A run that ends sooner is never listed, and pays nothing for it.
inline constexpr std::chrono::milliseconds kTimeBeforeCounters{20};

// Shares the counters, unless a flag forbids that, and keeps them up to date from a thread of their
// own.
void startCounters();

}  // namespace breve::runtime
