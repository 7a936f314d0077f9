#include "vm/threads/signal_mask.h"

#include <pthread.h>

#include "vm/base/settings.h"
#include "vm/base/system_calls.h"

namespace breve {

void SignalMask::unblockVmSignals() {
  sigset_t handled;
  sigemptyset(&handled);
  for (const int number : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGUSR2}) sigaddset(&handled, number);
  if (!settings.reduceSignals) {
    for (const int number : {SIGHUP, SIGINT, SIGTERM, SIGQUIT}) sigaddset(&handled, number);
  }
  mustSucceed(pthread_sigmask(SIG_UNBLOCK, &handled, &former_), "pthread_sigmask");
}

void SignalMask::restore() const {
  mustSucceed(pthread_sigmask(SIG_SETMASK, &former_, nullptr), "pthread_sigmask");
}

}  // namespace breve
