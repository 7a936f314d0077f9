#include "jit/optimizer/ir/reflection.h"

namespace breve::jit {

bool areSame(const Operation& first, const Operation& second) {
  const auto equalsSecond = [&]<typename Op>(const Op& typed) {
    return payloadOf(typed) == payloadOf(*std::get_if<kIndexOf<Op>>(&second));
  };
  return first.index() == second.index() && visitOperation(equalsSecond, first);
}

}  // namespace breve::jit
