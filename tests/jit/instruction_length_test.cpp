#ifdef __x86_64__

#include "jit/assembler/x64/instruction_length.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <random>
#include <vector>

#include "jit/assembler/decoder.h"

namespace breve::jit {
namespace {

// Random bytes, behind each way to begin an instruction.
TEST(InstructionLength, IsTheDisassemblersForEveryMemoryAccess) {
  const std::vector<std::vector<uint8_t>> prefixes{{},     {0x66}, {0x48},      {0x66, 0x49},
                                                   {0xf0}, {0xf3}, {0xf2, 0x41}};
  const std::vector<std::vector<uint8_t>> escapes{{},           {0x0f}, {0x0f, 0x38},
                                                  {0x0f, 0x3a}, {0xc5}, {0xc4}};
  std::mt19937 random(1);
  int compared = 0;
  for (int trial = 0; trial < 40'000; ++trial) {
    std::vector<uint8_t> bytes = prefixes[random() % prefixes.size()];
    for (const uint8_t byte : escapes[random() % escapes.size()]) bytes.push_back(byte);
    const uint8_t first = random();
    // These begin AVX-512, AMD's XOP and 3DNow!, or are prefixes that may precede those.
    if (first == 0x62 || first == 0x8f || first == 0x0f) continue;
    bytes.push_back(first);
    while (bytes.size() < 15) bytes.push_back(random());
    const std::span code = std::as_bytes(std::span(bytes));
    const DecodedInstruction decoded =
        decode(code, 0, Syntax::kIntel, [](uint64_t) { return std::string(); }).front();
    // An operand with a register in it has a ModRM byte. String instructions list none.
    if (decoded.text.find("[r") == std::string::npos) continue;
    ++compared;
    ASSERT_EQ(lengthOfMemoryAccess(code.data()), decoded.length)
        << fmt::format("{}: {:02x}", decoded.text, fmt::join(bytes, " "));
  }
  EXPECT_GT(compared, 3000);
}

TEST(InstructionLength, IsZeroForOthers) {
  for (const auto& bytes : {std::array<uint8_t, 2>{0xf3, 0xa4}, {0x89, 0xc8}, {0xc3, 0x00}}) {
    EXPECT_EQ(lengthOfMemoryAccess(std::as_bytes(std::span(bytes)).data()), 0);
  }
}

}  // namespace
}  // namespace breve::jit

#endif
