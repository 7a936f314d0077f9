#include "runtime/binding/builtin.h"
#include "vm/execution/elementary_functions.h"

namespace breve::runtime {
namespace {

template <auto kFunction>
double unary(Thread& /*thread*/, double x) {
  return kFunction(x);
}

double power(Thread& /*thread*/, double base, double exponent) { return java::pow(base, exponent); }

const Builtins mathBuiltins{"java/lang/Math",
                            {builtin<unary<java::sin>>("sin"), builtin<unary<java::cos>>("cos"),
                             builtin<unary<java::tan>>("tan"), builtin<unary<java::log>>("log"),
                             builtin<unary<java::log10>>("log10"), builtin<unary<java::exp>>("exp"),
                             builtin<power>("pow")}};

}  // namespace
}  // namespace breve::runtime
