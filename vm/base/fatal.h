// Ending the process when the VM itself cannot go on.
#pragma once

#include <string_view>

namespace breve {

// For a broken invariant: prints the reason and aborts.
[[noreturn]] void fatal(std::string_view reason);

// For a VM that cannot start as asked: prints the reason and exits with status 1.
[[noreturn]] void refuseToStart(std::string_view reason);

}  // namespace breve
