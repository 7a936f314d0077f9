#include "vm/verifier/stack_map.h"

#include <algorithm>

namespace breve {
namespace {

// The first code of each range of frame types.
constexpr uint8_t kSameLocalsOneOperand = 64;
constexpr uint8_t kReservedFrame = 128;
constexpr uint8_t kSameLocalsOneOperandExtended = 247;
constexpr uint8_t kSameExtended = 251;  // lower codes chop locals and higher ones append them
constexpr uint8_t kFullFrame = 255;

Bytes tableOf(const CheckedMethod& method) {
  return method.file().attribute(method.code().attributes, "StackMapTable").value_or(Bytes{});
}

}  // namespace

StackMap::StackMap(CheckedMethod& method, const FrameTypes& entry)
    : method_(method), reader_(tableOf(method)) {
  if (reader_.atEnd()) return;
  slots_.reserve(entry.locals.size() + reader_.remaining());
  slots_.assign(entry.locals.begin(), entry.locals.end());
  Frame frame{.locals = {0, static_cast<uint32_t>(slots_.size())},
              .thisIsUninitialized = entry.thisIsUninitialized};
  const uint32_t count = u16();
  frames_.reserve(std::min(count, method.length()) + 1);
  frames_.push_back(frame);
  frameNumbers_.resize(method.length());
  for (uint32_t number = 1, bci = 0; number <= count; ++number, ++bci) {
    bci += readFrame(frame);
    method.moveTo(bci);
    method.requireFormat(
        frame.locals.size <= method.code().maxLocals && frame.stack.size <= method.code().maxStack,
        "StackMapTable format error: bad type array size");
    method.require(method.startsInstruction(bci), "StackMapTable error: bad offset");
    frameNumbers_[bci] = static_cast<uint16_t>(number);
    frames_.push_back(frame);
  }
  method.requireFormat(reader_.atEnd(), "StackMapTable format error: wrong attribute size");
}

// Turns the previous frame into the next. Returns the offset delta.
uint32_t StackMap::readFrame(Frame& frame) {
  const uint8_t type = u8();
  frame.stack = {};
  if (type < kSameLocalsOneOperand) return type;
  if (type < kReservedFrame) {
    frame.stack = readTypes(frame, 1);
    return type - kSameLocalsOneOperand;
  }
  method_.requireFormat(type >= kSameLocalsOneOperandExtended,
                        "StackMapTable format error: reserved frame type");
  const uint32_t delta = u16();
  if (type == kSameLocalsOneOperandExtended) {
    frame.stack = readTypes(frame, 1);
  } else if (type < kSameExtended) {
    chop(frame, kSameExtended - type);
  } else if (type == kFullFrame) {
    frame.thisIsUninitialized = false;
    frame.locals = readTypes(frame, u16());
    frame.stack = readTypes(frame, u16());
  } else if (type != kSameExtended) {
    append(frame, type - kSameExtended);
  }
  return delta;
}

void StackMap::chop(Frame& frame, uint32_t count) const {
  uint32_t& size = frame.locals.size;
  for (; count > 0; --count) {
    method_.requireFormat(size > 0, "StackMapTable format error: bad chop");
    size -= size > 1 && typesOf(frame.locals)[size - 2].isWide() ? 2 : 1;
  }
  method_.spend(size);
  frame.thisIsUninitialized = std::ranges::count(typesOf(frame.locals), kUninitializedThisType) > 0;
}

void StackMap::append(Frame& frame, uint32_t count) {
  Run& locals = frame.locals;
  if (locals.start + locals.size != slots_.size()) {
    method_.keep(locals.size);
    const auto copy = static_cast<uint32_t>(slots_.size());
    slots_.resize(copy + locals.size);
    std::ranges::copy(typesOf(locals), slots_.begin() + copy);
    locals.start = copy;
  }
  locals.size += readTypes(frame, count).size;
}

StackMap::Run StackMap::readTypes(Frame& frame, uint32_t count) {
  const auto start = static_cast<uint32_t>(slots_.size());
  for (; count > 0; --count) {
    const SlotType type = readType();
    slots_.push_back(type);
    if (type.isWide()) slots_.push_back(kTopType);
    if (type == kUninitializedThisType) frame.thisIsUninitialized = true;
  }
  return {start, static_cast<uint32_t>(slots_.size()) - start};
}

SlotType StackMap::readType() {
  using Tag = SlotType::Tag;
  const Tag tag{u8()};
  if (tag < Tag::kReference) return SlotType(tag);
  if (tag == Tag::kReference) {
    const PoolIndex index{u16()};
    method_.requireFormat(method_.file().tag(index) == ConstantTag::kClass,
                          "StackMapTable format error: bad class index");
    return method_.types().ofClass(index);
  }
  method_.requireFormat(tag == Tag::kUninitialized,
                        "StackMapTable format error: bad verification type");
  const uint32_t bci = u16();
  method_.requireFormat(method_.startsInstruction(bci) && method_.at(bci).opcode() == Opcode::kNew,
                        "StackMapTable format error: bad offset for Uninitialized");
  return SlotType(tag, bci);
}

uint8_t StackMap::u8() {
  method_.requireFormat(!reader_.atEnd(),
                        "StackMapTable format error: access beyond the end of attribute");
  return reader_.u8();
}

uint16_t StackMap::u16() {
  const uint8_t high = u8();
  return static_cast<uint16_t>(high << 8 | u8());
}

}  // namespace breve
