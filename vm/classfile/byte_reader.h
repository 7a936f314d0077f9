// A cursor over part of a class file. Reading past the end throws ClassFormatError.
#pragma once

#include <cstdint>

#include "vm/classfile/class_errors.h"
#include "vm/classfile/class_file.h"
#include "vm/classfile/instruction.h"

namespace breve {

class ByteReader {
 public:
  explicit ByteReader(Bytes bytes) : next_(bytes.data()), end_(bytes.data() + bytes.size()) {}

  const uint8_t* position() const { return next_; }
  size_t remaining() const { return static_cast<size_t>(end_ - next_); }
  bool atEnd() const { return next_ == end_; }

  Bytes take(size_t count) {
    if (count > remaining()) throwFormatError("Truncated class file");
    next_ += count;
    return {next_ - count, count};
  }
  void skip(size_t count) { take(count); }

  uint8_t u8() { return take(1)[0]; }
  uint16_t u16() { return readU16(take(2).data()); }
  uint32_t u32() { return static_cast<uint32_t>(readS32(take(4).data())); }
  PoolIndex index() { return PoolIndex{u16()}; }

 private:
  const uint8_t* next_;
  const uint8_t* end_;
};

}  // namespace breve
