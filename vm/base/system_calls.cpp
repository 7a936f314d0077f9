#include "vm/base/system_calls.h"

#include <fmt/core.h>

#include <cerrno>
#include <cstring>

#include "vm/base/fatal.h"

namespace breve {

void mustSucceed(long result, std::string_view call) {
  if (result == 0) return;
  const int error = result < 0 ? errno : static_cast<int>(result);
  fatal(fmt::format("{} failed: {}", call, std::strerror(error)));
}

}  // namespace breve
