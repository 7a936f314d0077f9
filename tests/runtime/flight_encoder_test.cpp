#include <gtest/gtest.h>

#include <random>

#include "runtime/flight/encoder.h"

namespace breve::runtime::flight {
namespace {

// As the JDK's parser reads a number.
uint64_t takeNumber(std::span<const uint8_t>& bytes) {
  uint64_t value = 0;
  for (int count = 0;; ++count) {
    const uint64_t byte = bytes[0];
    bytes = bytes.subspan(1);
    value |= (count == 8 ? byte : byte & 0x7f) << (7 * count);
    if (count == 8 || byte < 0x80) return value;
  }
}

TEST(FlightEncoder, NumbersOfEveryWidthComeBack) {
  std::mt19937_64 random(1);
  for (int round = 0; round < 10'000; ++round) {
    const uint64_t value = random() >> (round % 64);
    Encoder encoder;
    encoder.number(value);
    std::span bytes = encoder.bytes();
    ASSERT_EQ(takeNumber(bytes), value);
    ASSERT_TRUE(bytes.empty());
  }
}

TEST(FlightEncoder, AnEventsSizeCountsItself) {
  for (const size_t limit : {size_t{1} << 7, size_t{1} << 14, size_t{1} << 21}) {
    for (size_t size = limit - 5; size <= limit; ++size) {
      Encoder encoder;
      encoder.event(std::vector<uint8_t>(size));
      std::span bytes = encoder.bytes();
      ASSERT_EQ(takeNumber(bytes), encoder.size());
      ASSERT_EQ(bytes.size(), size);
    }
  }
}

}  // namespace
}  // namespace breve::runtime::flight
