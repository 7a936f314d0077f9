// Threads that work for the VM until the process ends.
#pragma once

#include <functional>

namespace breve {

// Runs `body` on a new thread that has a small stack and takes no signals. False if the system
// refuses. `name` is a literal of at most 15 characters.
[[nodiscard]] bool startServiceThread(const char* name, std::function<void()> body);

}  // namespace breve
