// A method's StackMapTable, decoded (JVMS 4.7.4).
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "vm/classfile/byte_reader.h"
#include "vm/verifier/checked_method.h"
#include "vm/verifier/type_flow.h"

namespace breve {

class StackMap {
 public:
  // `entry` is the frame that the first one in the table is relative to. Throws ClassFileError.
  StackMap(CheckedMethod& method, const FrameTypes& entry);

  std::optional<FrameTypes> frameAt(uint32_t bci) const {
    if (bci >= frameNumbers_.size() || frameNumbers_[bci] == 0) return std::nullopt;
    const Frame& frame = frames_[frameNumbers_[bci]];
    return FrameTypes{typesOf(frame.locals), typesOf(frame.stack), frame.thisIsUninitialized};
  }

 private:
  // A range of slots_. Frames with the same locals share a range.
  struct Run {
    uint32_t start = 0;
    uint32_t size = 0;
  };

  struct Frame {
    Run locals;
    Run stack;
    bool thisIsUninitialized = false;
  };

  std::span<const SlotType> typesOf(Run run) const {
    return std::span(slots_).subspan(run.start, run.size);
  }

  uint32_t readFrame(Frame& frame);
  void chop(Frame& frame, uint32_t count) const;
  void append(Frame& frame, uint32_t count);
  Run readTypes(Frame& frame, uint32_t count);
  SlotType readType();
  uint8_t u8();
  uint16_t u16();

  CheckedMethod& method_;
  ByteReader reader_;
  std::vector<SlotType> slots_;
  std::vector<Frame> frames_;           // the entry frame, then those of the table
  std::vector<uint16_t> frameNumbers_;  // for each offset; 0 where there is none
};

}  // namespace breve
