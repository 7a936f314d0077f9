#include "tools/cli/signals.h"

#include <initializer_list>

namespace breve::tools {

HeldSignals::HeldSignals() {
  std::signal(SIGCHLD, SIG_DFL);  // were it ignored, a child's status would be lost
  sigemptyset(&held_);
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGCHLD}) {
    struct sigaction action{};
    sigaction(number, nullptr, &action);
    if (action.sa_handler != SIG_IGN) sigaddset(&held_, number);  // nohup ignores SIGHUP
  }
  sigprocmask(SIG_BLOCK, &held_, &earlierMask_);
}

void HeldSignals::release() const { sigprocmask(SIG_SETMASK, &earlierMask_, nullptr); }

}  // namespace breve::tools
