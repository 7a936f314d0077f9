// Every vector instruction that the assembler emits, as an independent decoder reads it back.
#include "jit/assembler/decoder.h"
#include "jit/assembler/vector_assembler.h"
#include "tests/jit/assembler/machine.h"

namespace breve::jit {
namespace {

using enum BasicType;
using enum BinaryOperation;

#if defined(__x86_64__)
constexpr uint32_t kVectorSize = 32;
#else
constexpr uint32_t kVectorSize = 16;
#endif

constexpr Register kTo{kFirstFloatRegister + 1};
constexpr Register kLeft{kFirstFloatRegister + 2};
constexpr Register kRight{kFirstFloatRegister + 3};

// The instructions, joined by "; ".
std::string listed(void (*emit)(VectorAssembler&)) {
  uint32_t size = 0;
  const TestCode code([&](MacroAssembler& scalar) {
    VectorAssembler vectors(scalar);
    emit(vectors);
    size = scalar.offset();
  });
  std::string text;
  const auto unnamed = [](uint64_t) { return std::string(); };
  for (const auto& each : decode(code.bytes().first(size), 0, Syntax::kIntel, unnamed))
    text += (text.empty() ? "" : "; ") + each.text;
  return text;
}

void emitArithmetic(VectorAssembler& vectors) {
  for (int number = 0; number <= static_cast<int>(kMaximum); ++number) {
    const auto operation = static_cast<BinaryOperation>(number);
    for (const BasicType lane : {kByte, kShort, kInt, kLong, kFloat, kDouble}) {
      if (!VectorAssembler::has(operation, lane) ||
          (operation >= kAnd && operation <= kXor && lane != kInt))
        continue;
      if (operation >= kShiftLeft && operation <= kShiftRightUnsigned) {
        vectors.shift(operation, lane, kTo, kLeft, 5);
      } else {
        vectors.binary(operation, lane, kTo, kLeft, kRight);
      }
    }
  }
  for (const BasicType lane : {kFloat, kDouble}) vectors.squareRoot(lane, kTo, kLeft);
}

void emitConversions(VectorAssembler& vectors) {
  for (const auto& [narrow, wide] :
       {std::pair(kByte, kShort), {kShort, kInt}, {kInt, kLong}, {kFloat, kDouble}}) {
    vectors.convert(narrow, wide, kTo, kLeft);
    vectors.convert(wide, narrow, kTo, kLeft);
  }
  vectors.convert(kChar, kInt, kTo, kLeft);
  vectors.convert(kInt, kFloat, kTo, kLeft);
  vectors.convert(kInt, kDouble, kTo, kLeft);
}

void emitMoves(VectorAssembler& vectors) {
  for (const uint32_t bytes : {kVectorSize / 8, kVectorSize / 4, kVectorSize / 2, kVectorSize}) {
    vectors.load(kTo, {Register{1}, 32, Register{2}, 2}, bytes);
    vectors.store({Register{1}}, kTo, bytes);
  }
  for (const BasicType lane : {kByte, kShort, kInt, kLong}) vectors.broadcast(lane, kTo, kLeft);
  for (const uint32_t bytes : {4U, kVectorSize / 2}) vectors.moveDown(kTo, kLeft, bytes);
  vectors.finish();
}

#if defined(__x86_64__)

TEST(Vectors, Arithmetic) {
  EXPECT_EQ(listed(emitArithmetic),
            "vpaddb ymm1, ymm2, ymm3; vpaddw ymm1, ymm2, ymm3; vpaddd ymm1, ymm2, ymm3; "
            "vpaddq ymm1, ymm2, ymm3; vaddps ymm1, ymm2, ymm3; vaddpd ymm1, ymm2, ymm3; "
            "vpsubb ymm1, ymm2, ymm3; vpsubw ymm1, ymm2, ymm3; vpsubd ymm1, ymm2, ymm3; "
            "vpsubq ymm1, ymm2, ymm3; vsubps ymm1, ymm2, ymm3; vsubpd ymm1, ymm2, ymm3; "
            "vpmullw ymm1, ymm2, ymm3; vpmulld ymm1, ymm2, ymm3; vmulps ymm1, ymm2, ymm3; "
            "vmulpd ymm1, ymm2, ymm3; vdivps ymm1, ymm2, ymm3; vdivpd ymm1, ymm2, ymm3; "
            "vpsllw ymm1, ymm2, 0x5; vpslld ymm1, ymm2, 0x5; vpsllq ymm1, ymm2, 0x5; "
            "vpsraw ymm1, ymm2, 0x5; vpsrad ymm1, ymm2, 0x5; vpsrlw ymm1, ymm2, 0x5; "
            "vpsrld ymm1, ymm2, 0x5; vpsrlq ymm1, ymm2, 0x5; vpand ymm1, ymm2, ymm3; "
            "vpor ymm1, ymm2, ymm3; vpxor ymm1, ymm2, ymm3; vpminsd ymm1, ymm2, ymm3; "
            "vpmaxsd ymm1, ymm2, ymm3; vsqrtps ymm1, ymm2; vsqrtpd ymm1, ymm2");
}

TEST(Vectors, Conversions) {
  EXPECT_EQ(listed(emitConversions),
            "vpmovsxbw ymm1, xmm2; vpsllw ymm1, ymm2, 0x8; vpsrlw ymm1, ymm1, 0x8; "
            "vpackuswb ymm1, ymm1, ymm1; vpermq ymm1, ymm1, 0x8; vpmovsxwd ymm1, xmm2; "
            "vpslld ymm1, ymm2, 0x10; vpsrld ymm1, ymm1, 0x10; vpackusdw ymm1, ymm1, ymm1; "
            "vpermq ymm1, ymm1, 0x8; vpmovsxdq ymm1, xmm2; vpshufd ymm1, ymm2, 0x8; "
            "vpermq ymm1, ymm1, 0x8; vcvtps2pd ymm1, xmm2; vcvtpd2ps xmm1, ymm2; "
            "vpmovzxwd ymm1, xmm2; vcvtdq2ps ymm1, ymm2; vcvtdq2pd ymm1, xmm2");
}

TEST(Vectors, Moves) {
  EXPECT_EQ(listed(emitMoves),
            "vmovd xmm1, dword ptr [rcx+rdx*4+0x20]; vmovd [rcx], xmm1; "
            "vmovq xmm1, qword ptr [rcx+rdx*4+0x20]; vmovq [rcx], xmm1; "
            "vmovdqu xmm1, [rcx+rdx*4+0x20]; vmovdqu [rcx], xmm1; "
            "vmovdqu ymm1, [rcx+rdx*4+0x20]; vmovdqu [rcx], ymm1; vpbroadcastb ymm1, xmm2; "
            "vpbroadcastw ymm1, xmm2; vpbroadcastd ymm1, xmm2; vpbroadcastq ymm1, xmm2; "
            "vpsrldq xmm1, xmm2, 0x4; vextracti128 xmm1, ymm2, 0x1; vzeroupper");
}

#else

TEST(Vectors, Arithmetic) {
  EXPECT_EQ(listed(emitArithmetic),
            "add v1.16b, v2.16b, v3.16b; add v1.8h, v2.8h, v3.8h; add v1.4s, v2.4s, v3.4s; "
            "add v1.2d, v2.2d, v3.2d; fadd v1.4s, v2.4s, v3.4s; fadd v1.2d, v2.2d, v3.2d; "
            "sub v1.16b, v2.16b, v3.16b; sub v1.8h, v2.8h, v3.8h; sub v1.4s, v2.4s, v3.4s; "
            "sub v1.2d, v2.2d, v3.2d; fsub v1.4s, v2.4s, v3.4s; fsub v1.2d, v2.2d, v3.2d; "
            "mul v1.8h, v2.8h, v3.8h; mul v1.4s, v2.4s, v3.4s; fmul v1.4s, v2.4s, v3.4s; "
            "fmul v1.2d, v2.2d, v3.2d; fdiv v1.4s, v2.4s, v3.4s; fdiv v1.2d, v2.2d, v3.2d; "
            "shl v1.8h, v2.8h, #5; shl v1.4s, v2.4s, #5; shl v1.2d, v2.2d, #5; "
            "sshr v1.8h, v2.8h, #5; sshr v1.4s, v2.4s, #5; ushr v1.8h, v2.8h, #5; "
            "ushr v1.4s, v2.4s, #5; ushr v1.2d, v2.2d, #5; and v1.16b, v2.16b, v3.16b; "
            "orr v1.16b, v2.16b, v3.16b; eor v1.16b, v2.16b, v3.16b; smin v1.4s, v2.4s, v3.4s; "
            "smax v1.4s, v2.4s, v3.4s; fsqrt v1.4s, v2.4s; fsqrt v1.2d, v2.2d");
}

TEST(Vectors, Conversions) {
  EXPECT_EQ(listed(emitConversions),
            "sshll v1.8h, v2.8b, #0; xtn v1.8b, v2.8h; sshll v1.4s, v2.4h, #0; xtn v1.4h, v2.4s; "
            "sshll v1.2d, v2.2s, #0; xtn v1.2s, v2.2d; fcvtl v1.2d, v2.2s; fcvtn v1.2s, v2.2d; "
            "ushll v1.4s, v2.4h, #0; scvtf v1.4s, v2.4s; sshll v1.2d, v2.2s, #0; "
            "scvtf v1.2d, v1.2d");
}

TEST(Vectors, Moves) {
  EXPECT_EQ(listed(emitMoves),
            "add x14, x1, x2, lsl #2; ldr h1, [x14, #0x20]; str h1, [x1]; "
            "add x14, x1, x2, lsl #2; ldr s1, [x14, #0x20]; str s1, [x1]; "
            "add x14, x1, x2, lsl #2; ldr d1, [x14, #0x20]; str d1, [x1]; "
            "add x14, x1, x2, lsl #2; ldr q1, [x14, #0x20]; str q1, [x1]; dup v1.16b, v2.b[0]; "
            "dup v1.8h, v2.h[0]; dup v1.4s, v2.s[0]; dup v1.2d, v2.d[0]; "
            "ext v1.16b, v2.16b, v2.16b, #4; ext v1.16b, v2.16b, v2.16b, #8");
}

#endif

}  // namespace
}  // namespace breve::jit
