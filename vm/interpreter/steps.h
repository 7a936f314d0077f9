// What each opcode means: its step, chosen at compile time.
#pragma once

#include "vm/interpreter/control_steps.h"
#include "vm/interpreter/object_steps.h"
#include "vm/interpreter/value_steps.h"
#include "vm/methods/stack_shuffle.h"

namespace breve::interpreter {

// NOLINTBEGIN(readability-function-cognitive-complexity,readability-function-size): it is a table
// clang-format off
template <Opcode kOp>
[[gnu::always_inline, gnu::flatten]] inline Next step(Cursor& at) {
  using enum Opcode;
  using namespace quick;
  constexpr auto kIn = [](Opcode first, Opcode last) { return isBetween(kOp, first, last); };
  constexpr int kFirstStatic = static_cast<int>(Storage::kWord);

  if constexpr (kOp == kNop) return at.advance(1);
  else if constexpr (kOp == kAconstNull) return pushConstant(at, 0, 1);
  else if constexpr (kIn(kIconstM1, kIconst5)) return pushConstant(at, kOp - kIconst0, 1);
  else if constexpr (kIn(kLconst0, kLconst1)) return pushConstant<int64_t>(at, kOp - kLconst0, 1);
  else if constexpr (kIn(kFconst0, kFconst2)) return pushConstant<float>(at, kOp - kFconst0, 1);
  else if constexpr (kIn(kDconst0, kDconst1)) return pushConstant<double>(at, kOp - kDconst0, 1);
  else if constexpr (kOp == kBipush) return pushConstant(at, static_cast<int8_t>(at.pc[1]), 2);
  else if constexpr (kOp == kSipush) return pushConstant(at, readS16(at.pc + 1), 3);
  else if constexpr (kOp == kLdc) return loadConstant(at, at.pc[1], 2);
  else if constexpr (kIn(kLdcW, kLdc2W)) return loadConstant(at, at.operand(), 3);

  else if constexpr (kIn(kIload, kAload)) return loadLocal(at, Kind{kOp - kIload}, at.pc[1], 2);
  else if constexpr (kIn(kIload0, kAload3)) return loadLocal(at, Kind{(kOp - kIload0) / 4}, (kOp - kIload0) % 4, 1);
  else if constexpr (kIn(kIstore, kAstore)) return storeLocal(at, Kind{kOp - kIstore}, at.pc[1], 2);
  else if constexpr (kIn(kIstore0, kAstore3)) return storeLocal(at, Kind{(kOp - kIstore0) / 4}, (kOp - kIstore0) % 4, 1);
  else if constexpr (kOp == kIinc) return incrementLocal(at, at.pc[1], static_cast<int8_t>(at.pc[2]), 3);
  else if constexpr (kOp == kWide) return accessWideLocal(at);
  else if constexpr (isShuffle(kOp)) return at.top = applyShuffle(shuffleOf(kOp), at.top), at.advance(1);

  else if constexpr (kIn(kIadd, kDneg)) return arithmetic<kOp>(at);
  else if constexpr (kIn(kIshl, kLxor)) return bitwise<kOp>(at);
  else if constexpr (kIn(kI2l, kD2f)) return conversion<kOp>(at);
  else if constexpr (kOp == kI2b) return unary<int8_t>(at, std::identity{});
  else if constexpr (kOp == kI2c) return unary<uint16_t>(at, std::identity{});
  else if constexpr (kOp == kI2s) return unary<int16_t>(at, std::identity{});
  else if constexpr (kOp == kLcmp) return comparison<int64_t>(at, 0);
  else if constexpr (kIn(kFcmpl, kFcmpg)) return comparison<float>(at, kOp == kFcmpl ? -1 : 1);
  else if constexpr (kIn(kDcmpl, kDcmpg)) return comparison<double>(at, kOp == kDcmpl ? -1 : 1);

  else if constexpr (kIn(kIfeq, kIfle)) return branchIf<kOp - kIfeq>(at, at.pop<int32_t>(), 0);
  else if constexpr (kIn(kIfIcmpeq, kIfIcmple)) return compareAndBranch<kOp - kIfIcmpeq, int32_t>(at);
  else if constexpr (kIn(kIfAcmpeq, kIfAcmpne)) return compareAndBranch<kOp - kIfAcmpeq, Object*>(at);
  else if constexpr (kIn(kIfnull, kIfnonnull)) return branchIf<kOp - kIfnull, Object*>(at, at.pop<Object*>(), nullptr);
  else if constexpr (kOp == kGoto) return jump(at, readS16(at.pc + 1));
  else if constexpr (kOp == kGotoW) return jump(at, readS32(at.pc + 1));
  else if constexpr (kIn(kTableswitch, kLookupswitch)) return branchOnSwitch(at);
  else if constexpr (kIn(kInvokevirtual, kInvokedynamic)) return invoke<kOp>(at);
  else if constexpr (kIn(kIreturn, kReturn)) return returnToCaller(at, slotCount(Kind{kOp - kIreturn}));
  else if constexpr (kOp == kNarrowReturn) return returnNarrow(at);
  else if constexpr (kOp == kConstructObject) return constructObject(at);

  else if constexpr (kIn(kIaload, kSaload)) return loadElement<ElementAt<kOp - kIaload>>(at);
  else if constexpr (kIn(kIastore, kSastore)) return storeElement<ElementAt<kOp - kIastore>>(at);
  else if constexpr (kOp == kArraylength) return arrayLength(at);
  else if constexpr (kIn(kGetField, kGetField + Storage::kReference)) return getField<StorageAt<kOp - kGetField>>(at);
  else if constexpr (kIn(kPutField, kPutField + Storage::kReference)) return putField<StorageAt<kOp - kPutField>>(at);
  else if constexpr (kIn(kGetStatic, kGetStatic + Storage::kReference)) return accessStatic<StorageAt<kOp - kGetStatic + kFirstStatic>>(at, false);
  else if constexpr (kIn(kPutStatic, kPutStatic + Storage::kReference)) return accessStatic<StorageAt<kOp - kPutStatic + kFirstStatic>>(at, true);
  else if constexpr (kOp == kNew) return allocate(at);
  else if constexpr (kIn(kCheckcast, kInstanceof)) return checkType(at, kOp == kCheckcast);
  else if constexpr (kOp == kMonitorenter) return useMonitor(at, tryEnterMonitor);
  else if constexpr (kOp == kMonitorexit) return useMonitor(at, tryExitMonitor);

  // Unresolved fields, new arrays, athrow and kSlow.
  else return Next::kSlowPath;
}
// clang-format on
// NOLINTEND(readability-function-cognitive-complexity,readability-function-size)

}  // namespace breve::interpreter
