// A C call as an array of words: the argument registers, and then the arguments on the stack.
//
// The class library knows each platform's C convention. It takes structs apart and tells the VM the
// register or stack slot of every piece, so one routine for each direction serves all signatures.
// Results come back in the words of their registers.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace breve::runtime {

// The assembly code in x64.cpp and a64.cpp has these numbers in it.
inline constexpr uint32_t kFirstGeneralWord = 0;  // by the CPU's own numbering, up to 9
inline constexpr uint32_t kFirstVectorWord = 10;  // the low halves of eight registers
inline constexpr uint32_t kTargetWord = 18;
inline constexpr uint32_t kResultBufferWord = 19;  // for a result in several registers
inline constexpr uint32_t kErrnoWord = 20;         // where errno is to be stored
inline constexpr uint32_t kFirstStackWord = 22;

// The class library's kinds of VMStorage on this CPU. General registers are 0 and vectors 1.
extern const int8_t kStackStorage;
// Where a C function's first integers and pointers go.
extern const std::array<uint8_t, 6> kIntegerArgumentWords;

// A thunk is a C function that passes the address of its ThunkData, which lies this far after it,
// to the `entry` there. It is a multiple of every page size.
inline constexpr size_t kThunkDataDistance = 65536;

struct alignas(32) ThunkData {
  void (*entry)();  // breveUpcallEntry
  void (*handler)(const void* context, uint64_t* registers, const uint64_t* stack);
  const void* context;
};

extern "C" {
// Calls words[kTargetWord]. `stackCount` is even.
void breveDowncall(uint64_t* words, size_t stackCount);
// Saves the argument registers, calls the handler, and loads the result registers.
void breveUpcallEntry();
// The code of a thunk, which takes as much room as its data.
extern const std::byte kBreveThunk[sizeof(ThunkData)];  // NOLINT(modernize-avoid-c-arrays)
}

}  // namespace breve::runtime
