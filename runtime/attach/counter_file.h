// The counters that jps and jstat read, in the layout of HotSpot's /tmp/hsperfdata_USER/PID.
//
// They start in private memory, over which the file is mapped later. So a short run never makes
// one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace breve::runtime {

// As the JDK's readers number them.
enum class Variability : uint8_t { kConstant = 1, kMonotonic, kVariable };
enum class Units : uint8_t { kNone = 1, kBytes, kTicks, kEvents, kText, kHertz };

struct CounterShape {
  std::string_view name;
  Variability variability;
  Units units;
};

// Each returns zeroed memory that lasts as long as the VM. Others do not see it once the file is
// full.
int64_t& addCounter(const CounterShape& shape);
std::span<char> addText(const CounterShape& shape, size_t size);

// Makes the file, and removes those that killed VMs have left. Does nothing if that is not safe.
void shareCounters();

// At the end of the VM.
void withdrawCounters();

// Those of a VM on this machine, mapped, or of this one for zero. Empty if there are none.
std::span<std::byte> mapCountersOf(int process);
void unmapCounters(std::span<std::byte> counters);

}  // namespace breve::runtime
