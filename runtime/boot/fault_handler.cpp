#include "runtime/boot/fault_handler.h"

#include <array>
#include <csignal>

#include "jit/jit.h"
#include "runtime/boot/crash_report.h"
#include "runtime/natives/memory_faults.h"
#include "vm/base/settings.h"
#include "vm/threads/thread.h"

namespace breve::runtime {
namespace {

std::array<struct sigaction, NSIG> earlierHandlers;

void onFault(int number, siginfo_t* fault, void* context) {
  Thread* thread = Thread::current();
  if (number == SIGSEGV && thread != nullptr && settings.topTier != Tier::kInterpreter &&
      jit::handleFault(*fault, context)) {
    return;
  }
  if (number == SIGBUS && thread != nullptr && recoverFromBusError(*thread, *fault, context))
    return;
  const struct sigaction& earlier = earlierHandlers[number];
  if (earlier.sa_handler == SIG_DFL || earlier.sa_handler == SIG_IGN)
    reportCrash(*fault, context, thread);
  if ((earlier.sa_flags & SA_SIGINFO) != 0) {
    earlier.sa_sigaction(number, fault, context);
  } else {
    earlier.sa_handler(number);
  }
}

}  // namespace

void handleFaults() {
  struct sigaction action{};
  action.sa_sigaction = onFault;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART;
  for (const int number : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT}) {
    sigaction(number, &action, &earlierHandlers[number]);
  }
}

}  // namespace breve::runtime
