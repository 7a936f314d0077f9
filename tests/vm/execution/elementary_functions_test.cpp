// The bounds that java.lang.Math specifies: an error below one ulp, and semi-monotonicity.
// tests/java/library/MathBounds.java checks that each tier calls these functions.
#include "vm/execution/elementary_functions.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <functional>
#include <limits>
#include <numbers>
#include <random>

namespace breve {
namespace {

using Function = std::function<double(double)>;

constexpr int kSamples = 3000;

double ulpsBetween(double actual, long double exact) {
  constexpr int kSmallestExponent = -1074;
  if (actual == static_cast<double>(exact)) return 0;
  const int exponent = std::ilogb(exact) - std::numeric_limits<double>::digits + 1;
  return static_cast<double>(std::fabs(actual - exact) /
                             std::ldexp(1.0L, std::max(exponent, kSmallestExponent)));
}

double stepped(double x, int64_t steps) {
  return std::bit_cast<double>(std::bit_cast<int64_t>(x) + steps);
}

// A function can only turn back where its result changes, so this looks around the first such
// place beyond `x`. The exact function must not turn there.
bool isMonotonicAtNextChange(const Function& function, double x) {
  constexpr int64_t kFarthest = int64_t{1} << 48;
  const double start = function(x);
  int64_t changed = 1;
  while (changed < kFarthest && function(stepped(x, changed)) == start) changed *= 2;
  for (int64_t same = changed / 2; changed - same > 1;) {
    const int64_t middle = (same + changed) / 2;
    (function(stepped(x, middle)) == start ? same : changed) = middle;
  }
  std::array<double, 8> results{};
  int64_t steps = changed - std::ssize(results) / 2;
  for (double& result : results) result = function(stepped(x, steps++));
  return std::ranges::is_sorted(results) || std::ranges::is_sorted(results, std::greater());
}

class ElementaryFunctions : public testing::Test {
 protected:
  // Between 2^low and 2^high, with each exponent as likely.
  double positive(int low, int high) {
    return std::ldexp(std::uniform_real_distribution(1.0, 2.0)(random_),
                      std::uniform_int_distribution(low, high - 1)(random_));
  }

  double any(int low, int high) {
    return random_() % 2 == 0 ? positive(low, high) : -positive(low, high);
  }

 private:
  std::mt19937_64 random_{1};
};

void expectTrigonometryWithinBound(double x) {
  EXPECT_LT(ulpsBetween(java::sin(x), sinl(x)), 1) << std::hexfloat << x;
  EXPECT_LT(ulpsBetween(java::cos(x), cosl(x)), 1) << std::hexfloat << x;
  EXPECT_LT(ulpsBetween(java::tan(x), tanl(x)), 1) << std::hexfloat << x;
}

TEST_F(ElementaryFunctions, AreWithinOneUlp) {
  for (int i = 0; i < kSamples && !HasFailure(); ++i) {
    for (const double angle : {any(-30, 30), any(-1074, 1024)})
      expectTrigonometryWithinBound(angle);
    for (const double x : {positive(-1074, 1024), 1 + any(-53, -1)}) {
      EXPECT_LT(ulpsBetween(java::log(x), logl(x)), 1) << std::hexfloat << x;
      // Each result is as likely, from those that underflow to those that overflow.
      const double y = any(-10, 10) / std::log(x);
      EXPECT_LT(ulpsBetween(java::pow(x, y), powl(x, y)), 1) << std::hexfloat << x << ' ' << y;
    }
    const double x = any(-55, 10);
    EXPECT_LT(ulpsBetween(java::exp(x), expl(x)), 1) << std::hexfloat << x;
  }
}

TEST_F(ElementaryFunctions, AreWithinOneUlpBesideMultiplesOfAQuarterTurn) {
  for (int i = 0; i < kSamples && !HasFailure(); ++i) {
    const long double turns = std::floor(positive(0, 50));
    expectTrigonometryWithinBound(static_cast<double>(turns * std::numbers::pi_v<long double> / 2));
  }
}

TEST_F(ElementaryFunctions, AreSemiMonotonic) {
  for (int i = 0; i < kSamples && !HasFailure(); ++i) {
    const auto check = [](const char* name, const Function& function, double x) {
      EXPECT_TRUE(isMonotonicAtNextChange(function, x)) << name << ' ' << std::hexfloat << x;
    };
    check("sin", java::sin, any(-12, 28));
    check("sin", java::sin, std::numbers::pi / 2 + any(-16, 0));
    check("cos", java::cos, any(-16, 28));
    check("tan", java::tan, any(-12, 28));
    check("exp", java::exp, any(-16, 9));
    check("log", java::log, positive(-8, 1000));
    const double base = 1 + any(-30, -1);
    const double exponent = any(-20, 4);
    check("pow", [&](double x) { return java::pow(x, exponent); }, positive(-20, 20));
    check("pow", [&](double y) { return java::pow(base, y); }, exponent);
  }
}

// A square is computed in another way than its neighbours. They can only cross it where it lies
// almost halfway between two doubles.
TEST_F(ElementaryFunctions, PowersAreSemiMonotonicAcrossASquare) {
  for (int found = 0; found < 300 && !HasFailure();) {
    const double base = 1 + any(-14, -8);
    const double square = base * base;
    if (std::fabs(std::fma(base, base, -square)) < 0.499 * (stepped(square, 1) - square)) continue;
    ++found;
    std::array powers{java::pow(base, stepped(2, -1)), java::pow(base, 2),
                      java::pow(base, stepped(2, 1))};
    if (base < 1) std::ranges::reverse(powers);
    EXPECT_TRUE(std::ranges::is_sorted(powers)) << std::hexfloat << base;
  }
}

}  // namespace
}  // namespace breve
