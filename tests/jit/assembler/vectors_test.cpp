// Every vector instruction that the assembler emits, as an independent decoder reads it back. The
// Java programs in tests/java/intrinsics run them.
#include "jit/assembler/decoder.h"
#include "jit/assembler/vector_assembler.h"
#include "tests/jit/assembler/machine.h"

namespace breve::jit {
namespace {

using enum BasicType;
using enum VectorOperation;

constexpr std::array kLanes = {kByte, kShort, kInt, kLong, kFloat, kDouble};
constexpr Register kTo{kFirstFloatRegister + 1};
constexpr std::array kSources = {
    Register{kFirstFloatRegister + 2}, Register{kFirstFloatRegister + 3},
    Register{kFirstFloatRegister + 4}, Register{kFirstFloatRegister + 5}};
constexpr Register kGeneral{1};

// The instructions, joined by "; ". Operands are left out where they are those of the one before.
std::string listed(uint32_t registerSize, FunctionRef<void(VectorAssembler&)> emit) {
  uint32_t size = 0;
  const TestCode code([&](MacroAssembler& scalar) {
    VectorAssembler vectors(scalar, registerSize);
    emit(vectors);
    size = scalar.offset();
  });
  std::string text;
  std::string lastOperands;
  const auto unnamed = [](uint64_t) { return std::string(); };
  for (const auto& each : decode(code.bytes().first(size), 0, Syntax::kIntel, unnamed)) {
    const size_t space = std::min(each.text.find(' '), each.text.size());
    const bool repeats =
        std::exchange(lastOperands, each.text.substr(space)) == each.text.substr(space);
    text += (text.empty() ? "" : "; ") + (repeats ? each.text.substr(0, space) : each.text);
  }
  return text;
}

size_t operandsOf(VectorOperation operation) {
  if (operation == kCompareAndSelect) return 4;
  if (operation == kAddProduct || operation == kSelect) return 3;
  if (operation == kZero || operation == kLaneNumbers) return 0;
  const bool isBinary = operation <= kMultiplyLowHalves || operation == kCompare ||
                        operation == kCompareToBits ||
                        (operation >= kPermute && operation <= kExpand);
  return isBinary ? 2 : 1;
}

void emitIfPossible(VectorAssembler& vectors, uint32_t size, const VectorInstruction& instruction,
                    Register destination = kTo) {
  const VectorOperation operation = instruction.operation;
  if (!VectorAssembler::has(instruction, size)) return;
  std::array sources = kSources;
  if (operation == kBitsToMask) sources[0] = kGeneral;
  if (operation == kCompress || operation == kExpand) sources[1] = kGeneral;
  const bool givesScalar =
      operation == kCompareToBits || operation == kMaskToBits || operation == kFirstLane;
  vectors.emit(instruction, givesScalar ? kGeneral : destination,
               std::span(sources).first(operandsOf(operation)));
}

VectorShape filling(uint32_t size, BasicType lane) {
  return {lane, static_cast<uint8_t>(size >> sizeShift(lane))};
}

std::string operations(uint32_t size) {
  return listed(size, [&](VectorAssembler& vectors) {
    for (int number = 0; number <= static_cast<int>(kFirstLane); ++number) {
      const auto operation = static_cast<VectorOperation>(number);
      const bool ignoresLanes = (operation >= kAnd && operation <= kXor) ||
                                operation == kMoveDown || operation == kSwapHalves ||
                                operation == kSelect || operation == kZero ||
                                operation == kFirstLane;
      if (operation >= kConvert && operation <= kTruncate) continue;
      for (const BasicType lane : kLanes) {
        if (!ignoresLanes || lane == kInt)
          emitIfPossible(vectors, size,
                         {.operation = operation, .shape = filling(size, lane), .distance = 4});
      }
    }
  });
}

std::string conversions(uint32_t size) {
  return listed(size, [&](VectorAssembler& vectors) {
    for (const BasicType to : kLanes) {
      emitIfPossible(vectors, size, {kWidenBytes, filling(size, to)});
      for (const BasicType from : {kByte, kChar, kShort, kInt, kLong, kFloat, kDouble}) {
        const VectorShape shape =
            filling(size, sizeShift(from) > sizeShift(to) ? from : to).with(to);
        emitIfPossible(vectors, size, {kConvert, shape, from});
        if (isFloat(kindOf(from))) emitIfPossible(vectors, size, {kTruncate, shape, from});
      }
    }
  });
}

// Each condition, each destination that is also a source, and memory.
std::string variants(uint32_t size) {
  return listed(size, [&](VectorAssembler& vectors) {
    for (int number = 0; number <= static_cast<int>(Condition::kBelowOrEqual); ++number) {
      const auto condition = static_cast<Condition>(number);
      emitIfPossible(vectors, size, {kCompare, filling(size, kInt), kVoid, condition});
      if (condition < Condition::kBelow)
        emitIfPossible(vectors, size, {kCompare, filling(size, kFloat), kVoid, condition});
    }
    for (const Register destination : std::span(kSources).first(3)) {
      emitIfPossible(vectors, size, {kAddProduct, filling(size, kDouble)}, destination);
      emitIfPossible(vectors, size, {kSelect, filling(size, kInt)}, destination);
    }
    emitIfPossible(vectors, size,
                   {kMoveDown, filling(size, kInt), kVoid, {}, static_cast<uint8_t>(size / 2)});
    vectors.emit({kBroadcast, filling(size, kInt)}, kTo, std::array{kGeneral});
    for (uint32_t bytes = 1; bytes <= size; bytes *= 2) {
      vectors.load(kTo, {kGeneral, 64}, bytes);
      vectors.store({kGeneral, 0, Register{2}, 2}, kTo, bytes);
    }
    for (const BasicType lane : std::span(kLanes).first(4)) {
      const VectorShape shape = filling(size, lane);
      if (!VectorAssembler::hasMaskedAccess(shape, size)) continue;
      const Register mask =
          VectorAssembler::has({kBitsToMask, shape}, size) ? Register{2} : kSources[0];
      vectors.loadMasked(shape, kTo, {kGeneral}, mask);
      vectors.storeMasked(shape, {kGeneral}, kTo, mask);
    }
    vectors.move(kTo, kSources[0], size);
    vectors.finish();
  });
}

#if defined(__x86_64__)

TEST(Vectors, Avx2) {
  EXPECT_EQ(operations(32),
            "vpaddb ymm1, ymm2, ymm3; vpaddw; vpaddd; vpaddq; vaddps; vaddpd; vpsubb; vpsubw; "
            "vpsubd; vpsubq; vsubps; vsubpd; vpmullw; vpmulld; vmulps; vmulpd; vdivps; vdivpd; "
            "vpminsb; vpminsw; vpminsd; vpmaxsb; vpmaxsw; vpmaxsd; vpminub; vpminuw; vpminud; "
            "vpmaxub; vpmaxuw; vpmaxud; vpaddsb; vpaddsw; vpsubsb; vpsubsw; vpaddusb; vpaddusw; "
            "vpsubusb; vpsubusw; vpand; vpor; vpxor; vpsllvd; vpsllvq; vpsravd; vpsrlvd; "
            "vpsrlvq; vminps; vminpd; vmaxps; vmaxpd; vpmuludq; vpsllw ymm1, ymm2, 0x4; vpslld; "
            "vpsllq; vpsraw; vpsrad; vpsrlw; vpsrld; vpsrlq; vpabsb ymm1, ymm2; vpabsw; vpabsd; "
            "vsqrtps; vsqrtpd; vpsrldq xmm1, xmm2, 0x4; vpermq ymm1, ymm2, 0x4e; "
            "vmovaps ymm1, ymm2; vfmadd231ps ymm1, ymm3, ymm4; vmovaps ymm1, ymm2; "
            "vfmadd231pd ymm1, ymm3, ymm4; vpcmpeqb ymm1, ymm2, ymm3; vpcmpeqw; vpcmpeqd; "
            "vpcmpeqq; vcmpps ymm1, ymm2, ymm3, 0x0; vcmppd; vpblendvb ymm1, ymm4, ymm3, ymm2; "
            "vpmovmskb ecx, ymm2; vmovmskps; vmovmskpd; vpermd ymm1, ymm3, ymm2; "
            "vpshufb ymm1, ymm2, ymm3; vpxor xmm1, xmm1, xmm1; vmovups ymm1, [0x198]; "
            "vpbroadcastb ymm1, xmm2; vpbroadcastw; vpbroadcastd; vpbroadcastq; vmovd ecx, xmm2");
  EXPECT_EQ(conversions(32),
            "vpsllw ymm1, ymm2, 0x8; vpsrlw ymm1, ymm1, 0x8; vpackuswb ymm1, ymm1, ymm1; "
            "vpermq ymm1, ymm1, 0x8; vpmovzxbw ymm1, xmm2; vpmovsxbw; vpslld ymm1, ymm2, 0x10; "
            "vpsrld ymm1, ymm1, 0x10; vpackusdw ymm1, ymm1, ymm1; vpermq ymm1, ymm1, 0x8; "
            "vpmovzxbd ymm1, xmm2; vpmovsxbd; vpmovzxwd; vpmovsxwd; vpshufd ymm1, ymm2, 0x8; "
            "vpermq ymm1, ymm1, 0x8; vcvttps2dq ymm1, ymm2; vcvttpd2dq xmm1, ymm2; "
            "vpmovzxbq ymm1, xmm2; vpmovsxbq; vpmovzxwq; vpmovsxwq; vpmovsxdq; "
            "vcvtdq2ps ymm1, ymm2; vcvtpd2ps xmm1, ymm2; vcvtdq2pd ymm1, xmm2; vcvtps2pd");
  EXPECT_EQ(variants(32),
            "vpcmpeqd ymm1, ymm2, ymm3; vcmpps ymm1, ymm2, ymm3, 0x0; "
            "vcmpps ymm1, ymm2, ymm3, 0x4; vcmpps ymm1, ymm2, ymm3, 0x11; "
            "vcmpps ymm1, ymm2, ymm3, 0x1d; vpcmpgtd ymm1, ymm2, ymm3; "
            "vcmpps ymm1, ymm2, ymm3, 0x1e; vcmpps ymm1, ymm2, ymm3, 0x12; "
            "vfmadd231pd ymm2, ymm3, ymm4; vpblendvb ymm2, ymm4, ymm3, ymm2; "
            "vfmadd213pd ymm3, ymm4, ymm2; vpblendvb ymm3, ymm4, ymm3, ymm2; "
            "vfmadd213pd ymm4, ymm3, ymm2; vpblendvb ymm4, ymm4, ymm3, ymm2; "
            "vextracti128 xmm1, ymm2, 0x1; vmovq xmm1, rcx; vpbroadcastd ymm1, xmm1; "
            "vpbroadcastb xmm1, byte ptr [rcx+0x40]; vpextrb byte ptr [rcx+rdx*4], xmm1, 0x0; "
            "vpbroadcastw xmm1, word ptr [rcx+0x40]; vpextrw word ptr [rcx+rdx*4], xmm1, 0x0; "
            "vmovd xmm1, dword ptr [rcx+0x40]; vmovd [rcx+rdx*4], xmm1; "
            "vmovq xmm1, qword ptr [rcx+0x40]; vmovq [rcx+rdx*4], xmm1; "
            "vmovups xmm1, [rcx+0x40]; vmovups [rcx+rdx*4], xmm1; vmovups ymm1, [rcx+0x40]; "
            "vmovups [rcx+rdx*4], ymm1; vpmaskmovd ymm1, ymm2, [rcx]; "
            "vpmaskmovd [rcx], ymm2, ymm1; vpmaskmovq ymm1, ymm2, [rcx]; "
            "vpmaskmovq [rcx], ymm2, ymm1; vmovaps ymm1, ymm2; vzeroupper");
}

TEST(Vectors, Avx512) {
  EXPECT_EQ(operations(64),
            "vpaddb zmm1, zmm2, zmm3; vpaddw; vpaddd; vpaddq; vaddps; vaddpd; vpsubb; vpsubw; "
            "vpsubd; vpsubq; vsubps; vsubpd; vpmullw; vpmulld; vpmullq; vmulps; vmulpd; vdivps; "
            "vdivpd; vpminsb; vpminsw; vpminsd; vpminsq; vpmaxsb; vpmaxsw; vpmaxsd; vpmaxsq; "
            "vpminub; vpminuw; vpminud; vpminuq; vpmaxub; vpmaxuw; vpmaxud; vpmaxuq; vpaddsb; "
            "vpaddsw; vpsubsb; vpsubsw; vpaddusb; vpaddusw; vpsubusb; vpsubusw; vpandd; vpord; "
            "vpxord; vpsllvw; vpsllvd; vpsllvq; vpsravw; vpsravd; vpsravq; vpsrlvw; vpsrlvd; "
            "vpsrlvq; vminps; vminpd; vmaxps; vmaxpd; vpmuludq; vpsllw zmm1, zmm2, 0x4; vpslld; "
            "vpsllq; vpsraw; vpsrad; vpsraq; vpsrlw; vpsrld; vpsrlq; vpabsb zmm1, zmm2; vpabsw; "
            "vpabsd; vpabsq; vsqrtps; vsqrtpd; vpopcntb; vpopcntw; vpopcntd; vpopcntq; vplzcntd; "
            "vplzcntq; vpsrldq xmm1, xmm2, 0x4; vmovaps zmm1, zmm2; "
            "vfmadd231ps zmm1, zmm3, zmm4; vmovaps zmm1, zmm2; vfmadd231pd zmm1, zmm3, zmm4; "
            "vpcmpb k1, zmm2, zmm3, 0x0; vpmovm2b zmm1, k1; vpcmpw k1, zmm2, zmm3, 0x0; "
            "vpmovm2w zmm1, k1; vpcmpd k1, zmm2, zmm3, 0x0; vpmovm2d zmm1, k1; "
            "vpcmpq k1, zmm2, zmm3, 0x0; vpmovm2q zmm1, k1; vcmpps k1, zmm2, zmm3, 0x0; "
            "vpmovm2d zmm1, k1; vcmppd k1, zmm2, zmm3, 0x0; vpmovm2q zmm1, k1; "
            "vmovaps zmm1, zmm2; vpternlogd zmm1, zmm3, zmm4, 0xca; vpcmpb k1, zmm2, zmm3, 0x0; "
            "vpblendmb zmm1 {k1}, zmm5, zmm4; vpcmpw k1, zmm2, zmm3, 0x0; "
            "vpblendmw zmm1 {k1}, zmm5, zmm4; vpcmpd k1, zmm2, zmm3, 0x0; "
            "vpblendmd zmm1 {k1}, zmm5, zmm4; vpcmpq k1, zmm2, zmm3, 0x0; "
            "vpblendmq zmm1 {k1}, zmm5, zmm4; vcmpps k1, zmm2, zmm3, 0x0; "
            "vblendmps zmm1 {k1}, zmm5, zmm4; vcmppd k1, zmm2, zmm3, 0x0; "
            "vblendmpd zmm1 {k1}, zmm5, zmm4; vpcmpb k1, zmm2, zmm3, 0x0; kmovq rcx, k1; "
            "vpcmpw k1, zmm2, zmm3, 0x0; kmovq rcx, k1; vpcmpd k1, zmm2, zmm3, 0x0; "
            "kmovq rcx, k1; vpcmpq k1, zmm2, zmm3, 0x0; kmovq rcx, k1; "
            "vcmpps k1, zmm2, zmm3, 0x0; kmovq rcx, k1; vcmppd k1, zmm2, zmm3, 0x0; "
            "kmovq rcx, k1; vpmovb2m k1, zmm2; kmovq rcx, k1; vpmovw2m k1, zmm2; kmovq rcx, k1; "
            "vpmovd2m k1, zmm2; kmovq rcx, k1; vpmovq2m k1, zmm2; kmovq rcx, k1; kmovq k1, rcx; "
            "vpmovm2b zmm1, k1; kmovq k1, rcx; vpmovm2w zmm1, k1; kmovq k1, rcx; "
            "vpmovm2d zmm1, k1; kmovq k1, rcx; vpmovm2q zmm1, k1; vpermb zmm1, zmm3, zmm2; "
            "vpermw; vpermd; vpermq; vpshufb zmm1, zmm2, zmm3; kmovq k1, rcx; "
            "vpcompressb zmm1 {k1} {z}, zmm2; kmovq k1, rcx; vpcompressw zmm1 {k1} {z}, zmm2; "
            "kmovq k1, rcx; vpcompressd zmm1 {k1} {z}, zmm2; kmovq k1, rcx; "
            "vpcompressq zmm1 {k1} {z}, zmm2; kmovq k1, rcx; vpexpandb zmm1 {k1} {z}, zmm2; "
            "kmovq k1, rcx; vpexpandw zmm1 {k1} {z}, zmm2; kmovq k1, rcx; "
            "vpexpandd zmm1 {k1} {z}, zmm2; kmovq k1, rcx; vpexpandq zmm1 {k1} {z}, zmm2; "
            "vpxor xmm1, xmm1, xmm1; vmovups zmm1, zmmword ptr [0x3f8]; vpbroadcastb zmm1, xmm2; "
            "vpbroadcastw; vpbroadcastd; vpbroadcastq; vmovd ecx, xmm2");
  EXPECT_EQ(conversions(64),
            "vpmovwb ymm1, zmm2; vpmovdb xmm1, zmm2; vpmovqb; vpmovzxbw zmm1, ymm2; vpmovsxbw; "
            "vpmovdw ymm1, zmm2; vpmovqw xmm1, zmm2; vpmovzxbd zmm1, xmm2; vpmovsxbd; "
            "vpmovzxwd zmm1, ymm2; vpmovsxwd; vpmovqd ymm1, zmm2; vcvttps2dq zmm1, zmm2; "
            "vcvttpd2dq ymm1, zmm2; vpmovzxbq zmm1, xmm2; vpmovsxbq; vpmovzxwq; vpmovsxwq; "
            "vpmovsxdq zmm1, ymm2; vcvttps2qq; vcvttpd2qq zmm1, zmm2; vcvtdq2ps; "
            "vcvtqq2ps ymm1, zmm2; vcvtpd2ps; vcvtdq2pd zmm1, ymm2; vcvtqq2pd zmm1, zmm2; "
            "vcvtps2pd zmm1, ymm2");
  EXPECT_EQ(variants(64),
            "vpcmpd k1, zmm2, zmm3, 0x0; vpmovm2d zmm1, k1; vcmpps k1, zmm2, zmm3, 0x0; "
            "vpmovm2d zmm1, k1; vpcmpd k1, zmm2, zmm3, 0x4; vpmovm2d zmm1, k1; "
            "vcmpps k1, zmm2, zmm3, 0x4; vpmovm2d zmm1, k1; vpcmpd k1, zmm2, zmm3, 0x1; "
            "vpmovm2d zmm1, k1; vcmpps k1, zmm2, zmm3, 0x11; vpmovm2d zmm1, k1; "
            "vpcmpd k1, zmm2, zmm3, 0x5; vpmovm2d zmm1, k1; vcmpps k1, zmm2, zmm3, 0x1d; "
            "vpmovm2d zmm1, k1; vpcmpd k1, zmm2, zmm3, 0x6; vpmovm2d zmm1, k1; "
            "vcmpps k1, zmm2, zmm3, 0x1e; vpmovm2d zmm1, k1; vpcmpd k1, zmm2, zmm3, 0x2; "
            "vpmovm2d zmm1, k1; vcmpps k1, zmm2, zmm3, 0x12; vpmovm2d zmm1, k1; "
            "vpcmpud k1, zmm2, zmm3, 0x1; vpmovm2d zmm1, k1; vpcmpud k1, zmm2, zmm3, 0x5; "
            "vpmovm2d zmm1, k1; vpcmpud k1, zmm2, zmm3, 0x6; vpmovm2d zmm1, k1; "
            "vpcmpud k1, zmm2, zmm3, 0x2; vpmovm2d zmm1, k1; vfmadd231pd zmm2, zmm3, zmm4; "
            "vpternlogd zmm2, zmm3, zmm4, 0xca; vfmadd213pd zmm3, zmm4, zmm2; "
            "vpternlogd zmm3, zmm2, zmm4, 0xe2; vfmadd213pd zmm4, zmm3, zmm2; "
            "vpternlogd zmm4, zmm2, zmm3, 0xb8; vextracti64x4 ymm1, zmm2, 0x1; vmovq xmm1, rcx; "
            "vpbroadcastd zmm1, xmm1; vpbroadcastb xmm1, byte ptr [rcx+0x40]; "
            "vpextrb byte ptr [rcx+rdx*4], xmm1, 0x0; vpbroadcastw xmm1, word ptr [rcx+0x40]; "
            "vpextrw word ptr [rcx+rdx*4], xmm1, 0x0; vmovd xmm1, dword ptr [rcx+0x40]; "
            "vmovd [rcx+rdx*4], xmm1; vmovq xmm1, qword ptr [rcx+0x40]; vmovq [rcx+rdx*4], xmm1; "
            "vmovups xmm1, [rcx+0x40]; vmovups [rcx+rdx*4], xmm1; vmovups ymm1, [rcx+0x40]; "
            "vmovups [rcx+rdx*4], ymm1; vmovups zmm1, zmmword ptr [rcx+0x40]; "
            "vmovups zmmword ptr [rcx+rdx*4], zmm1; kmovq k1, rdx; "
            "vmovdqu8 zmm1 {k1} {z}, zmmword ptr [rcx]; kmovq k1, rdx; "
            "vmovdqu8 zmmword ptr [rcx] {k1}, zmm1; kmovq k1, rdx; "
            "vmovdqu16 zmm1 {k1} {z}, zmmword ptr [rcx]; kmovq k1, rdx; "
            "vmovdqu16 zmmword ptr [rcx] {k1}, zmm1; kmovq k1, rdx; "
            "vmovdqu32 zmm1 {k1} {z}, zmmword ptr [rcx]; kmovq k1, rdx; "
            "vmovdqu32 zmmword ptr [rcx] {k1}, zmm1; kmovq k1, rdx; "
            "vmovdqu64 zmm1 {k1} {z}, zmmword ptr [rcx]; kmovq k1, rdx; "
            "vmovdqu64 zmmword ptr [rcx] {k1}, zmm1; vmovaps zmm1, zmm2; vzeroupper");
}

#else

TEST(Vectors, Neon) {
  EXPECT_EQ(operations(16),
            "add v1.16b, v2.16b, v3.16b; add v1.8h, v2.8h, v3.8h; add v1.4s, v2.4s, v3.4s; "
            "add v1.2d, v2.2d, v3.2d; fadd v1.4s, v2.4s, v3.4s; fadd v1.2d, v2.2d, v3.2d; "
            "sub v1.16b, v2.16b, v3.16b; sub v1.8h, v2.8h, v3.8h; sub v1.4s, v2.4s, v3.4s; "
            "sub v1.2d, v2.2d, v3.2d; fsub v1.4s, v2.4s, v3.4s; fsub v1.2d, v2.2d, v3.2d; "
            "mul v1.16b, v2.16b, v3.16b; mul v1.8h, v2.8h, v3.8h; mul v1.4s, v2.4s, v3.4s; fmul; "
            "fmul v1.2d, v2.2d, v3.2d; fdiv v1.4s, v2.4s, v3.4s; fdiv v1.2d, v2.2d, v3.2d; "
            "smin v1.16b, v2.16b, v3.16b; smin v1.8h, v2.8h, v3.8h; smin v1.4s, v2.4s, v3.4s; "
            "fmin; fmin v1.2d, v2.2d, v3.2d; smax v1.16b, v2.16b, v3.16b; "
            "smax v1.8h, v2.8h, v3.8h; smax v1.4s, v2.4s, v3.4s; fmax; fmax v1.2d, v2.2d, v3.2d; "
            "umin v1.16b, v2.16b, v3.16b; umin v1.8h, v2.8h, v3.8h; umin v1.4s, v2.4s, v3.4s; "
            "umax v1.16b, v2.16b, v3.16b; umax v1.8h, v2.8h, v3.8h; umax v1.4s, v2.4s, v3.4s; "
            "sqadd v1.16b, v2.16b, v3.16b; sqadd v1.8h, v2.8h, v3.8h; sqadd v1.4s, v2.4s, v3.4s; "
            "sqadd v1.2d, v2.2d, v3.2d; sqsub v1.16b, v2.16b, v3.16b; sqsub v1.8h, v2.8h, v3.8h; "
            "sqsub v1.4s, v2.4s, v3.4s; sqsub v1.2d, v2.2d, v3.2d; uqadd v1.16b, v2.16b, v3.16b; "
            "uqadd v1.8h, v2.8h, v3.8h; uqadd v1.4s, v2.4s, v3.4s; uqadd v1.2d, v2.2d, v3.2d; "
            "uqsub v1.16b, v2.16b, v3.16b; uqsub v1.8h, v2.8h, v3.8h; uqsub v1.4s, v2.4s, v3.4s; "
            "uqsub v1.2d, v2.2d, v3.2d; and v1.16b, v2.16b, v3.16b; orr; eor; ushl; "
            "ushl v1.8h, v2.8h, v3.8h; ushl v1.4s, v2.4s, v3.4s; ushl v1.2d, v2.2d, v3.2d; "
            "neg v31.16b, v3.16b; sshl v1.16b, v2.16b, v31.16b; neg v31.8h, v3.8h; "
            "sshl v1.8h, v2.8h, v31.8h; neg v31.4s, v3.4s; sshl v1.4s, v2.4s, v31.4s; "
            "neg v31.2d, v3.2d; sshl v1.2d, v2.2d, v31.2d; neg v31.16b, v3.16b; "
            "ushl v1.16b, v2.16b, v31.16b; neg v31.8h, v3.8h; ushl v1.8h, v2.8h, v31.8h; "
            "neg v31.4s, v3.4s; ushl v1.4s, v2.4s, v31.4s; neg v31.2d, v3.2d; "
            "ushl v1.2d, v2.2d, v31.2d; xtn v31.2s, v2.2d; xtn v1.2s, v3.2d; "
            "umull v1.2d, v31.2s, v1.2s; shl v1.16b, v2.16b, #4; shl v1.8h, v2.8h, #4; "
            "shl v1.4s, v2.4s, #4; shl v1.2d, v2.2d, #4; sshr v1.16b, v2.16b, #4; "
            "sshr v1.8h, v2.8h, #4; sshr v1.4s, v2.4s, #4; sshr v1.2d, v2.2d, #4; "
            "ushr v1.16b, v2.16b, #4; ushr v1.8h, v2.8h, #4; ushr v1.4s, v2.4s, #4; "
            "ushr v1.2d, v2.2d, #4; abs v1.16b, v2.16b; abs v1.8h, v2.8h; abs v1.4s, v2.4s; "
            "abs v1.2d, v2.2d; fabs v1.4s, v2.4s; fabs v1.2d, v2.2d; fsqrt v1.4s, v2.4s; "
            "fsqrt v1.2d, v2.2d; cnt v1.16b, v2.16b; clz; clz v1.8h, v2.8h; clz v1.4s, v2.4s; "
            "ext v1.16b, v2.16b, v2.16b, #4; mov v1.16b, v2.16b; fmla v1.4s, v3.4s, v4.4s; "
            "mov v1.16b, v2.16b; fmla v1.2d, v3.2d, v4.2d; cmeq v1.16b, v2.16b, v3.16b; "
            "cmeq v1.8h, v2.8h, v3.8h; cmeq v1.4s, v2.4s, v3.4s; cmeq v1.2d, v2.2d, v3.2d; "
            "fcmeq v1.4s, v2.4s, v3.4s; fcmeq v1.2d, v2.2d, v3.2d; mov v1.16b, v2.16b; "
            "bsl v1.16b, v3.16b, v4.16b; movz x14, #0x201; movk x14, #0x804, lsl #16; "
            "movk x14, #0x2010, lsl #32; movk x14, #0x8040, lsl #48; dup v31.2d, x14; "
            "and v31.16b, v31.16b, v2.16b; addp v31.16b, v31.16b, v31.16b; addp; addp; "
            "umov w1, v31.h[0]; tbl v1.16b, {v2.16b}, v3.16b; movi v1.16b, #0; movz x14, #0x100; "
            "movk x14, #0x302, lsl #16; movk x14, #0x504, lsl #32; movk x14, #0x706, lsl #48; "
            "fmov d1, x14; movz x14, #0x908; movk x14, #0xb0a, lsl #16; "
            "movk x14, #0xd0c, lsl #32; movk x14, #0xf0e, lsl #48; ins v1.d[1], x14; "
            "dup v1.16b, v2.b[0]; dup v1.8h, v2.h[0]; dup v1.4s, v2.s[0]; dup v1.2d, v2.d[0]; "
            "fmov w1, s2");
  EXPECT_EQ(conversions(16),
            "xtn v1.8b, v2.8h; ushll v1.8h, v2.8b, #0; sshll; xtn v1.4h, v2.4s; "
            "ushll v1.4s, v2.4h, #0; sshll; xtn v1.2s, v2.2d; fcvtzs v1.4s, v2.4s; "
            "fcvtzs v1.2d, v2.2d; sqxtn v1.2s, v1.2d; sshll v1.2d, v2.2s, #0; "
            "fcvtzs v1.2d, v2.2d; scvtf v1.4s, v2.4s; fcvtn v1.2s, v2.2d; scvtf v1.2d, v2.2d; "
            "fcvtl v1.2d, v2.2s");
  EXPECT_EQ(variants(16),
            "cmeq v1.4s, v2.4s, v3.4s; fcmeq; cmge; fcmge; cmgt; fcmgt; cmhs; cmhi; "
            "fmla v2.2d, v3.2d, v4.2d; bsl v2.16b, v3.16b, v4.16b; mov v31.16b, v2.16b; "
            "fmla v31.2d, v3.2d, v4.2d; mov v3.16b, v31.16b; bif v3.16b, v4.16b, v2.16b; "
            "mov v31.16b, v2.16b; fmla v31.2d, v3.2d, v4.2d; mov v4.16b, v31.16b; "
            "bit v4.16b, v3.16b, v2.16b; ext v1.16b, v2.16b, v2.16b, #8; dup v1.4s, w1; "
            "ldr b1, [x1, #0x40]; add x14, x1, x2, lsl #2; str b1, [x14]; ldr h1, [x1, #0x40]; "
            "add x14, x1, x2, lsl #2; str h1, [x14]; ldr s1, [x1, #0x40]; "
            "add x14, x1, x2, lsl #2; str s1, [x14]; ldr d1, [x1, #0x40]; "
            "add x14, x1, x2, lsl #2; str d1, [x14]; ldr q1, [x1, #0x40]; "
            "add x14, x1, x2, lsl #2; str q1, [x14]; mov v1.16b, v2.16b");
}

#endif

}  // namespace
}  // namespace breve::jit
