#include "runtime/boot/crash_report.h"

#include <execinfo.h>
#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>

#include "jit/jit.h"
#include "runtime/boot/configuration.h"
#include "runtime/natives/memory_faults.h"
#include "vm/classes/member.h"
#include "vm/threads/thread.h"

namespace breve::runtime {
namespace {

constexpr int kMostFrames = 64;

std::array<struct sigaction, NSIG> earlierHandlers;

void printNativeFrames() {
  std::array<void*, kMostFrames> addresses{};
  fmt::print(stderr, "Native frames:\n");
  backtrace_symbols_fd(addresses.data(), backtrace(addresses.data(), kMostFrames), STDERR_FILENO);
}

void printJavaFrames(const Thread& thread) {
  fmt::print(stderr, "Java frames:\n");
  int count = 0;
  forEachFrame(thread, [&](const Frame& frame) {
    fmt::print(stderr, "{}\n", frameLine(frame));
    return ++count < kMostFrames;
  });
}

// Not safe in a signal handler, but the process is lost. What is likeliest to fault comes last.
[[noreturn]] void reportCrash(const siginfo_t& fault, const Thread* thread) {
  std::signal(SIGABRT, SIG_DFL);
  fmt::print(stderr, "breve: crashed with SIG{}", sigabbrev_np(fault.si_signo));
  if (fault.si_code > 0) fmt::print(stderr, " at address {}", fault.si_addr);  // from the kernel
  fmt::print(stderr, "\n");
  printNativeFrames();
  if (thread != nullptr) printJavaFrames(*thread);
  if (const auto hook = configuration().abortHook) hook();
  std::abort();
}

void onFault(int number, siginfo_t* fault, void* context) {
  Thread* thread = Thread::current();
  if (number == SIGSEGV && thread != nullptr && settings.topTier != Tier::kInterpreter &&
      jit::handleFault(*fault, context)) {
    return;
  }
  if (number == SIGBUS && thread != nullptr && recoverFromBusError(*thread, *fault, context))
    return;
  const struct sigaction& earlier = earlierHandlers[number];
  if (earlier.sa_handler == SIG_DFL || earlier.sa_handler == SIG_IGN) reportCrash(*fault, thread);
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

std::string frameLine(const Frame& frame) {
  const Method& method = *frame.method;
  if (method.flags.isNative()) return fmt::format("\tat {} (native)", method.qualifiedName());
  return fmt::format("\tat {} (line {}, bci {}{})", method.qualifiedName(),
                     lineNumberAt(method, frame.bci), frame.bci,
                     frame.tier == Tier::kInterpreter ? "" : ", compiled");
}

}  // namespace breve::runtime
