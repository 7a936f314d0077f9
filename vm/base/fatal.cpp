#include "vm/base/fatal.h"

#include <fmt/core.h>

#include <cstdio>
#include <cstdlib>

namespace breve {

void fatal(std::string_view reason) {
  fmt::print(stderr, "breve: fatal error: {}\n", reason);
  std::abort();
}

void refuseToStart(std::string_view reason) {
  fmt::print(stderr, "Error: {}\n", reason);
  std::_Exit(1);
}

}  // namespace breve
