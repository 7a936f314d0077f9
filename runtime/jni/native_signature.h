// Calls a JNI function of any signature.
//
// Both CPUs' C conventions fill the general and the float registers apart, and give every further
// argument the next word of the stack. So a call is an array of words, and a function that is
// passed more words than it has parameters ignores the rest.
#pragma once

#include <jni.h>

#include <array>
#include <span>

#include "jit/assembler/registers.h"
#include "vm/base/arena.h"
#include "vm/classfile/spelling.h"
#include "vm/model/class.h"
#include "vm/model/slot.h"

namespace breve::runtime {

class NativeSignature {
  static constexpr size_t kGeneralWords = jit::kNativeArguments.size();
  static constexpr size_t kFloatWords = 8;
  static constexpr size_t kRegisterWords = kGeneralWords + kFloatWords;
  static constexpr size_t kFewStackWords = 6;

 public:
  // The general registers, the float registers, and then the stack.
  using Words = std::array<uint64_t, kRegisterWords + kMostArgumentSlots>;

  NativeSignature(const Method& method, Arena& arena);

  // A reference is passed as the place of its slot, which is a root. `self` is the receiver's
  // place, or that of the class. `slots` are the arguments after the receiver.
  void arrange(Words& words, JNIEnv* environment, Object** self, Slot* slots) const {
    words[0] = reinterpret_cast<uint64_t>(environment);
    words[1] = reinterpret_cast<uint64_t>(self);
    for (const Parameter parameter : parameters_) {
      const Slot& slot = slots[parameter.slot];
      const bool isObject = parameter.isReference && slot.bits != 0;
      words[parameter.word] = isObject ? reinterpret_cast<uint64_t>(&slot) : slot.bits;
    }
  }

  // Has `replace` change each reference that `arrange` has put into the words.
  template <typename Replace>
  void replaceReferences(Words& words, Replace replace) const {
    const auto replaceAt = [&](uint64_t& word) {
      word = reinterpret_cast<uint64_t>(replace(reinterpret_cast<jobject>(word)));
    };
    replaceAt(words[1]);
    for (const Parameter parameter : parameters_) {
      if (parameter.isReference) replaceAt(words[parameter.word]);
    }
  }

  // Only as many bits of the result as its type has are of any meaning.
  Slot call(void* code, const Words& words) const { return {caller_(code, words)}; }

 private:
  struct Parameter {
    uint16_t word;
    uint8_t slot;
    bool isReference;
  };
  using Caller = uint64_t (*)(void* code, const Words& words);

  template <typename Result, size_t kFloatCount, size_t kStackCount>
  static uint64_t callWith(void* code, const Words& words);
  template <typename Result>
  static Caller callerFor(size_t floatCount, size_t stackCount);

  std::span<const Parameter> parameters_;
  Caller caller_;
};

}  // namespace breve::runtime
