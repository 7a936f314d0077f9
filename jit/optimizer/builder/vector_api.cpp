#include "jit/optimizer/builder/vector_api.h"

#include "vm/base/releases.h"

namespace breve::jit {
namespace {

using enum VectorOperation;
using enum BasicType;
using Role = VectorClass::Role;

// VectorSupport's VECTOR_OP constants.
namespace code {
constexpr int64_t kFma = 13;
constexpr int64_t kUnsignedCast = 18;
constexpr int64_t kReinterpret = 19;
constexpr int64_t kTrueCount = 20;
constexpr int64_t kFirstTrue = 21;
constexpr int64_t kLastTrue = 22;
constexpr int64_t kToLong = 23;
constexpr int64_t kRotateLeft = 24;
constexpr int64_t kRotateRight = 25;
constexpr int64_t kCompress = 26;
constexpr int64_t kExpand = 27;
constexpr int64_t kCompressMask = 28;
constexpr int64_t kReverseBits = 31;
constexpr int64_t kFirstOfMathLibrary = 101;
}  // namespace code

template <typename T>
using Coded = std::pair<int64_t, T>;

constexpr auto kBinaryOperations =
    std::to_array<Coded<VectorOperation>>({{4, kAdd},
                                           {5, kSubtract},
                                           {6, kMultiply},
                                           {7, kDivide},
                                           {8, kMinimum},
                                           {9, kMaximum},
                                           {10, kAnd},
                                           {11, kOr},
                                           {12, kXor},
                                           {14, kShiftLeft},
                                           {15, kShiftRight},
                                           {16, kShiftRightUnsigned},
                                           {119, kAddSaturating},
                                           {120, kSubtractSaturating},
                                           {121, kAddSaturatingUnsigned},
                                           {122, kSubtractSaturatingUnsigned},
                                           {123, kMinimumUnsigned},
                                           {124, kMaximumUnsigned}});

constexpr auto kUnaryOperations =
    std::to_array<Coded<UnaryOperation>>({{0, UnaryOperation::kAbsolute},
                                          {1, UnaryOperation::kNegate},
                                          {2, UnaryOperation::kSquareRoot},
                                          {3, UnaryOperation::kBitCount},
                                          {29, UnaryOperation::kTrailingZeros},
                                          {30, UnaryOperation::kLeadingZeros},
                                          {32, UnaryOperation::kReverseBytes}});

// The BT constants.
constexpr auto kConditions = std::to_array<Coded<Condition>>({{0, Condition::kEqual},
                                                              {4, Condition::kNotEqual},
                                                              {3, Condition::kLess},
                                                              {5, Condition::kLessOrEqual},
                                                              {1, Condition::kGreater},
                                                              {7, Condition::kGreaterOrEqual},
                                                              {19, Condition::kBelow},
                                                              {21, Condition::kBelowOrEqual},
                                                              {17, Condition::kAbove},
                                                              {23, Condition::kAboveOrEqual}});
constexpr int64_t kAllTrue = 2;
constexpr int64_t kAnyTrue = 4;

template <typename T, size_t kCount>
std::optional<T> decode(const std::array<Coded<T>, kCount>& table, int64_t wanted) {
  const auto found = std::ranges::find(table, wanted, &Coded<T>::first);
  return found == table.end() ? std::nullopt : std::optional(found->second);
}

// The elements of the first primitive array that a method takes.
std::optional<BasicType> elementsTakenBy(const Method& method) {
  std::optional<BasicType> element;
  forEachParameter(method.descriptor(), [&](std::string_view type) {
    if (!element && type.size() == 2) element = type[1] == 'Z' ? kByte : basicTypeOf(type[1]);
  });
  return element;
}

}  // namespace

VectorCall::VectorCall(Builder& builder, const Method& target, std::span<Node* const> arguments)
    : builder_(builder),
      target_(target),
      compose_(builder.graph_, builder.origin(),
               [&builder](Node* node) { return builder.reducer_.add(node); }) {
  forEachParameter(target.descriptor(), [&](std::string_view type) {
    auto& sorted = type.size() == 1 ? numbers_ : type == "Ljava/lang/Class;" ? classes_ : objects_;
    sorted.push_back(arguments.front());
    arguments = arguments.subspan(1);
  });
  first_ = classAt(target.known == KnownMethod::kVectorShuffleIota ? 1 : 0);
  if (first_) shape_ = first_->shape;
}

bool VectorCall::build() {
  Node* value = first_ ? result() : nullptr;
  if (value != nullptr) builder_.pushResult(value);
  return value != nullptr;
}

std::optional<VectorClass> VectorCall::classAt(size_t position) const {
  return VectorClass::of(Inquiry::mirroredBy(*classes_[position]));
}

int64_t VectorCall::opcode() const {
  if (!numbers_[0]->isConstant()) return -1;
  const int64_t given = numbers_[0]->bits();
  const bool hasMoved = given >= code::kUnsignedCast && given < code::kFirstOfMathLibrary;
  return hasMoved && !library::since(21) ? given + 1 : given;
}

// Boxes.

Node* VectorCall::unbox(Node* object, const std::optional<VectorClass>& expected) {
  if (!expected) return nullptr;
  while (object->is<op::Rebox>()) object = object->inputs[0];
  if (object->is<op::BoxVector>())
    return object->type.type == expected->type ? object->inputs[0] : nullptr;
  const auto known = VectorClass::of(builder_.reducer_.typeOf(*object));
  if (!known || known->type != expected->type) {
    if (hasFailed(builder_.body_, builder_.bci_, DeoptCause::kTypeCheck)) return nullptr;
    builder_.guardExactly(object, *expected->type, builder_.stateBefore());
  }
  return builder_.add(op::UnboxVector{expected->type}, {object});
}

Node* VectorCall::box(const std::optional<VectorClass>& result, Node* vector) {
  if (vector == nullptr || !result || !builder_.inquiry_.isReadyToInstantiate(*result->type))
    return nullptr;
  builder_.context_.boxesVectors = true;
  return builder_.addOfType(result->exactly(), op::BoxVector{result->type}, {vector},
                            builder_.stateBefore());
}

// From JDK 21 on, a mask or null follows the operands. No mask is as good as one with all lanes
// set.
Node* VectorCall::maskAfter(size_t operands, size_t classPosition) {
  if (objects_.size() == operands + 1 || objects_[operands]->isConstant(0))
    return compose_.constant(shape_, -1);
  return unbox(objects_[operands], classAt(classPosition));
}

// The other lanes are those of the first operand.
Node* VectorCall::boxWhereMasked(size_t operands, Node* vector) {
  if (vector == nullptr) return nullptr;
  Node* mask = maskAfter(operands);
  return box(first_, compose_.select(shape_, mask, vector, operand(0)));
}

// VectorSupport passes a lane of any type as a long, and a float as its bits.
Node* VectorCall::laneFromBits(Node* bits) {
  if (shape_.lane != kDouble) bits = compose_.scalarAs(kindOf(shape_.integral().lane), bits);
  return shape_.isOfFloats() && bits->is<op::MoveBits>() ? bits->inputs[0] : bits;
}

Node* VectorCall::bitsFromLane(Node* value) {
  if (shape_.isOfFloats())
    value = compose_.add(op::MoveBits{kindOf(shape_.integral().lane)}, {value});
  return compose_.scalarAs(Kind::kLong, value);
}

// Operations.

Node* VectorCall::result() {
  switch (target_.known) {
    case KnownMethod::kVectorBroadcast: return box(first_, broadcast());
    case KnownMethod::kVectorUnary: return boxWhereMasked(1, unary());
    case KnownMethod::kVectorBinary: {
      Node* left = operand(0);
      return boxWhereMasked(2, binary(left, operand(1)));
    }
    case KnownMethod::kVectorShift: {
      Node* value = operand(0);
      return boxWhereMasked(1, binary(value, compose_.broadcast(shape_, numbers_[2])));
    }
    case KnownMethod::kVectorTernary: {
      if (opcode() != code::kFma) return nullptr;
      const std::array values = {operand(0), operand(1), operand(2)};
      return boxWhereMasked(3, compose_.addProduct(shape_, values[2], values[0], values[1]));
    }
    case KnownMethod::kVectorAddIndex: {
      if (shape_.isOfFloats()) return nullptr;
      Node* step = compose_.broadcast(shape_, compose_.scalarAs(Kind::kLong, numbers_[1]));
      Node* steps = compose_.binary(kMultiply, shape_, compose_.laneNumbers(shape_), step);
      return box(first_, compose_.binary(kAdd, shape_, operand(0), steps));
    }
    case KnownMethod::kVectorBlend: {
      const std::array values = {operand(0), operand(1), maskAfter(2)};
      return box(first_, compose_.select(shape_, values[2], values[1], values[0]));
    }
    case KnownMethod::kVectorMaskBelow: {
      // The library has seen to it that some lanes, but not all, are in range.
      Node* count = compose_.scalar(BinaryOperation::kSubtract, numbers_[2], numbers_[1]);
      return box(first_, compose_.firstLanes(shape_, count));
    }
    case KnownMethod::kVectorShuffleToVector: {
      Node* indices = unbox(objects_[0], classAt(2));
      return box(first_, compose_.convert(kByte, shape_, indices));
    }
    case KnownMethod::kVectorRearrange: {
      const std::optional<VectorClass> shuffle = classAt(1);
      if (!shuffle) return nullptr;
      Node* indices = unbox(objects_[1], shuffle);
      indices = compose_.convert(shuffle->shape.lane, shape_.integral(), indices);
      return rearrange(operand(0), indices, 2);
    }
    case KnownMethod::kVectorSelectFrom: {
      Node* indices = shape_.isOfFloats() ? nullptr : operand(0);
      return rearrange(operand(1), indices, 1);
    }
    case KnownMethod::kVectorShuffleIota: return box(first_, shuffleIota());
    case KnownMethod::kVectorReduce: return reduce();
    case KnownMethod::kVectorReduceMask: return reduceMask();
    case KnownMethod::kVectorTest: return test();
    case KnownMethod::kVectorCompare: return box(classAt(1), compare());
    case KnownMethod::kVectorExtract: return extract();
    case KnownMethod::kVectorInsert: return box(first_, insert());
    case KnownMethod::kVectorConvert: return box(classAt(2), convert());
    case KnownMethod::kVectorCompress: return compress();
    case KnownMethod::kVectorLoad: return box(first_, load());
    case KnownMethod::kVectorLoadMasked: return box(first_, loadMasked());
    case KnownMethod::kVectorStore: return store();
    case KnownMethod::kVectorStoreMasked: return storeMasked();
    default: return nullptr;
  }
}

// From JDK 21 on, a third number is 1 if a mask is to be made of one bit for each lane.
Node* VectorCall::broadcast() {
  Node* bits = numbers_[1];
  if (numbers_.size() == 2 || numbers_[2]->isConstant(0))
    return compose_.broadcast(shape_, laneFromBits(bits));
  return numbers_[2]->isConstant(1) ? compose_.maskOf(shape_, bits) : nullptr;
}

Node* VectorCall::unary() {
  if (opcode() == code::kReverseBits) return compose_.reverseBits(shape_, operand(0));
  const auto operation = decode(kUnaryOperations, opcode());
  return operation ? compose_.unary(*operation, shape_, operand(0)) : nullptr;
}

// The library has masked the distances of shifts.
Node* VectorCall::binary(Node* left, Node* right) {
  if (opcode() == code::kRotateRight)
    right = compose_.unary(UnaryOperation::kNegate, shape_, right);
  if (opcode() == code::kRotateLeft || opcode() == code::kRotateRight)
    return compose_.rotateLeft(shape_, left, right);
  const auto operation = decode(kBinaryOperations, opcode());
  return operation ? compose_.binary(*operation, shape_, left, right) : nullptr;
}

Node* VectorCall::reduce() {
  const auto operation = decode(kBinaryOperations, opcode());
  if (!operation || (*operation > kMaximum && *operation < kAnd)) return nullptr;
  Node* identity = compose_.constant(shape_, VectorComposer::identityOf(*operation, shape_));
  Node* lanes = operand(0);
  Node* total =
      compose_.reduce(*operation, shape_, compose_.select(shape_, maskAfter(1), lanes, identity));
  // The Java code starts from 0.0, so it never gives -0.0.
  if (*operation == kAdd && shape_.isOfFloats()) {
    total = compose_.scalar(BinaryOperation::kAdd, total,
                            builder_.graph_.constant(kindOf(shape_.lane), 0));
  }
  return bitsFromLane(total);
}

Node* VectorCall::reduceMask() {
  Node* bits = compose_.bitsOf(shape_, operand(0));
  const auto count = [&](UnaryOperation operation) {
    return compose_.add(op::Unary{operation, Kind::kInt}, {bits});
  };
  Node* answer = nullptr;
  switch (opcode()) {
    case code::kTrueCount: answer = count(UnaryOperation::kBitCount); break;
    case code::kFirstTrue:
      answer = compose_.scalar(BinaryOperation::kMinimum, count(UnaryOperation::kTrailingZeros),
                               shape_.lanes);
      break;
    case code::kLastTrue:
      answer = compose_.scalar(BinaryOperation::kSubtract, builder_.integer(63),
                               count(UnaryOperation::kLeadingZeros));
      break;
    case code::kToLong: answer = bits; break;
    default: break;
  }
  return compose_.scalarAs(kindOf(target_.result), answer);
}

Node* VectorCall::test() {
  const bool asksAll = numbers_[0]->isConstant(kAllTrue);
  Node* bits = compose_.bitsOf(shape_, operand(0));
  if (bits == nullptr || (!asksAll && !numbers_[0]->isConstant(kAnyTrue))) return nullptr;
  Node* other = compose_.bitsOf(shape_, compose_.constant(shape_, asksAll ? -1 : 0));
  return builder_.evaluate(
      Predicate::compare(bits, asksAll ? Condition::kEqual : Condition::kNotEqual, other));
}

Node* VectorCall::compare() {
  const auto condition =
      decode(kConditions, numbers_[0]->isConstant() ? numbers_[0]->bits() : int64_t{-1});
  if (!condition || (shape_.isOfFloats() && *condition >= Condition::kBelow)) return nullptr;
  const std::array values = {operand(0), operand(1), maskAfter(2)};
  return compose_.binary(kAnd, shape_.integral(),
                         compose_.compare(*condition, shape_, values[0], values[1]), values[2]);
}

// The library has checked the index.
Node* VectorCall::extract() {
  Node* index = numbers_[1];
  if (first_->isMask()) {
    Node* bits = compose_.bitsOf(shape_, operand(0));
    bits = compose_.scalar(BinaryOperation::kShiftRightUnsigned, bits, index);
    return compose_.scalar(BinaryOperation::kAnd, bits, 1);
  }
  if (!index->isConstant()) return nullptr;
  return bitsFromLane(compose_.lane(shape_, operand(0), index->bits() & (shape_.lanes - 1)));
}

Node* VectorCall::insert() {
  const VectorShape indices = shape_.integral();
  Node* index = compose_.broadcast(indices, compose_.scalarAs(Kind::kLong, numbers_[1]));
  Node* isAtIndex =
      compose_.compare(Condition::kEqual, indices, compose_.laneNumbers(indices), index);
  Node* value = compose_.broadcast(shape_, laneFromBits(numbers_[2]));
  return compose_.select(shape_, isAtIndex, value, operand(0));
}

// What does not fit in the result is dropped, and what is left over of it is zero.
Node* VectorCall::convert() {
  const std::optional<VectorClass> to = classAt(2);
  if (!to || opcode() < 0 || first_->isMask() != to->isMask()) return nullptr;
  Node* value = operand(0);
  if (to->isMask())
    return to->shape.lanes == shape_.lanes ? compose_.resizeMask(shape_.lane, to->shape, value)
                                           : nullptr;
  if (to->role == Role::kShuffle && !library::since(25)) {
    if (kindOf(shape_.lane) != Kind::kInt) return nullptr;
    return compose_.convert(shape_.lane, to->shape, shuffleOf(shape_, value, false));
  }
  if (opcode() == code::kReinterpret)
    return compose_.padWithZeros(value, shape_.bytes(), to->shape.bytes());
  const VectorShape kept{to->shape.lane, std::min(shape_.lanes, to->shape.lanes)};
  value = opcode() == code::kUnsignedCast ? compose_.widenUnsigned(shape_.lane, kept, value)
                                          : compose_.convert(shape_.lane, kept, value);
  return compose_.padWithZeros(value, kept.bytes(), to->shape.bytes());
}

// Unless it wraps, an index that is out of range becomes a negative one.
Node* VectorCall::shuffleOf(VectorShape shape, Node* indices, bool wraps) {
  Node* wrapped = compose_.binary(kAnd, shape, indices, shape.lanes - 1);
  if (wraps) return wrapped;
  Node* isInRange = compose_.compare(Condition::kEqual, shape, wrapped, indices);
  return compose_.select(shape, isInRange, wrapped,
                         compose_.binary(kSubtract, shape, wrapped, shape.lanes));
}

// Only wrapping lets the indices be computed in bytes.
Node* VectorCall::shuffleIota() {
  if (!numbers_[3]->isConstant()) return nullptr;
  const bool wraps = numbers_[3]->bits() != 0;
  const VectorShape wide = wraps ? shape_ : shape_.with(kInt);
  Node* step = compose_.broadcast(wide, numbers_[2]);
  Node* steps = compose_.binary(kMultiply, wide, compose_.laneNumbers(wide), step);
  Node* indices = compose_.binary(kAdd, wide, steps, compose_.broadcast(wide, numbers_[1]));
  return compose_.convert(wide.lane, shape_, shuffleOf(wide, indices, wraps));
}

// An index wraps around, unless the library has thrown for it or will not use its lane.
Node* VectorCall::rearrange(Node* source, Node* indices, size_t maskClass) {
  Node* moved = compose_.permute(shape_, source, shuffleOf(shape_.integral(), indices, true));
  Node* mask = maskAfter(2, maskClass);
  return box(first_, compose_.select(shape_, mask, moved, compose_.constant(shape_, 0)));
}

Node* VectorCall::compress() {
  Node* mask = maskAfter(1);
  if (opcode() == code::kCompress || opcode() == code::kExpand) {
    const VectorOperation operation = opcode() == code::kCompress ? kCompress : kExpand;
    return box(first_, compose_.pack(operation, shape_, operand(0), mask));
  }
  if (opcode() != code::kCompressMask) return nullptr;
  const VectorShape indices = shape_.integral();
  Node* count = compose_.add(op::Unary{UnaryOperation::kBitCount, Kind::kInt},
                             {compose_.bitsOf(shape_, mask)});
  Node* counts = compose_.broadcast(indices, count);
  return box(classAt(1),
             compose_.compare(Condition::kLess, indices, compose_.laneNumbers(indices), counts));
}

// Memory. The first object and the second number are a base and an offset, as for Unsafe, and the
// library has checked the bounds. The last number is the index in the container.

// If the base is its own container, then it is an array, which only its own kind of store changes.
VectorCall::Access VectorCall::accessOf(VectorShape stored, Node* container) {
  const std::optional<BasicType> element = elementsTakenBy(builder_.method_);
  if (objects_[0] != container || !element || stored.bytes() < 1U << sizeShift(*element))
    return {Place::ofRawVector(stored), numbers_[1]};
  return {Place::ofElements(stored.viewedAs(*element)),
          compose_.scalarAs(Kind::kInt, numbers_.back())};
}

Node* VectorCall::load() {
  const auto [place, index] = accessOf(first_->isMask() ? shape_.with(kByte) : shape_, objects_[1]);
  Node* loaded = compose_.add(op::Load{place}, {objects_[0], index});
  return first_->isMask() ? compose_.maskOfBooleans(shape_, loaded) : loaded;
}

// The number before the index is 1 if even the lanes that are left out lie in the container.
Node* VectorCall::loadMasked() {
  Node* mask = maskAfter(1);
  if (!numbers_[numbers_.size() - 2]->isConstant(1))
    return compose_.loadMasked(Place::ofRawVector(shape_), objects_[0], numbers_[1], mask);
  const auto [place, index] = accessOf(shape_, objects_[2]);
  Node* loaded = compose_.add(op::Load{place}, {objects_[0], index});
  return compose_.select(shape_, mask, loaded, compose_.constant(shape_, 0));
}

Node* VectorCall::store() {
  Node* value = first_->isMask() ? compose_.booleansOf(shape_, operand(1)) : operand(1);
  const auto [place, index] = accessOf(first_->isMask() ? shape_.with(kByte) : shape_, objects_[2]);
  return compose_.add(op::Store{place}, {objects_[0], index, value});
}

Node* VectorCall::storeMasked() {
  Node* value = operand(1);
  return compose_.storeMasked(Place::ofRawVector(shape_), objects_[0], numbers_[1], value,
                              maskAfter(2));
}

}  // namespace breve::jit
