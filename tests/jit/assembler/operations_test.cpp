// Each operation against a model in C++, on random registers, constants and addresses.
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <utility>

#include "jit/assembler/widths.h"
#include "tests/jit/assembler/machine.h"
#include "vm/base/address_space.h"
#include "vm/model/object.h"

namespace breve::jit {
namespace {

using enum BinaryOperation;
using enum UnaryOperation;
using Operations = MachineTest;

INSTANTIATE_TEST_SUITE_P(MacroAssembler, Operations, kAllSwitches, nameOfSwitches);

int64_t asSigned(Kind kind, uint64_t bits) { return signedValue(kind, static_cast<int64_t>(bits)); }

double asDouble(Kind kind, uint64_t bits) {
  return isWide(kind) ? std::bit_cast<double>(bits)
                      : std::bit_cast<float>(static_cast<uint32_t>(bits));
}

// Rounding twice does no harm to these operations, as a double has over twice a float's precision.
uint64_t bitsOf(Kind kind, double value) {
  return isWide(kind) ? std::bit_cast<uint64_t>(value)
                      : std::bit_cast<uint32_t>(static_cast<float>(value));
}

template <typename Unsigned>
uint64_t model(BinaryOperation operation, Unsigned left, Unsigned right) {
  constexpr int kBits = std::numeric_limits<Unsigned>::digits;
  const __int128 signedLeft = static_cast<std::make_signed_t<Unsigned>>(left);
  const __int128 signedRight = static_cast<std::make_signed_t<Unsigned>>(right);
  const int count = static_cast<int>(right % kBits);
  switch (operation) {
    case kAdd: return left + right;
    case kSubtract: return left - right;
    case kMultiply: return left * right;
    case kDivide: return signedLeft / signedRight;
    case kRemainder: return signedLeft % signedRight;
    case kShiftLeft: return left << count;
    case kShiftRight: return signedLeft >> count;
    case kShiftRightUnsigned: return left >> count;
    case kAnd: return left & right;
    case kOr: return left | right;
    case kXor: return left ^ right;
    case kRotateLeft: return std::rotl(left, count);
    case kRotateRight: return std::rotr(left, count);
    case kMultiplyHigh: return signedLeft * signedRight >> kBits;
    case kMinimum: return std::min(signedLeft, signedRight);
    case kMaximum: return std::max(signedLeft, signedRight);
  }
}

template <typename Unsigned>
uint64_t model(UnaryOperation operation, Unsigned value) {
  switch (operation) {
    case kNegate: return -value;
    case kAbsolute: return std::countl_zero(value) == 0 ? -value : value;
    case kBitCount: return std::popcount(value);
    case kLeadingZeros: return std::countl_zero(value);
    case kTrailingZeros: return std::countr_zero(value);
    default: return __builtin_bswap64(value) >> (64 - std::numeric_limits<Unsigned>::digits);
  }
}

template <typename T>
bool holds(Condition condition, T left, T right) {
  const std::array outcomes = {left == right, left != right, left<right, left >= right, left> right,
                               left <= right};
  return outcomes[static_cast<size_t>(condition)];
}

bool holds(Condition condition, Kind kind, uint64_t left, uint64_t right) {
  if (condition < Condition::kBelow) {
    return holds(condition, asSigned(kind, left), asSigned(kind, right));
  }
  const std::array outcomes = {left<right, left >= right, left> right, left <= right,
                               (left & right) == 0, (left & right) != 0};
  return outcomes[static_cast<size_t>(condition) - static_cast<size_t>(Condition::kBelow)];
}

int64_t saturate(Kind to, double value) {
  const int64_t largest = isWide(to) ? INT64_MAX : INT32_MAX;
  if (std::isnan(value)) return 0;
  if (value >= static_cast<double>(largest)) return largest;
  return value <= static_cast<double>(-largest - 1) ? -largest - 1 : static_cast<int64_t>(value);
}

uint64_t read(BasicType type, const std::byte* place) {
  uint64_t bits = 0;
  std::memcpy(&bits, place, size_t{1} << sizeShift(type));
  if (type == BasicType::kByte) return static_cast<uint32_t>(static_cast<int8_t>(bits));
  if (type == BasicType::kShort) return static_cast<uint32_t>(static_cast<int16_t>(bits));
  return type == BasicType::kReference ? bits << referenceShift : bits;
}

void write(BasicType type, std::byte* place, uint64_t value) {
  if (type == BasicType::kReference) value >>= referenceShift;
  std::memcpy(place, &value, size_t{1} << sizeShift(type));
}

BasicType typeNumbered(uint64_t number) {
  return static_cast<BasicType>(static_cast<uint64_t>(BasicType::kBoolean) + number);
}
constexpr uint64_t kTypeCount = 9;
constexpr uint64_t kConditionCount = 12;

TEST_P(Operations, IntegerBinary) {
  repeat(8000, [&] {
    const auto operation = static_cast<BinaryOperation>(below(16));
    const Kind kind = operation == kMultiplyHigh ? Kind::kLong : oneOf({Kind::kInt, Kind::kLong});
    const Register left = input(kind);
    const Operand right = inputOrConstant(kind);
    const Register destination = anyRegister(kind);
    const uint64_t a = valueOf(kind, left);
    const uint64_t b = valueOf(kind, right);
    if (b == 0 && (operation == kDivide || operation == kRemainder)) return;
    expect(destination, kind,
           isWide(kind) ? model<uint64_t>(operation, a, b) : model<uint32_t>(operation, a, b));
    run([&](MacroAssembler& masm) { masm.binary(operation, kind, destination, left, right); });
  });
}

TEST_P(Operations, BinaryWithMemory) {
  repeat(3000, [&] {
    const auto operation = static_cast<BinaryOperation>(below(16));
    const BasicType type =
        oneOf({BasicType::kInt, BasicType::kLong, BasicType::kFloat, BasicType::kDouble});
    const Kind kind = kindOf(type);
    if (!takesMemory(operation, kind)) return;
    const Place right = anyPlace(type);
    const Register left = input(kind);
    const Register destination = anyRegister(kind);
    const uint64_t a = valueOf(kind, left);
    const uint64_t b = read(type, right.before);
    if (isFloat(kind)) {
      const double x = asDouble(kind, a);
      const double y = asDouble(kind, b);
      const double result =
          std::array{x + y, x - y, x * y, x / y}.at(static_cast<size_t>(operation));
      expect(destination, kind, bitsOf(kind, result));
      if (std::isnan(result)) expectNaN(destination, kind);
    } else {
      expect(destination, kind,
             isWide(kind) ? model<uint64_t>(operation, a, b) : model<uint32_t>(operation, a, b));
    }
    run([&](MacroAssembler& masm) {
      masm.binary(operation, kind, destination, left, right.address);
    });
  });
}

TEST_P(Operations, DividingTheLeastValueByMinusOneWraps) {
  repeat(200, [&] {
    const BinaryOperation operation = oneOf({kDivide, kRemainder});
    const Kind kind = oneOf({Kind::kInt, Kind::kLong});
    const Register left = input(kind);
    const auto right = oneOf<Operand>({input(kind), -1});
    const Register destination = anyRegister(kind);
    if (left == right.reg()) return;
    const uint64_t least = uint64_t{1} << (bitsIn(kind) - 1);
    set(left, least);
    if (right.isRegister()) set(right.reg(), unsignedValue(kind, -1));
    expect(destination, kind, operation == kDivide ? least : 0);
    run([&](MacroAssembler& masm) { masm.binary(operation, kind, destination, left, right); });
  });
}

TEST_P(Operations, IntegerUnary) {
  repeat(1000, [&] {
    const auto operation = static_cast<UnaryOperation>(below(6));
    const Kind kind = oneOf({Kind::kInt, Kind::kLong});
    const Register source = input(kind);
    const Register destination = anyRegister(kind);
    const uint64_t value = valueOf(kind, source);
    expect(destination, kind,
           isWide(kind) ? model<uint64_t>(operation, value) : model<uint32_t>(operation, value));
    run([&](MacroAssembler& masm) { masm.unary(operation, kind, destination, source); });
  });
}

TEST_P(Operations, FloatArithmetic) {
  repeat(1500, [&] {
    const Kind kind = oneOf({Kind::kFloat, Kind::kDouble});
    const Register left = input(kind);
    const Register right = input(kind);
    const Register destination = anyRegister(kind);
    const double a = asDouble(kind, valueOf(kind, left));
    const double b = asDouble(kind, valueOf(kind, right));
    const std::array results = {a + b,        a - b,        a * b,        a / b,
                                -a,           std::fabs(a), std::sqrt(a), std::floor(a),
                                std::ceil(a), std::rint(a)};
    const std::array unaries = {kNegate, kAbsolute, kSquareRoot, kFloor, kCeiling, kRoundToEven};
    const size_t choice = below(results.size());
    expect(destination, kind, bitsOf(kind, results[choice]));
    if (std::isnan(results[choice])) expectNaN(destination, kind);
    run([&](MacroAssembler& masm) {
      if (choice >= 4) return masm.unary(unaries[choice - 4], kind, destination, left);
      masm.binary(static_cast<BinaryOperation>(choice), kind, destination, left, right);
    });
  });
}

TEST_P(Operations, Convert) {
  repeat(2000, [&] {
    const auto from = static_cast<Kind>(below(4));
    const auto to = static_cast<Kind>(below(4));
    if (from == to) return;
    const Register source = input(from);
    const Register destination = anyRegister(to);
    if (isFloat(from)) {
      const double value = asDouble(from, valueOf(from, source));
      expect(destination, to, isFloat(to) ? bitsOf(to, value) : saturate(to, value));
      if (isFloat(to) && std::isnan(value)) expectNaN(destination, to);
    } else {
      const int64_t value = asSigned(from, valueOf(from, source));
      const double rounded =
          to == Kind::kFloat ? static_cast<float>(value) : static_cast<double>(value);
      expect(destination, to, isFloat(to) ? bitsOf(to, rounded) : value);
    }
    run([&](MacroAssembler& masm) { masm.convert(from, to, destination, source); });
  });
}

TEST_P(Operations, Narrow) {
  repeat(200, [&] {
    using enum BasicType;
    const BasicType type = oneOf({kBoolean, kByte, kChar, kShort, kInt});
    const Register source = input(Kind::kInt);
    const Register destination = anyRegister(Kind::kInt);
    const uint64_t value = valueOf(Kind::kInt, source);
    expect(destination, Kind::kInt,
           type == kBoolean ? value & 1 : read(type, reinterpret_cast<const std::byte*>(&value)));
    run([&](MacroAssembler& masm) { masm.narrow(type, destination, source); });
  });
}

TEST_P(Operations, Move) {
  repeat(1500, [&] {
    const auto kind = static_cast<Kind>(below(5));
    const auto eitherClass = [&] {
      return isWide(kind) ? oneOf({Kind::kLong, Kind::kDouble}) : oneOf({Kind::kInt, Kind::kFloat});
    };
    const Operand source = inputOrConstant(eitherClass());
    const Register destination = anyRegister(eitherClass());
    expect(destination, kind, valueOf(kind, source));
    run([&](MacroAssembler& masm) { masm.move(kind, destination, source); });
  });
}

TEST_P(Operations, ThreeWayCompare) {
  repeat(600, [&] {
    const Kind kind = oneOf({Kind::kLong, Kind::kFloat, Kind::kDouble});
    const Register left = input(kind);
    const Register right = input(kind);
    const Register destination = anyRegister(Kind::kInt);
    const int ifUnordered = oneOf({-1, 1});
    const uint64_t a = valueOf(kind, left);
    const uint64_t b = valueOf(kind, right);
    const std::partial_ordering order = isFloat(kind) ? asDouble(kind, a) <=> asDouble(kind, b)
                                                      : asSigned(kind, a) <=> asSigned(kind, b);
    const int sign = static_cast<int>(order > 0) - static_cast<int>(order < 0);
    expect(destination, Kind::kInt, order == std::partial_ordering::unordered ? ifUnordered : sign);
    run([&](MacroAssembler& masm) { masm.compare(kind, destination, left, right, ifUnordered); });
  });
}

TEST_P(Operations, BranchAndSetIf) {
  repeat(4000, [&] {
    const auto condition = static_cast<Condition>(below(kConditionCount));
    const Kind kind = oneOf({Kind::kInt, Kind::kLong, Kind::kReference});
    const Register left = input(kind);
    const Operand right = inputOrConstant(kind);
    if (below(3) == 0) set(left, unsignedValue(kind, asSigned(kind, valueOf(kind, right))));
    const bool outcome = holds(condition, kind, valueOf(kind, left), valueOf(kind, right));
    if (below(3) == 0) {
      const Register destination = anyRegister(Kind::kInt);
      expect(destination, Kind::kInt, outcome ? 1 : 0);
      return run(
          [&](MacroAssembler& masm) { masm.setIf(condition, kind, destination, left, right); });
    }
    const Reach reach = oneOf({Reach::kAny, Reach::kShort});
    runBranch(outcome, [&](MacroAssembler& masm, Label target) {
      masm.branch(condition, kind, left, right, target, reach);
    });
  });
}

TEST_P(Operations, Select) {
  repeat(1000, [&] {
    const auto condition = static_cast<Condition>(below(kConditionCount));
    const Kind kind = oneOf({Kind::kInt, Kind::kLong});
    const Register ifTrue = anyRegister(Kind::kLong);
    const Register ifFalse = anyRegister(Kind::kLong);
    const Register left = input(kind);
    const Operand right = inputOrConstant(kind);
    const Register destination = anyRegister(Kind::kLong);
    const bool outcome = holds(condition, kind, valueOf(kind, left), valueOf(kind, right));
    expect(destination, Kind::kLong, valueOf(Kind::kLong, outcome ? ifTrue : ifFalse));
    run([&](MacroAssembler& masm) {
      masm.select(condition, kind, left, right, destination, ifTrue, ifFalse);
    });
  });
}

TEST_P(Operations, BranchOnMemory) {
  repeat(2000, [&] {
    const auto condition = static_cast<Condition>(below(kConditionCount));
    const BasicType type = oneOf({BasicType::kInt, BasicType::kLong});
    const Kind kind = kindOf(type);
    const Place left = anyPlace(type);
    const Operand right = inputOrConstant(kind);
    if (below(3) == 0) write(type, left.before, valueOf(kind, right));
    after.memory = before.memory;
    runBranch(holds(condition, kind, read(type, left.before), valueOf(kind, right)),
              [&](MacroAssembler& masm, Label target) {
                masm.branch(condition, kind, left.address, right, target);
              });
  });
}

TEST_P(Operations, BranchFloat) {
  repeat(1000, [&] {
    const auto condition = static_cast<Condition>(below(6));
    const Kind kind = oneOf({Kind::kFloat, Kind::kDouble});
    const Register left = input(kind);
    const Register right = input(kind);
    const bool ifUnordered = below(2) == 0;
    if (below(4) == 0) set(oneOf({left, right}), bitsOf(kind, NAN));
    const double a = asDouble(kind, valueOf(kind, left));
    const double b = asDouble(kind, valueOf(kind, right));
    runBranch(std::isunordered(a, b) ? ifUnordered : holds(condition, a, b),
              [&](MacroAssembler& masm, Label target) {
                masm.branchFloat(condition, kind, left, right, ifUnordered, target);
              });
  });
}

TEST_P(Operations, Load) {
  repeat(2000, [&] {
    const BasicType type = typeNumbered(below(kTypeCount));
    const Place place = anyPlace(type);
    const Register destination = anyRegister(kindOf(type));
    const Ordering ordering = oneOf({Ordering::kPlain, Ordering::kVolatile});
    expect(destination, kindOf(type), read(type, place.before));
    run([&](MacroAssembler& masm) { masm.load(type, destination, place.address, ordering); });
  });
}

TEST_P(Operations, Store) {
  repeat(3000, [&] {
    const BasicType type = typeNumbered(below(kTypeCount));
    const Place place = anyPlace(type);
    const Operand value = inputOrConstant(kindOf(type));
    const auto ordering = static_cast<Ordering>(below(3));
    write(type, place.after, valueOf(kindOf(type), value));
    run([&](MacroAssembler& masm) { masm.store(type, place.address, value, ordering); });
  });
}

TEST_P(Operations, RelocatesAddresses) {
  repeat(3000, [&] {
    const BasicType type = typeNumbered(below(kTypeCount));
    Place place = anyPlace(type);
    if (place.address.base != Register::kNone) return;
    const Address relocated = Address::from(relocatedTo(place.address.offset));
    place.address.offset = relocated.offset;
    place.address.symbol = relocated.symbol;
    const Operand value = inputOrConstant(kindOf(type));
    const Register destination = anyRegister(kindOf(type));
    const Ordering ordering = oneOf({Ordering::kPlain, Ordering::kVolatile});
    if (below(2) == 0) {
      expect(destination, kindOf(type), read(type, place.before));
      run([&](MacroAssembler& masm) { masm.load(type, destination, place.address, ordering); });
    } else {
      write(type, place.after, valueOf(kindOf(type), value));
      run([&](MacroAssembler& masm) { masm.store(type, place.address, value, ordering); });
    }
  });
}

TEST_P(Operations, RelocatesConstants) {
  repeat(1000, [&] {
    const BasicType type = oneOf({BasicType::kInt, BasicType::kLong, BasicType::kReference});
    const Place place = anyPlace(type);
    const auto near = static_cast<int64_t>(kMiB + 8 * below(kMiB));
    const Register compared = input(kindOf(type));
    const bool isEqual = compared != place.address.base && compared != place.address.index;
    if (isEqual) set(compared, near);
    const auto ordering = static_cast<Ordering>(below(3));
    const Register destination = anyRegister(kindOf(type));
    write(type, place.after, near);
    expect(destination, kindOf(type), near);
    runBranch(isEqual, [&](MacroAssembler& masm, Label taken) {
      const Label differs = masm.newLabel();
      masm.store(type, place.address, relocatedTo(near), ordering);
      masm.branch(Condition::kNotEqual, kindOf(type), compared, relocatedTo(near), differs);
      masm.move(kindOf(type), destination, relocatedTo(near));
      masm.jump(taken);
      masm.bind(differs);
      masm.move(kindOf(type), destination, relocatedTo(near));
    });
  });
}

TEST_P(Operations, AddToMemory) {
  repeat(500, [&] {
    const BasicType type = oneOf({BasicType::kInt, BasicType::kLong});
    const Place place = anyPlace(type);
    const auto amount = static_cast<int32_t>(anyValue(Kind::kInt));
    write(type, place.after, read(type, place.before) + amount);
    run([&](MacroAssembler& masm) { masm.addToMemory(kindOf(type), place.address, amount); });
  });
}

TEST_P(Operations, LoadAddressAndDirtyCard) {
  static const auto cards = reserveBelow(kNearLimit, kNearLimit >> kCardShift);
  auto* const table = reinterpret_cast<uint8_t*>(cards.data());
  repeat(600, [&] {
    const Address address = anyPlace(BasicType::kReference).address;
    const auto part = [&](Register reg) {
      return reg == Register::kNone ? 0 : valueOf(Kind::kLong, reg);
    };
    const uint64_t sum =
        part(address.base) + (part(address.index) << address.shift) + address.offset;
    const Register destination = anyRegister(Kind::kLong);
    const bool isRelocated = below(2) == 0;
    expect(destination, Kind::kLong, sum);
    run([&](MacroAssembler& masm) {
      masm.dirtyCard(address,
                     isRelocated ? relocatedTo(nearAddress(table)) : Operand::pointer(table));
      masm.loadAddress(destination, address);
    });
    EXPECT_EQ(std::exchange(table[sum >> kCardShift], 0), kDirtyCard);
  });
}

TEST_P(Operations, CompareAndSwap) {
  repeat(1000, [&] {
    const BasicType type = oneOf({BasicType::kInt, BasicType::kLong, BasicType::kReference});
    const Kind kind = kindOf(type);
    const Place place = anyPlace(type);
    const Register expected = input(kind);
    const Register value = input(kind);
    if (below(2) == 0) write(type, place.before, valueOf(kind, expected));
    after.memory = before.memory;
    const bool isSame = read(type, place.before) == valueOf(kind, expected);
    if (isSame) write(type, place.after, valueOf(kind, value));
    if (below(2) == 0) {
      return runBranch(!isSame, [&](MacroAssembler& masm, Label target) {
        masm.compareAndSwap(type, place.address, expected, value, target);
      });
    }
    const Register destination = anyRegister(Kind::kInt);
    expect(destination, Kind::kInt, isSame ? 1 : 0);
    run([&](MacroAssembler& masm) {
      masm.compareAndSet(type, destination, place.address, expected, value);
    });
  });
}

TEST_P(Operations, ExchangeAndFetchAndAdd) {
  repeat(800, [&] {
    const BasicType type = oneOf({BasicType::kInt, BasicType::kLong, BasicType::kReference});
    const Kind kind = kindOf(type);
    const bool adds = type != BasicType::kReference && below(2) == 0;
    const Place place = anyPlace(type);
    const Register value = input(kind);
    const Register destination = anyRegister(kind);
    const uint64_t old = read(type, place.before);
    expect(destination, kind, old);
    write(type, place.after, valueOf(kind, value) + (adds ? old : 0));
    run([&](MacroAssembler& masm) {
      masm.fence(static_cast<Fence>(old % 4));
      if (adds) return masm.fetchAndAdd(type, destination, place.address, value);
      masm.exchange(type, destination, place.address, value);
    });
  });
}

}  // namespace
}  // namespace breve::jit
