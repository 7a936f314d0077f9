// jdk.internal.misc.Signal. The handler only counts a signal; the dispatcher thread does the rest.
#include "runtime/natives/signals.h"

#include <fmt/core.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>

#include "runtime/attach/counters.h"
#include "runtime/attach/listener.h"
#include "runtime/binding/builtin.h"
#include "runtime/binding/java_threads.h"
#include "runtime/jvmti/life_cycle.h"
#include "runtime/management/thread_dump.h"
#include "runtime/process/messages.h"
#include "vm/base/settings.h"
#include "vm/library/thread_names.h"
#include "vm/objects/strings.h"

namespace breve::runtime {
namespace {

// How the library names handlers. Any other number is the address of a C function.
constexpr int64_t kRefused = -1;
constexpr int64_t kIgnoring = 1;
constexpr int64_t kJavaHandler = 2;

constinit std::array<std::atomic<uint32_t>, NSIG> undelivered{};
constinit std::atomic<uint32_t> arrivals = 0;

void noteSignal(int number) {
  const int interruptedError = errno;
  undelivered[number].fetch_add(1);
  arrivals.fetch_add(1);
  futexWakeAll(arrivals);
  errno = interruptedError;
}

sighandler_t handlerOf(int number) {
  struct sigaction action{};
  return sigaction(number, nullptr, &action) == 0 ? action.sa_handler : SIG_ERR;
}

// glibc's signal() restarts the system calls that a signal interrupts.
sighandler_t install(int number, sighandler_t handler) { return std::signal(number, handler); }

bool isShutdownSignal(int number) {
  return number == SIGHUP || number == SIGINT || number == SIGTERM;
}

void deliver(Thread& thread, int number) {
  if (number != SIGQUIT) {
    library::dispatchSignal.call(thread, int32_t{number});
    return;
  }
  if (listenIfAsked(thread)) return;
  const std::string dump = threadDump(thread);
  {
    const SafeRegion safe(thread);
    writeMessage(vmOutput(), dump);
  }
  jvmti::requestDataDump(thread);
}

[[noreturn]] void dispatchSignals(Thread& thread) {
  Deadline countersDue = deadlineAfter(kTimeBeforeCounters);
  for (;;) {
    const uint32_t seen = arrivals.load();
    for (int number = 1; number < NSIG; ++number) {
      for (uint32_t count = undelivered[number].exchange(0); count != 0; --count) {
        guarded(thread, [&] { deliver(thread, number); });
        if (Object* failure = takeException(thread)) {
          fmt::print(stderr, "breve: signal {} was lost to {}\n", number,
                     failure->type->externalName());
        }
      }
    }
    bool isDue = false;
    {
      const SafeRegion safe(thread);
      isDue = !futexWait(arrivals, seen, countersDue);
    }
    if (!isDue) continue;
    countersDue = {};
    startCounters();
  }
}

int32_t findSignal(Thread& /*thread*/, Handle name) {
  const std::string wanted = toModifiedUtf8(name.get());
  // Second names, which glibc does not list.
  if (wanted == "IO") return SIGIO;
  if (wanted == "IOT") return SIGIOT;
  if (wanted == "CLD") return SIGCHLD;
  for (int number = 1; number < NSIG; ++number) {
    const char* known = sigabbrev_np(number);
    if (known != nullptr && wanted == known) return number;
  }
  return -1;
}

// Returns the previous handler.
int64_t handle(Thread& /*thread*/, int32_t number, int64_t handler) {
  // A fault cannot be handled later by another thread, and SIGQUIT is the VM's.
  if (number == SIGFPE || number == SIGILL || number == SIGSEGV || number == SIGQUIT) {
    return kRefused;
  }
  if (isShutdownSignal(number)) {
    if (settings.reduceSignals) return kRefused;
    if (handlerOf(number) == SIG_IGN) return kIgnoring;  // as under nohup
  }
  const sighandler_t previous = install(
      number, handler == kJavaHandler ? noteSignal : reinterpret_cast<sighandler_t>(handler));
  if (previous == SIG_ERR) return kRefused;
  return previous == noteSignal ? kJavaHandler : reinterpret_cast<int64_t>(previous);
}

void raiseSignal(Thread& /*thread*/, int32_t number) { std::raise(number); }

const Builtins signalBuiltins{"jdk/internal/misc/Signal",
                              {builtin<findSignal>("findSignal0"), builtin<handle>("handle0"),
                               builtin<raiseSignal>("raise0")}};

}  // namespace

void startSignalDispatcher(Thread& thread) {
  if (!settings.reduceSignals) install(SIGQUIT, noteSignal);
  startSystemThread(thread, "Signal Dispatcher", dispatchSignals);
}

}  // namespace breve::runtime
