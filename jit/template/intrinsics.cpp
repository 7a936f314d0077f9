#include "jit/template/intrinsics.h"

#include <fmt/core.h>

#include <map>
#include <string>

#include "jit/code/calling_convention.h"
#include "jit/template/templates.h"
#include "vm/classes/loader.h"

namespace breve::jit {
namespace {

using enum Intrinsic::Action;

// By class and method name. Every overload is meant, but for those that `hasOtherMeaning` names.
using IntrinsicTable = std::map<std::string_view, std::map<std::string, Intrinsic, std::less<>>>;

constexpr std::string_view kUnsafe = "jdk/internal/misc/Unsafe";

Intrinsic of(BinaryOperation operation) { return {.action = kBinary, .binary = operation}; }
Intrinsic of(UnaryOperation operation) { return {.action = kUnary, .unary = operation}; }
Intrinsic of(Fence fence) { return {.action = kFence, .fence = fence}; }

void addUnsafe(IntrinsicTable::mapped_type& methods) {
  methods = {{"loadFence", of(Fence::kAcquire)},
             {"storeFence", of(Fence::kRelease)},
             {"fullFence", of(Fence::kFull)}};
  const auto add = [&](std::string_view verb, std::string_view type, std::string_view mode,
                       Intrinsic intrinsic) {
    methods.emplace(fmt::format("{}{}{}", verb, type, mode), intrinsic);
  };
  for (const std::string_view type :
       {"Byte", "Char", "Short", "Int", "Long", "Float", "Double", "Reference"}) {
    for (const std::string_view mode : {"", "Unaligned", "Opaque"}) {
      add("get", type, mode, {kLoad});
      add("put", type, mode, {kStore});
    }
    add("get", type, "Acquire", {.action = kLoad, .ordering = Ordering::kVolatile});
    add("get", type, "Volatile", {.action = kLoad, .ordering = Ordering::kVolatile});
    add("put", type, "Release", {.action = kStore, .ordering = Ordering::kRelease});
    add("put", type, "Volatile", {.action = kStore, .ordering = Ordering::kVolatile});
  }
  for (const std::string_view type : {"Int", "Long", "Reference"}) {
    add("compareAndSet", type, "", {kCompareAndSet});
    add("weakCompareAndSet", type, "", {kCompareAndSet});
    add("getAndSet", type, "", {kExchange});
    add("getAndAdd", type, "", {kFetchAndAdd});
  }
}

IntrinsicTable makeTable() {
  using enum BinaryOperation;
  using enum UnaryOperation;
  IntrinsicTable table;
  table["java/lang/Math"] = {
      {"min", of(kMinimum)},  {"max", of(kMaximum)},     {"multiplyHigh", of(kMultiplyHigh)},
      {"abs", of(kAbsolute)}, {"sqrt", of(kSquareRoot)}, {"floor", of(kFloor)},
      {"ceil", of(kCeiling)}, {"rint", of(kRoundToEven)}};
  table["java/lang/StrictMath"] = {{"sqrt", of(kSquareRoot)}};
  table["java/lang/Integer"] = table["java/lang/Long"] = {
      {"bitCount", of(kBitCount)},         {"numberOfLeadingZeros", of(kLeadingZeros)},
      {"reverseBytes", of(kReverseBytes)}, {"numberOfTrailingZeros", of(kTrailingZeros)},
      {"rotateLeft", of(kRotateLeft)},     {"rotateRight", of(kRotateRight)}};
  table["java/lang/Float"] = {{"floatToRawIntBits", {kMoveBits}}, {"intBitsToFloat", {kMoveBits}}};
  table["java/lang/Double"] = {{"doubleToRawLongBits", {kMoveBits}},
                               {"longBitsToDouble", {kMoveBits}}};
  table["java/lang/Object"] = {{"getClass", {kGetClass}}};
  table["java/lang/Thread"] = {{"currentThread", {kCurrentThread}}};
  addUnsafe(table[kUnsafe]);
  return table;
}

// Minimum and maximum of floats, and Unsafe's forms that take a bare address or a byte order.
bool hasOtherMeaning(const Intrinsic& intrinsic, const Method& method) {
  if (intrinsic.action == kBinary) return isFloat(kindOf(method.result));
  if (intrinsic.action < kLoad) return false;
  return !method.descriptor().starts_with("(Ljava/lang/Object;J") ||
         method.descriptor().find("Z)") != std::string_view::npos;
}

}  // namespace

const Intrinsic* findIntrinsic(const Method& method) {
  static const IntrinsicTable kTable = makeTable();
  if (!method.holder->loader->isBoot()) return nullptr;
  const auto holder = kTable.find(method.holder->name);
  if (holder == kTable.end()) return nullptr;
  const auto found = holder->second.find(method.name());
  return found == holder->second.end() || hasOtherMeaning(found->second, method) ? nullptr
                                                                                 : &found->second;
}

void Templates::intrinsic(const Intrinsic& intrinsic, const Method& target) {
  const Kind kind = kindOf(target.result);
  switch (intrinsic.action) {
    case kBinary: binary(intrinsic.binary, kind); break;
    case kUnary: unary(intrinsic.unary, frame_.top().kind, kind); break;
    case kMoveBits: {
      const Register source = frame_.popRegister();
      const Register destination = result(kind);
      code_.move(kind, destination, source);
      frame_.push(kind, destination);
      break;
    }
    case kGetClass: {
      const Register object = frame_.popRegister();
      const Register mirror = result(kind, object);
      code_.load(BasicType::kInt, mirror, classWordOf(object));
      code_.load(BasicType::kInt, mirror, Address::at(mirror, offsetof(Class, mirror)));
      frame_.push(kind, mirror, true);
      break;
    }
    case kCurrentThread: {
      const Register thread = result(kind);
      code_.load(BasicType::kLong, thread, threadField(offsetof(ThreadState, currentThread)));
      frame_.push(kind, thread);
      break;
    }
    case kFence:
      frame_.drop(1);
      code_.fence(intrinsic.fence);
      break;
    default: unsafeAccess(intrinsic, target);
  }
}

void Templates::unsafeAccess(const Intrinsic& intrinsic, const Method& target) {
  constexpr size_t kAfterOffset = std::string_view("(Ljava/lang/Object;J").size();
  const bool loads = intrinsic.action == kLoad;
  const BasicType type = loads ? target.result : basicTypeOf(target.descriptor()[kAfterOffset]);
  const Register value = loads ? Register::kNone : frame_.popRegister();
  const Register expected =
      intrinsic.action == kCompareAndSet ? frame_.popRegister() : Register::kNone;
  const Register offset = frame_.popRegister();
  const Address place{frame_.popRegister(), 0, offset};
  frame_.drop(1);
  if (intrinsic.action == kStore) {
    emitHeapStore(code_, type, place, value, intrinsic.ordering, false);
    return;
  }
  const Kind kind = kindOf(target.result);
  const Register destination = frame_.temporary(kind);
  switch (intrinsic.action) {
    case kLoad: code_.load(type, destination, place, intrinsic.ordering); break;
    case kCompareAndSet: code_.compareAndSet(type, destination, place, expected, value); break;
    case kExchange: code_.exchange(type, destination, place, value); break;
    default: code_.fetchAndAdd(type, destination, place, value);
  }
  if (!loads && type == BasicType::kReference) code_.dirtyCard(place);
  frame_.push(kind, destination);
}

}  // namespace breve::jit
