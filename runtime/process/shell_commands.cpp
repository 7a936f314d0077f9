#include "runtime/process/shell_commands.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>

namespace breve::runtime {

void runShellCommands(std::span<const std::string> commands) {
  // The calling thread may be in a signal handler, with signals blocked.
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  for (const std::string& command : commands) {
    std::fprintf(stderr, "breve: running %s\n", command.c_str());
    const std::array<const char*, 4> words{"sh", "-c", command.c_str(), nullptr};
    pid_t child = 0;
    const int error = posix_spawn(&child, "/bin/sh", nullptr, &attributes,
                                  const_cast<char* const*>(words.data()), environ);
    if (error != 0) {
      std::fprintf(stderr, "breve: cannot run /bin/sh: %s\n", std::strerror(error));
      continue;
    }
    while (waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
    }
  }
  posix_spawnattr_destroy(&attributes);
}

}  // namespace breve::runtime
