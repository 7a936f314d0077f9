#include "vm/base/no_safepoint.h"

#include <fmt/core.h>

#include "vm/base/fatal.h"
#include "vm/base/lock_ranks.h"

namespace breve {

#ifndef NDEBUG

void assertSafepointAllowed() {
  if (NoSafepoint::depth_ != 0) {
    const std::source_location& place = NoSafepoint::outermost_;
    fatal(fmt::format("a safepoint is possible within the NoSafepoint at {}:{}", place.file_name(),
                      place.line()));
  }
  assertLocksAllowSafepoint();
}

#endif

}  // namespace breve
