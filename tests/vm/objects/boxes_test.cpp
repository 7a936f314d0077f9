#include "vm/objects/boxes.h"

#include <gtest/gtest.h>

#include <string>
#include <string_view>

namespace breve {
namespace {

TEST(Boxes, WidensExactlyAsTheLanguageDoes) {
  constexpr std::string_view kTypes = "ZBSCIJFD";
  std::string allowed;
  for (const char from : kTypes) {
    for (const char to : kTypes) {
      if (widen({}, basicTypeOf(from), basicTypeOf(to))) allowed += to;
    }
    allowed += ' ';
  }
  EXPECT_EQ(allowed, "Z BSIJFD SIJFD CIJFD IJFD JFD FD D ");
}

TEST(Boxes, WideningKeepsTheValue) {
  EXPECT_EQ(widen(Slot::of(-3), BasicType::kByte, BasicType::kLong).value_or(Slot{}).as<int64_t>(),
            -3);
  EXPECT_EQ(
      widen(Slot::of(1.5F), BasicType::kFloat, BasicType::kDouble).value_or(Slot{}).as<double>(),
      1.5);
}

TEST(Boxes, StoresNarrowAndLoadsExtend) {
  const auto roundTrip = [](BasicType type, int32_t value) {
    uint64_t place = 0;
    storeValue(&place, type, Slot::of(value));
    return loadValue(&place, type).as<int32_t>();
  };
  EXPECT_EQ(roundTrip(BasicType::kBoolean, 2), 0);
  EXPECT_EQ(roundTrip(BasicType::kByte, 0x1ff), -1);
  EXPECT_EQ(roundTrip(BasicType::kChar, -1), 0xffff);
  EXPECT_EQ(roundTrip(BasicType::kShort, 0x18000), -0x8000);
}

}  // namespace
}  // namespace breve
