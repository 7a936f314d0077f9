// The socket through which this user's tools attach. It is made when the first of them asks, by
// leaving a file and sending SIGQUIT.
#pragma once

#include <filesystem>

#include "vm/threads/thread.h"

namespace breve::runtime {

// For SIGQUIT. Returns whether the signal came from such a tool, and then has the listener running.
bool listenIfAsked(Thread& thread);

void startListening(Thread& thread);

std::filesystem::path attachSocketOf(int process);

}  // namespace breve::runtime
