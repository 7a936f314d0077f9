// Every instruction form that the AArch64 macro assembler emits, as Capstone reads it back.
// An emulator runs a weaker barrier or store just as it runs the right one, so only this shows
// them.
#if defined(__aarch64__)

#include <sys/auxv.h>

#include <bit>
#include <cstring>
#include <utility>

#include "jit/assembler/decoder.h"
#include "tests/jit/assembler/machine.h"
#include "vm/model/object.h"

namespace breve::jit {
namespace {

using enum BinaryOperation;
using enum UnaryOperation;
using Masm = MacroAssembler;
using Type = BasicType;

constexpr Register kX1{1};
constexpr Register kX2{2};
constexpr Register kX3{3};
constexpr Register kX4{4};
constexpr Register kV1{kFirstFloatRegister + 1};
constexpr Register kV2{kFirstFloatRegister + 2};
constexpr Register kV3{kFirstFloatRegister + 3};

// The instructions, joined by "; ". A target is shown as its number among them.
std::string listed(Emit emit, AssemblerSwitches switches = {}) {
  assemblerSwitches = switches;
  uint32_t size = 0;
  const TestCode code([&](Masm& masm) {
    emit(masm);
    size = masm.offset();
  });
  assemblerSwitches = {};
  const uint64_t start = nearAddress(code.start());
  const auto nameOf = [&](uint64_t target) {
    return target - start <= code.bytes().size() ? "@" + std::to_string((target - start) / 4) : "";
  };
  std::string text;
  for (const auto& each : decode(code.bytes().first(size), start, Syntax::kIntel, nameOf)) {
    text += (text.empty() ? "" : "; ") + each.text;
  }
  return text;
}

std::string loaded(Type type, Address address, Ordering ordering = Ordering::kPlain) {
  const Register value = type == Type::kFloat || type == Type::kDouble ? kV1 : kX1;
  return listed([&](Masm& masm) { masm.load(type, value, address, ordering); });
}

std::string stored(Type type, Address address, Operand value,
                   Ordering ordering = Ordering::kPlain) {
  return listed([&](Masm& masm) { masm.store(type, address, value, ordering); });
}

std::string binary(BinaryOperation operation, Kind kind, Operand right) {
  const bool isFloating = right.isRegister() && isFloat(right.reg());
  return listed([&](Masm& masm) {
    masm.binary(operation, kind, isFloating ? kV1 : kX1, isFloating ? kV2 : kX2, right);
  });
}

std::string unary(UnaryOperation operation, Kind kind) {
  const bool isFloating = kind == Kind::kFloat || kind == Kind::kDouble;
  return listed([&](Masm& masm) {
    masm.unary(operation, kind, isFloating ? kV1 : kX1, isFloating ? kV2 : kX2);
  });
}

std::string branching(FunctionRef<void(Masm&, Label)> emit, AssemblerSwitches switches = {}) {
  return listed(
      [&](Masm& masm) {
        const Label target = masm.newLabel();
        emit(masm, target);
        masm.bind(target);
      },
      switches);
}

std::string branch(Condition condition, Kind kind, Operand right, AssemblerSwitches switches = {}) {
  return branching(
      [&](Masm& masm, Label to) { masm.branch(condition, kind, kX1, right, to, Reach::kShort); },
      switches);
}

TEST(Aarch64, VolatileLoadsAcquire) {
  const auto acquired = [](Type type) { return loaded(type, {kX2}, Ordering::kVolatile); };
  EXPECT_EQ(acquired(Type::kBoolean), "ldarb w1, [x2]");
  EXPECT_EQ(acquired(Type::kByte), "ldarb w1, [x2]; sxtb w1, w1");
  EXPECT_EQ(acquired(Type::kChar), "ldarh w1, [x2]");
  EXPECT_EQ(acquired(Type::kShort), "ldarh w1, [x2]; sxth w1, w1");
  EXPECT_EQ(acquired(Type::kInt), "ldar w1, [x2]");
  EXPECT_EQ(acquired(Type::kLong), "ldar x1, [x2]");
  EXPECT_EQ(acquired(Type::kFloat), "ldar w16, [x2]; fmov s1, w16");
  EXPECT_EQ(acquired(Type::kDouble), "ldar x16, [x2]; fmov d1, x16");
  EXPECT_EQ(loaded(Type::kReference, {kX2, 12}, Ordering::kVolatile),
            "add x17, x2, #0xc; ldar w1, [x17]; lsl x1, x1, #3");
}

TEST(Aarch64, OrderedStoresRelease) {
  for (const Ordering ordering : {Ordering::kRelease, Ordering::kVolatile}) {
    EXPECT_EQ(stored(Type::kByte, {kX2}, kX1, ordering), "stlrb w1, [x2]");
    EXPECT_EQ(stored(Type::kChar, {kX2}, kX1, ordering), "stlrh w1, [x2]");
    EXPECT_EQ(stored(Type::kInt, {kX2}, 0, ordering), "stlr wzr, [x2]");
    EXPECT_EQ(stored(Type::kLong, {kX2}, kX1, ordering), "stlr x1, [x2]");
    EXPECT_EQ(stored(Type::kFloat, {kX2}, kV1, ordering), "fmov w16, s1; stlr w16, [x2]");
    EXPECT_EQ(stored(Type::kDouble, {kX2}, kV1, ordering), "fmov x16, d1; stlr x16, [x2]");
    EXPECT_EQ(stored(Type::kReference, {kX2}, kX1, ordering), "lsr x16, x1, #3; stlr w16, [x2]");
  }
}

TEST(Aarch64, Fences) {
  const auto fenced = [](Fence fence) { return listed([&](Masm& masm) { masm.fence(fence); }); };
  EXPECT_EQ(fenced(Fence::kStoreStore), "dmb ishst");
  EXPECT_EQ(fenced(Fence::kAcquire), "dmb ishld");
  EXPECT_EQ(fenced(Fence::kRelease), "dmb ish");
  EXPECT_EQ(fenced(Fence::kFull), "dmb ish");
}

TEST(Aarch64, ExclusiveLoopsAcquireAndRelease) {
  constexpr AssemblerSwitches kBaseline{.baselineCpu = true};
  EXPECT_EQ(
      listed([](Masm& m) { m.compareAndSet(Type::kInt, kX1, {kX2}, kX3, kX4); }, kBaseline),
      "ldaxr w16, [x2]; cmp w16, w3; b.ne @5; stlxr w16, w4, [x2]; cbnz w16, @0; cset w1, eq");
  EXPECT_EQ(listed([](Masm& m) { m.exchange(Type::kLong, kX1, {kX2}, kX3); }, kBaseline),
            "ldaxr x14, [x2]; stlxr w16, x3, [x2]; cbnz w16, @0; mov x1, x14");
  EXPECT_EQ(listed([](Masm& m) { m.fetchAndAdd(Type::kInt, kX1, {kX2}, kX3); }, kBaseline),
            "ldaxr w14, [x2]; add w15, w14, w3; stlxr w16, w15, [x2]; cbnz w16, @0; mov w1, w14");
}

// Capstone cannot vouch for these, so the words are those that llvm-mc 19 gives for the text.
TEST(Aarch64, LseAtomicsAcquireAndRelease) {
  if ((getauxval(AT_HWCAP) & HWCAP_ATOMICS) == 0) GTEST_SKIP() << "this CPU has no LSE";
  const auto check = [](Emit emit, const char* text, size_t position, uint32_t word) {
    EXPECT_EQ(listed(emit), text);
    EXPECT_EQ(reinterpret_cast<const uint32_t*>(TestCode(emit).start())[position], word) << text;
  };
  check([](Masm& m) { m.compareAndSet(Type::kInt, kX1, {kX2}, kX3, kX4); },
        "mov w16, w3; casal w16, w4, [x2]; cmp w16, w3; cset w1, eq", 1, 0x88f0'fc44);
  check([](Masm& m) { m.compareAndSet(Type::kLong, kX1, {kX2}, kX3, kX4); },
        "mov x16, x3; casal x16, x4, [x2]; cmp x16, x3; cset w1, eq", 1, 0xc8f0'fc44);
  check([](Masm& m) { m.exchange(Type::kInt, kX1, {kX2}, kX3); },
        "swpal w3, w14, [x2]; mov w1, w14", 0, 0xb8e3'804e);
  check([](Masm& m) { m.exchange(Type::kLong, kX1, {kX2}, kX3); },
        "swpal x3, x14, [x2]; mov x1, x14", 0, 0xf8e3'804e);
  check([](Masm& m) { m.fetchAndAdd(Type::kInt, kX1, {kX2}, kX3); }, "ldaddal w3, w1, [x2]", 0,
        0xb8e3'0041);
  check([](Masm& m) { m.fetchAndAdd(Type::kLong, kX1, {kX2}, kX3); }, "ldaddal x3, x1, [x2]", 0,
        0xf8e3'0041);
}

TEST(Aarch64, PlainAccesses) {
  EXPECT_EQ(loaded(Type::kBoolean, {kX2, 9}), "ldrb w1, [x2, #9]");
  EXPECT_EQ(loaded(Type::kBoolean, {kX2, -9}), "ldurb w1, [x2, #-9]");
  EXPECT_EQ(loaded(Type::kByte, {kX2, 0, kX3}), "ldrsb w1, [x2, x3]");
  EXPECT_EQ(loaded(Type::kByte, {kX2, -1}), "ldursb w1, [x2, #-1]");
  EXPECT_EQ(loaded(Type::kChar, {kX2, 0, kX3, 1}), "ldrh w1, [x2, x3, lsl #1]");
  EXPECT_EQ(loaded(Type::kChar, {kX2, -2}), "ldurh w1, [x2, #-2]");
  EXPECT_EQ(loaded(Type::kShort, {kX2, 12, kX3, 1}),
            "add x17, x2, x3, lsl #1; ldrsh w1, [x17, #0xc]");
  EXPECT_EQ(loaded(Type::kShort, {kX2, -2}), "ldursh w1, [x2, #-2]");
  EXPECT_EQ(loaded(Type::kInt, {kX2, 0x10000}), "movz w17, #0x1, lsl #16; ldr w1, [x2, x17]");
  EXPECT_EQ(loaded(Type::kInt, {.offset = 0x1234'5678}),
            "adrp x17, #0x12345000; ldr w1, [x17, #0x678]");
  EXPECT_EQ(loaded(Type::kLong, {kStackPointer, 0, kX3, 2}),
            "add x17, sp, x3, lsl #2; ldr x1, [x17]");
  EXPECT_EQ(loaded(Type::kLong, {kFramePointer, -8}), "ldur x1, [x29, #-8]");
  EXPECT_EQ(loaded(Type::kFloat, {kX2, 0, kX3, 2}), "ldr s1, [x2, x3, lsl #2]");
  EXPECT_EQ(loaded(Type::kDouble, {kX2, 8}), "ldr d1, [x2, #8]");
  EXPECT_EQ(loaded(Type::kDouble, {kX2, -8}), "ldur d1, [x2, #-8]");
  EXPECT_EQ(stored(Type::kByte, {kX2, 1}, 1), "movz w16, #0x1; strb w16, [x2, #1]");
  EXPECT_EQ(stored(Type::kByte, {kX2, -1}, kX1), "sturb w1, [x2, #-1]");
  EXPECT_EQ(stored(Type::kChar, {kX2, 2}, kX1), "strh w1, [x2, #2]");
  EXPECT_EQ(stored(Type::kChar, {kX2, -2}, kX1), "sturh w1, [x2, #-2]");
  EXPECT_EQ(stored(Type::kInt, {kX2, 0, kX3, 2}, kX1), "str w1, [x2, x3, lsl #2]");
  EXPECT_EQ(stored(Type::kLong, {kX2, -8}, 0), "stur xzr, [x2, #-8]");
  EXPECT_EQ(stored(Type::kFloat, {kX2, -4}, kV1), "stur s1, [x2, #-4]");
  EXPECT_EQ(stored(Type::kDouble, {kX2, 8}, kV1), "str d1, [x2, #8]");

  EXPECT_EQ(listed([](Masm& m) { m.dirtyCard({kX2, 8}, 0x1234'5000); }),
            "add x17, x2, #8; lsr x14, x17, #9; adrp x15, #0x12345000; ldrb w16, [x15, x14]; "
            "cbnz w16, @7; movz w16, #0x1; strb w16, [x15, x14]");
}

TEST(Aarch64, Moves) {
  const auto moved = [](Kind kind, Register to, Operand from) {
    return listed([&](Masm& masm) { masm.move(kind, to, from); });
  };
  EXPECT_EQ(moved(Kind::kInt, kX1, -2), "movn w1, #0x1");
  EXPECT_EQ(moved(Kind::kLong, kX1, 0x5555'5555'5555'5555), "orr x1, xzr, #0x5555555555555555");
  EXPECT_EQ(moved(Kind::kLong, kX1, 0x1234'0000'5678),
            "movz x1, #0x5678; movk x1, #0x1234, lsl #32");
  EXPECT_EQ(moved(Kind::kFloat, kV1, kV2), "fmov s1, s2");
  EXPECT_EQ(moved(Kind::kDouble, kV1, 0), "fmov d1, xzr");
  EXPECT_EQ(moved(Kind::kFloat, kV1, std::bit_cast<int32_t>(1.5F)), "fmov s1, #1.50000000");
  EXPECT_EQ(moved(Kind::kDouble, kV1, std::bit_cast<int64_t>(-2.0)), "fmov d1, #-2.00000000");
  EXPECT_EQ(moved(Kind::kDouble, kV1, std::bit_cast<int64_t>(0.1)), "ldr d1, @2");
}

TEST(Aarch64, IntegerArithmetic) {
  EXPECT_EQ(binary(kAdd, Kind::kInt, 0x12345), "add w1, w2, #0x12, lsl #12; add w1, w1, #0x345");
  EXPECT_EQ(binary(kAdd, Kind::kLong, -1), "sub x1, x2, #1");
  EXPECT_EQ(binary(kSubtract, Kind::kInt, kX3), "sub w1, w2, w3");
  EXPECT_EQ(binary(kMultiply, Kind::kLong, kX3), "mul x1, x2, x3");
  EXPECT_EQ(binary(kMultiply, Kind::kInt, 9), "add w1, w2, w2, lsl #3");
  EXPECT_EQ(binary(kMultiplyHigh, Kind::kLong, kX3), "smulh x1, x2, x3");
  EXPECT_EQ(binary(kRemainder, Kind::kInt, kX3), "sdiv w14, w2, w3; msub w1, w14, w3, w2");
  EXPECT_EQ(binary(kShiftLeft, Kind::kInt, kX3), "lsl w1, w2, w3");
  EXPECT_EQ(binary(kShiftRight, Kind::kLong, kX3), "asr x1, x2, x3");
  EXPECT_EQ(binary(kShiftRight, Kind::kInt, 33), "asr w1, w2, #1");
  EXPECT_EQ(binary(kShiftRightUnsigned, Kind::kInt, kX3), "lsr w1, w2, w3");
  EXPECT_EQ(binary(kRotateLeft, Kind::kInt, kX3), "neg w14, w3; ror w1, w2, w14");
  EXPECT_EQ(binary(kRotateLeft, Kind::kLong, 60), "ror x1, x2, #4");
  EXPECT_EQ(binary(kAnd, Kind::kInt, kX3), "and w1, w2, w3");
  EXPECT_EQ(binary(kAnd, Kind::kLong, 0xff0), "and x1, x2, #0xff0");
  EXPECT_EQ(binary(kOr, Kind::kLong, kX3), "orr x1, x2, x3");
  EXPECT_EQ(binary(kOr, Kind::kInt, 6), "orr w1, w2, #6");
  EXPECT_EQ(binary(kXor, Kind::kInt, kX3), "eor w1, w2, w3");
  EXPECT_EQ(binary(kXor, Kind::kInt, 1), "eor w1, w2, #1");
  EXPECT_EQ(binary(kMinimum, Kind::kInt, kX3), "cmp w2, w3; csel w1, w2, w3, lt");
  EXPECT_EQ(unary(kAbsolute, Kind::kLong), "cmp x2, #0; cneg x1, x2, lt");
  EXPECT_EQ(unary(kBitCount, Kind::kInt),
            "fmov s31, w2; cnt v31.8b, v31.8b; addv b31, v31.8b; fmov w1, s31");
  EXPECT_EQ(unary(kTrailingZeros, Kind::kLong), "rbit x1, x2; clz x1, x1");
  EXPECT_EQ(unary(kReverseBytes, Kind::kInt), "rev w1, w2");
  EXPECT_EQ(unary(kReverseBytes, Kind::kLong), "rev x1, x2");
  EXPECT_EQ(listed([](Masm& m) { m.narrow(Type::kChar, kX1, kX2); }), "uxth w1, w2");
  EXPECT_EQ(listed([](Masm& m) { m.convert(Kind::kInt, Kind::kLong, kX1, kX2); }), "sxtw x1, w2");
}

TEST(Aarch64, FloatArithmetic) {
  EXPECT_EQ(binary(kAdd, Kind::kFloat, kV3), "fadd s1, s2, s3");
  EXPECT_EQ(binary(kSubtract, Kind::kDouble, kV3), "fsub d1, d2, d3");
  EXPECT_EQ(binary(kMultiply, Kind::kFloat, kV3), "fmul s1, s2, s3");
  EXPECT_EQ(binary(kDivide, Kind::kDouble, kV3), "fdiv d1, d2, d3");
  EXPECT_EQ(unary(kNegate, Kind::kFloat), "fneg s1, s2");
  EXPECT_EQ(unary(kAbsolute, Kind::kDouble), "fabs d1, d2");
  EXPECT_EQ(unary(kSquareRoot, Kind::kDouble), "fsqrt d1, d2");
  EXPECT_EQ(unary(kFloor, Kind::kDouble), "frintm d1, d2");
  EXPECT_EQ(unary(kCeiling, Kind::kDouble), "frintp d1, d2");
  EXPECT_EQ(unary(kRoundToEven, Kind::kFloat), "frintn s1, s2");
  EXPECT_EQ(
      listed([](Masm& m) {
        m.convert(Kind::kFloat, Kind::kLong, kX1, kV2);
        m.convert(Kind::kInt, Kind::kDouble, kV1, kX2);
        m.convert(Kind::kDouble, Kind::kFloat, kV1, kV2);
        m.compare(Kind::kDouble, kX1, kV1, kV2, 1);
      }),
      "fcvtzs x1, s2; scvtf d1, w2; fcvt s1, d2; fcmp d1, d2; cset w1, hi; csinv w1, w1, wzr, pl");
}

TEST(Aarch64, Branches) {
  using enum Condition;
  constexpr AssemblerSwitches kFar{.farForms = true};
  EXPECT_EQ(branch(kEqual, Kind::kLong, 0), "cbz x1, @1");
  EXPECT_EQ(branch(kLess, Kind::kLong, 0), "tbnz x1, #0x3f, @1");
  EXPECT_EQ(branch(kNoBitsShared, Kind::kInt, 4), "tbz w1, #2, @1");
  EXPECT_EQ(branch(kAnyBitShared, Kind::kInt, 6), "tst w1, #6; b.ne @2");
  EXPECT_EQ(branch(kAnyBitShared, Kind::kLong, kX2), "tst x1, x2; b.ne @2");
  EXPECT_EQ(branch(kAbove, Kind::kInt, -5), "cmn w1, #5; b.hi @2");
  EXPECT_EQ(branch(kEqual, Kind::kInt, 0, kFar), "cbnz w1, @2; b @2");
  EXPECT_EQ(branch(kLess, Kind::kInt, 5, kFar), "movz w15, #0x5; cmp w1, w15; b.ge @4; b @4");
  EXPECT_EQ(branching([](Masm& m, Label to) { m.branchIfStackExhausted(0, to); }),
            "ldr x16, [x28]; cmp sp, x16; b.lo @3");
}

TEST(Aarch64, FramesAndCalls) {
  EXPECT_EQ(listed([](Masm& m) {
              m.enterFrame(512);
              m.load(Type::kLong, kX1, {kFramePointer, -504});
              m.call({kMethodRegister, 8});
              m.leaveFrameAndReturn();
            }),
            "stp x29, x30, [sp, #-0x10]!; mov x29, sp; sub sp, sp, #0x200; ldr x1, [sp, #8]; "
            "ldr x16, [x12, #8]; blr x16; mov sp, x29; ldp x29, x30, [sp], #0x10; ret");
  EXPECT_EQ(listed([](Masm& m) {
              m.resumeFrame(0x1010);
              m.extendFrame(kX1);
              m.jump(kX1);
              m.trap();
              m.alignLoop();
            }),
            "movz w17, #0x1010; sub sp, x29, x17; sub sp, sp, x1; br x1; brk #0; nop; nop; nop");
}

}  // namespace
}  // namespace breve::jit

#endif
