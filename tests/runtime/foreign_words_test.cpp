// The assembly code of foreign calls, which runs here on a CPU for which there is only JDK 17 too.
#include <gtest/gtest.h>
#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <bit>

#include "runtime/foreign/call_words.h"
#include "vm/base/executable_memory.h"

namespace breve::runtime {
namespace {

#ifdef __x86_64__
constexpr std::array<uint32_t, 6> kArgumentWords = {7, 6, 2, 1, 8, 9};
constexpr uint32_t kSecondResultWord = 2;
#else
constexpr std::array<uint32_t, 8> kArgumentWords = {0, 1, 2, 3, 4, 5, 6, 7};
constexpr uint32_t kSecondResultWord = 1;
#endif

constexpr size_t kCount = 10;  // of integers and of doubles, so that some of each are on the stack
constexpr size_t kVectorRegisters = 8;

struct Pair {
  int64_t first;
  int64_t second;
};

using I = int64_t;
using D = double;
using Function = Pair(I, I, I, I, I, I, I, I, I, I, D, D, D, D, D, D, D, D, D, D);

// The word of the n-th argument of a Function.
uint32_t wordOfArgument(size_t n) {
  if (n < kArgumentWords.size()) return kArgumentWords[n];
  if (n >= kCount && n < kCount + kVectorRegisters) return kFirstVectorWord + n - kCount;
  return kFirstStackWord + n - kArgumentWords.size() - (n < kCount ? 0 : kVectorRegisters);
}

uint64_t bitsOfArgument(size_t n) {
  return n < kCount ? n : std::bit_cast<uint64_t>(static_cast<double>(n));
}

template <typename... Arguments>
Pair countInOrder(Arguments... arguments) {
  int64_t seen = 0;
  int64_t matching = 0;
  ((matching += arguments == static_cast<Arguments>(seen++) ? 1 : 0), ...);
  return {matching, -1};
}

TEST(ForeignWords, ADowncallFillsEveryRegisterAndTheStack) {
  std::array<uint64_t, kFirstStackWord + kCount> words{};
  for (size_t n = 0; n < 2 * kCount; ++n) words[wordOfArgument(n)] = bitsOfArgument(n);
  Function* target = countInOrder;
  words[kTargetWord] = reinterpret_cast<uint64_t>(target);
  breveDowncall(words.data(), (2 * kCount) - kArgumentWords.size() - kVectorRegisters);
  EXPECT_EQ(words[0], 2 * kCount);
  EXPECT_EQ(words[kSecondResultWord], UINT64_MAX);
}

void countWords(const void* context, uint64_t* registers, const uint64_t* stack) {
  uint64_t matching = 0;
  for (size_t n = 0; n < 2 * kCount; ++n) {
    const uint32_t word = wordOfArgument(n);
    const uint64_t bits = word < kFirstStackWord ? registers[word] : stack[word - kFirstStackWord];
    matching += bits == bitsOfArgument(n) ? 1 : 0;
  }
  registers[0] = matching;
  registers[kSecondResultWord] = *static_cast<const uint64_t*>(context);
}

TEST(ForeignWords, AThunkHandsOverEveryRegisterAndTheStack) {
  constexpr size_t kSize = 2 * kThunkDataDistance;
  void* block = mmap(nullptr, kSize, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  ASSERT_NE(block, MAP_FAILED);
  auto* thunk = static_cast<std::byte*>(block);
  ExecutableMemory::over({thunk, kThunkDataDistance})
      ->write({thunk, sizeof(kBreveThunk)},
              [](std::byte* writable) { std::ranges::copy(kBreveThunk, writable); });
  __builtin___clear_cache(static_cast<char*>(block),
                          static_cast<char*>(block) + sizeof(kBreveThunk));
  const uint64_t context = 77;
  new (thunk + kThunkDataDistance)
      ThunkData{.entry = breveUpcallEntry, .handler = countWords, .context = &context};
  const Pair result = reinterpret_cast<Function*>(block)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12,
                                                         13, 14, 15, 16, 17, 18, 19);
  EXPECT_EQ(result.first, 2 * kCount);
  EXPECT_EQ(result.second, context);
  munmap(block, kSize);
}

}  // namespace
}  // namespace breve::runtime
