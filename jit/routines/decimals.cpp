// Reading real numbers. The C++ library rounds as Java does, to the nearest. All but plain decimal
// forms are left to the JDK: blanks, a plus sign, a suffix, hexadecimal, the infinities and NaN.
#include <charconv>
#include <cmath>
#include <limits>

#include "jit/routines/definition.h"
#include "vm/objects/string_content.h"

namespace breve::jit::routines {
namespace {

// Keeps the time short, as there is no safepoint.
constexpr size_t kLongestText = 64;

template <typename Real>
Real parse(Object* text) {
  constexpr Real kDeclinedReal = std::numeric_limits<Real>::quiet_NaN();
  if (text == nullptr) return kDeclinedReal;
  const auto [bytes, coder] = contentOf(text);
  if (coder != Coder::kLatin1 || bytes.size() > kLongestText) return kDeclinedReal;
  Real value = 0;
  const auto [rest, error] = std::from_chars(bytes.begin(), bytes.end(), value);
  return error == std::errc() && rest == bytes.end() && std::isfinite(value) ? value
                                                                             : kDeclinedReal;
}

}  // namespace

std::span<const Routine> forDecimals() {
  static const std::array kRoutines = {
      plain<parse<double>>(KnownMethod::kParseDouble, kReads),
      plain<parse<float>>(KnownMethod::kParseFloat, kReads),
  };
  return kRoutines;
}

}  // namespace breve::jit::routines
