// The natives of Float, Double and StrictMath that are too short to be worth a JNI call.
#include <bit>
#include <cmath>

#include "runtime/binding/builtin.h"

namespace breve::runtime {
namespace {

template <typename To, typename From>
To sameBits(Thread& /*thread*/, From value) {
  return std::bit_cast<To>(value);
}

double squareRoot(Thread& /*thread*/, double value) { return std::sqrt(value); }

const Builtins floatBuiltins{"java/lang/Float",
                             {builtin<sameBits<int32_t, float>>("floatToRawIntBits"),
                              builtin<sameBits<float, int32_t>>("intBitsToFloat")}};

const Builtins doubleBuiltins{"java/lang/Double",
                              {builtin<sameBits<int64_t, double>>("doubleToRawLongBits"),
                               builtin<sameBits<double, int64_t>>("longBitsToDouble")}};

const Builtins strictMathBuiltins{"java/lang/StrictMath", {builtin<squareRoot>("sqrt")}};

}  // namespace
}  // namespace breve::runtime
