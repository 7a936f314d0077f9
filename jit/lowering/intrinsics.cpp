#include "jit/lowering/intrinsics.h"

#include <fmt/core.h>

#include <map>
#include <string>

#include "vm/classes/loader.h"
#include "vm/model/thread_state.h"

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
      add("get", type, mode, {.action = kLoad, .isOpaque = mode == "Opaque"});
      add("put", type, mode, {.action = kStore, .isOpaque = mode == "Opaque"});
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
  table["java/lang/Object"] = {{"getClass", {kGetClass}}, {"<init>", {kConstructObject}}};
  table["java/lang/Thread"] = {{"currentThread", {kCurrentThread}},
                               {"currentCarrierThread", {kCarrierThread}},
                               {"onSpinWait", of(Fence::kSpinWait)}};
  table["java/lang/ref/Reference"] =
      table["java/lang/ref/PhantomReference"] = {{"refersTo0", {kRefersTo}}};
  table["java/lang/StringUTF16"] = {{"getChar", {kGetChar}}, {"putChar", {kPutChar}}};
  addUnsafe(table[kUnsafe]);
  return table;
}

// Unsafe's forms that take a bare address or a byte order.
bool hasOtherMeaning(const Intrinsic& intrinsic, const Method& method) {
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

size_t offsetOfThread(const Intrinsic& intrinsic) {
  return intrinsic.action == kCarrierThread ? offsetof(ThreadState, javaThread)
                                            : offsetof(ThreadState, currentThread);
}

BasicType accessedType(const Intrinsic& intrinsic, const Method& method) {
  constexpr size_t kAfterOffset = std::string_view("(Ljava/lang/Object;J").size();
  return intrinsic.action == kLoad ? method.result : basicTypeOf(method.descriptor()[kAfterOffset]);
}

}  // namespace breve::jit
