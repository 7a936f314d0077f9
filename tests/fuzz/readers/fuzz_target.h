// Each source file of this folder is one libFuzzer target, for one kind of file that Breve reads.
#pragma once

#include <cstdint>
#include <span>

namespace breve::test {

// Refusing the input is no finding. A crash, a leak, a hang or an exception that escapes is one.
void readInput(std::span<const uint8_t> input);

}  // namespace breve::test

// NOLINTNEXTLINE(readability-identifier-naming,misc-definitions-in-headers): libFuzzer's entry
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  breve::test::readInput({data, size});
  return 0;
}
