// Which word of a C call (see call_words.h) each Java argument and result of one signature takes.
#pragma once

#include <span>
#include <vector>

#include "runtime/foreign/call_words.h"
#include "vm/model/object.h"
#include "vm/model/slot.h"

namespace breve::runtime {

// JVMS 4.3.3 allows a method no more parameters.
inline constexpr size_t kMostForeignArguments = 256;

struct Move {
  // A reference is an array or null, to whose address the long after it is added.
  Kind kind;
  uint8_t slot;  // of the Java arguments
  uint16_t word;
};

// C callers and callees may count on an int being extended to the whole register. To load more of a
// slot than was just stored would also stall the CPU.
inline uint64_t wordOf(Kind kind, const Slot& value) {
  if (kind != Kind::kInt && kind != Kind::kFloat) return value.bits;
  return static_cast<uint64_t>(int64_t{loadAt<int32_t>(&value)});
}

inline Slot slotOfWord(Kind kind, uint64_t word) {
  return {slotCount(kind) == 2 ? word : static_cast<uint32_t>(word)};
}

// The registers of a result. Several are passed to and from Java in a buffer.
class ResultMoves {
 public:
  // Four vector registers of 16 bytes.
  static constexpr size_t kBufferWords = 8;

  ResultMoves(Kind kind, Array* storages);

  Slot toJava(const uint64_t* words) const {
    if (count_ == 1) return slotOfWord(kind_, words[words_[0]]);
    if (count_ != 0) fillBuffer(words);
    return {};
  }
  Kind kind() const { return kind_; }
  bool isAtMostAnInteger() const {
    return count_ == 0 || (count_ == 1 && words_[0] == kFirstGeneralWord);
  }
  void fromJava(Slot result, uint64_t* words) const;

 private:
  template <typename Copy>
  void forEachInBuffer(const uint64_t* words, Copy copy) const;
  void fillBuffer(const uint64_t* words) const;

  Kind kind_;
  uint32_t count_;
  std::array<uint32_t, 4> words_{};
};

struct CallPlan {
  // The arrays hold VMStorages: one for each parameter of the MethodType, and the result's.
  CallPlan(Object* methodType, Array* argumentStorages, Array* resultStorages);

  // Whether C++ could make the call: the target comes first, and the rest are integers or pointers.
  bool passesOnlyIntegers() const;

  std::vector<Move> arguments;
  ResultMoves result;
  bool passesArrays = false;
  size_t stackCount = 0;  // even, which keeps the stack aligned
};

}  // namespace breve::runtime
