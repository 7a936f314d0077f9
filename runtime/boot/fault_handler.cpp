#include "runtime/boot/fault_handler.h"

#include <dlfcn.h>
#include <jni.h>
#include <pthread.h>

#include <array>
#include <csignal>

#include "jit/engine/engine.h"
#include "runtime/natives/memory_faults.h"
#include "runtime/report/crash_report.h"
#include "vm/base/settings.h"
#include "vm/base/system_calls.h"
#include "vm/threads/thread.h"

namespace breve::runtime {
namespace {

using Action = struct sigaction;
using Handler = void(int number, siginfo_t* details, void* context);

constexpr std::array kFaults{SIGSEGV, SIGBUS, SIGILL, SIGFPE};
// These signals are ignored: a write that fails must give an IOException, and SIGUSR2 does not end
// HotSpot either. They get a handler because child processes would inherit SIG_IGN.
constexpr std::array kSurvivedSignals{SIGPIPE, SIGXFSZ, SIGUSR2};

// Signal chaining. Where libjsig is preloaded, it stands in for sigaction. It learns the VM's
// signals from the calls between `begin` and `end`, and then only records the handlers that others
// give for those.
struct ChainingLibrary {
  template <typename Function>
  static Function* find(const char* name) {
    return reinterpret_cast<Function*>(dlsym(RTLD_DEFAULT, name));
  }

  void (*begin)() = nullptr;
  void (*end)() = nullptr;
  Action* (*recordedAction)(int number) = nullptr;
};

constinit ChainingLibrary chaining;
std::array<Action, NSIG> earlierActions;

Action& programsAction(int number) {
  Action* recorded = chaining.recordedAction == nullptr ? nullptr : chaining.recordedAction(number);
  return recorded != nullptr ? *recorded : earlierActions[number];
}

// Calls the program's handler as the kernel would have. False if there is none. The return from the
// VM's handler restores the signal mask.
bool passOn(int number, siginfo_t* details, void* context) {
  Action& installed = programsAction(number);
  const Action action = installed;
  if (action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN) return false;
  if ((action.sa_flags & SA_RESETHAND) != 0) installed.sa_handler = SIG_DFL;
  if ((action.sa_flags & SA_NODEFER) != 0) {
    sigset_t own;
    sigemptyset(&own);
    sigaddset(&own, number);
    mustSucceed(pthread_sigmask(SIG_UNBLOCK, &own, nullptr), "pthread_sigmask");
  }
  mustSucceed(pthread_sigmask(SIG_BLOCK, &action.sa_mask, nullptr), "pthread_sigmask");
  if ((action.sa_flags & SA_SIGINFO) != 0) {
    action.sa_sigaction(number, details, context);
  } else {
    action.sa_handler(number);
  }
  return true;
}

// Whether the fault is one that Java code sees as an exception.
bool recover(int number, const siginfo_t& fault, void* context) {
  Thread* thread = Thread::current();
  if (thread == nullptr) return false;
  if (number == SIGBUS) return recoverFromBusError(*thread, fault, context);
  return number == SIGSEGV && settings.topTier != Tier::kInterpreter &&
         jit::handleFault(fault, context);
}

void onFault(int number, siginfo_t* fault, void* context) {
  if (recover(number, *fault, context) || passOn(number, fault, context)) return;
  reportCrash(*fault, context, Thread::current());
}

void onSurvivedSignal(int number, siginfo_t* details, void* context) {
  passOn(number, details, context);
}

void install(int number, Handler* handler) {
  Action action{};
  action.sa_sigaction = handler;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART;
  mustSucceed(sigaction(number, &action, &earlierActions[number]), "sigaction");
}

}  // namespace

void handleFaults() {
  if (auto* begin = ChainingLibrary::find<void()>("JVM_begin_signal_setting")) {
    chaining = {begin, ChainingLibrary::find<void()>("JVM_end_signal_setting"),
                ChainingLibrary::find<Action*(int)>("JVM_get_signal_action")};
    chaining.begin();
  }
  for (const int number : kFaults) install(number, onFault);
  for (const int number : kSurvivedSignals) install(number, onSurvivedSignal);
  if (chaining.end != nullptr) chaining.end();
  // SIGABRT bypasses libjsig, which would keep the crash report from restoring the default action.
  install(SIGABRT, onFault);
}

// For a program that replaces the VM's handlers, and offers the VM each signal first. Returns
// whether the signal was the VM's.
// NOLINTNEXTLINE(readability-identifier-naming): HotSpot's name
extern "C" JNIEXPORT int JVM_handle_linux_signal(int number, siginfo_t* details, void* context,
                                                 int abortsOtherwise) {
  if (number == SIGPIPE || number == SIGXFSZ) return 1;
  if (details == nullptr || context == nullptr) return 0;  // from a handler without SA_SIGINFO
  if (recover(number, *details, context)) return 1;
  if (abortsOtherwise != 0) reportCrash(*details, context, Thread::current());
  return 0;
}

}  // namespace breve::runtime
