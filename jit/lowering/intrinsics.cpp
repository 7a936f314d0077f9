#include "jit/lowering/intrinsics.h"

#include <array>
#include <optional>

#include "vm/library/known_methods.h"
#include "vm/model/thread_events.h"
#include "vm/model/thread_state.h"

namespace breve::jit {
namespace {

using enum Intrinsic::Action;

constexpr Intrinsic of(BinaryOperation operation) {
  return {.action = kBinary, .binary = operation};
}
constexpr Intrinsic of(UnaryOperation operation) { return {.action = kUnary, .unary = operation}; }
constexpr Intrinsic of(Fence fence) { return {.action = kFence, .fence = fence}; }
constexpr Intrinsic of(Intrinsic::Action action, uint16_t threadOffset) {
  return {.action = action, .threadOffset = threadOffset};
}

constexpr std::optional<Intrinsic> intrinsicFor(KnownMethod method) {
  switch (method) {
    case KnownMethod::kMinimum: return of(BinaryOperation::kMinimum);
    case KnownMethod::kMaximum: return of(BinaryOperation::kMaximum);
    case KnownMethod::kMultiplyHigh: return of(BinaryOperation::kMultiplyHigh);
    case KnownMethod::kRotateLeft: return of(BinaryOperation::kRotateLeft);
    case KnownMethod::kRotateRight: return of(BinaryOperation::kRotateRight);
    case KnownMethod::kAbsolute: return of(UnaryOperation::kAbsolute);
    case KnownMethod::kSquareRoot: return of(UnaryOperation::kSquareRoot);
    case KnownMethod::kFloor: return of(UnaryOperation::kFloor);
    case KnownMethod::kCeiling: return of(UnaryOperation::kCeiling);
    case KnownMethod::kRoundToEven: return of(UnaryOperation::kRoundToEven);
    case KnownMethod::kBitCount: return of(UnaryOperation::kBitCount);
    case KnownMethod::kLeadingZeros: return of(UnaryOperation::kLeadingZeros);
    case KnownMethod::kTrailingZeros: return of(UnaryOperation::kTrailingZeros);
    case KnownMethod::kReverseBytes: return of(UnaryOperation::kReverseBytes);
    case KnownMethod::kLoadFence: return of(Fence::kAcquire);
    case KnownMethod::kStoreFence: return of(Fence::kRelease);
    case KnownMethod::kFullFence: return of(Fence::kFull);
    case KnownMethod::kOnSpinWait: return of(Fence::kSpinWait);
    case KnownMethod::kMoveBits: return Intrinsic{kMoveBits};
    case KnownMethod::kGetClass: return Intrinsic{kGetClass};
    case KnownMethod::kObjectConstructor: return Intrinsic{kConstructObject};
    case KnownMethod::kNotifyJvmti: return Intrinsic{kNothing};
    case KnownMethod::kCurrentThread: return of(kReadThread, offsetof(ThreadState, currentThread));
    case KnownMethod::kSetCurrentThread:
      return of(kWriteThread, offsetof(ThreadState, currentThread));
    case KnownMethod::kCarrierThread: return of(kReadThread, offsetof(ThreadState, javaThread));
    case KnownMethod::kScopedValueCache:
      return of(kReadThread, offsetof(ThreadState, scopedValueCache));
    case KnownMethod::kSetScopedValueCache:
      return of(kWriteThread, offsetof(ThreadState, scopedValueCache));
    case KnownMethod::kRefersTo: return Intrinsic{kRefersTo};
    case KnownMethod::kUtf16GetChar: return Intrinsic{kGetChar};
    case KnownMethod::kUtf16PutChar: return Intrinsic{kPutChar};
    case KnownMethod::kUnsafeGet: return Intrinsic{kLoad};
    case KnownMethod::kUnsafeGetOpaque: return Intrinsic{.action = kLoad, .isOpaque = true};
    case KnownMethod::kUnsafeGetVolatile:
      return Intrinsic{.action = kLoad, .ordering = Ordering::kVolatile};
    case KnownMethod::kUnsafePut: return Intrinsic{kStore};
    case KnownMethod::kUnsafePutOpaque: return Intrinsic{.action = kStore, .isOpaque = true};
    case KnownMethod::kUnsafePutRelease:
      return Intrinsic{.action = kStore, .ordering = Ordering::kRelease};
    case KnownMethod::kUnsafePutVolatile:
      return Intrinsic{.action = kStore, .ordering = Ordering::kVolatile};
    case KnownMethod::kUnsafeCompareAndSet: return Intrinsic{kCompareAndSet};
    case KnownMethod::kUnsafeExchange: return Intrinsic{kExchange};
    case KnownMethod::kUnsafeFetchAndAdd: return Intrinsic{kFetchAndAdd};
    default: return std::nullopt;
  }
}

constexpr auto kIntrinsics = [] {
  std::array<std::optional<Intrinsic>, static_cast<size_t>(KnownMethod::kCount)> table;
  for (size_t id = 0; id < table.size(); ++id)
    table[id] = intrinsicFor(static_cast<KnownMethod>(id));
  return table;
}();

}  // namespace

const Intrinsic* findIntrinsic(const Method& method) {
  if (method.known == KnownMethod::kNotifyJvmti && isWanted<MountChanged>()) return nullptr;
  const std::optional<Intrinsic>& found = kIntrinsics[static_cast<size_t>(method.known)];
  return found ? &*found : nullptr;
}

BasicType accessedType(const Intrinsic& intrinsic, const Method& method) {
  constexpr size_t kAfterOffset = std::string_view("(Ljava/lang/Object;J").size();
  return intrinsic.action == kLoad ? method.result : basicTypeOf(method.descriptor()[kAfterOffset]);
}

}  // namespace breve::jit
