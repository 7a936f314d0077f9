// Methods of the class library that compile to a few instructions in place of a call.
#pragma once

#include "jit/assembler/macro_assembler.h"

namespace breve {
struct Method;
}

namespace breve::jit {

// The types come from the method's descriptor.
struct Intrinsic {
  enum class Action : uint8_t {
    kBinary,
    kUnary,
    kMoveBits,
    kGetClass,
    kConstructObject,
    kNothing,
    // Of a reference in the running thread's ThreadState.
    kReadThread,
    kWriteThread,
    kRefersTo,
    // Of UTF-16 text in a byte[]. The library has checked the index.
    kGetChar,
    kPutChar,
    kFence,
    // Unsafe's, on an object and an offset.
    kLoad,
    kStore,
    kCompareAndSet,
    kExchange,
    kFetchAndAdd,
  };

  Action action;
  BinaryOperation binary = {};
  UnaryOperation unary = {};
  Ordering ordering = Ordering::kPlain;
  Fence fence = {};
  bool isOpaque = false;  // it may not be moved or merged
  uint16_t threadOffset = 0;
};

// Null for any other method.
const Intrinsic* findIntrinsic(const Method& method);

// For one of Unsafe's.
BasicType accessedType(const Intrinsic& intrinsic, const Method& method);

}  // namespace breve::jit
