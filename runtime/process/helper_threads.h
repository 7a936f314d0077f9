// Threads that an option asks for, and that run no Java code.
#pragma once

#include <fmt/core.h>

#include <system_error>
#include <thread>

#include "vm/base/fatal.h"

namespace breve::runtime {

// The VM cannot keep the option's promise without the thread, so it then refuses to start.
template <typename Body>
void startHelperThread(Body body) {
  try {
    std::thread(body).detach();
  } catch (const std::system_error& error) {
    refuseToStart(fmt::format("cannot start a thread: {}", error.what()));
  }
}

}  // namespace breve::runtime
