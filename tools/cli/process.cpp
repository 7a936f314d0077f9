#include "tools/cli/process.h"

#include <fmt/core.h>
#include <sys/wait.h>

#include <cstring>
#include <optional>

#include "runtime/installation/home.h"
#include "tools/cli/files.h"
#include "tools/cli/keeper.h"

namespace breve::tools {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int kSignalStatus = 128;
// The JDK's launcher exits with this status, whatever kept it from calling `main`.
constexpr int kLauncherFailureStatus = 1;

uint64_t microseconds(const timeval& time) { return time.tv_sec * 1'000'000 + time.tv_usec; }

// Hands the tool's signals to the program until that has ended.
Ending relaySignals(const Keeper& keeper, const HeldSignals& held, bool isLeftAlone) {
  constexpr timespec kBetweenLooksAtTheClock{.tv_nsec = 100'000'000};
  Ending ending;
  std::optional<Clock::time_point> deadline;
  for (bool hasEnded = false;;) {
    siginfo_t signal{};
    constexpr timespec kNoTime{};
    const timespec* patience = hasEnded ? &kNoTime : deadline ? &kBetweenLooksAtTheClock : nullptr;
    const int number = sigtimedwait(&held.signals(), &signal, patience);
    if (number == SIGCHLD) {
      hasEnded = hasEnded || keeper.hasEnded();
    } else if (number > 0) {
      // A signal from the keyboard has reached the program too, through the terminal.
      const bool isKey = signal.si_code == SI_KERNEL && number != SIGHUP;
      if (!isKey && !hasEnded) keeper.signalProgram(number);
      if (number == SIGQUIT || (isKey && isLeftAlone)) continue;  // SIGQUIT asks for stacks
      ending.wasInterrupted = true;
      deadline = deadline.value_or(Clock::now() + kTimeToStop);
    } else if (hasEnded) {
      return ending;
    }
    if (!hasEnded && deadline && Clock::now() >= *deadline) {
      ending.refusedToStop = true;
      keeper.signalProgram(SIGKILL);
    }
  }
}

}  // namespace

std::string Ending::description() const {
  if (signal == 0) return fmt::format("ended with status {}", status);
  if (refusedToStop) {
    return fmt::format("did not stop within {} seconds and was killed", kTimeToStop.count());
  }
  const bool isCrash =
      std::ranges::count(std::array{SIGABRT, SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGSYS},
                         signal) != 0;
  const char* name = sigabbrev_np(signal);
  return fmt::format(
      "{} {}", isCrash ? "crashed with" : "was killed by",
      name != nullptr ? fmt::format("SIG{}", name) : fmt::format("signal {}", signal));
}

bool Ending::isFailureToStart(const runtime::report::Run* run) const {
  return status == kLauncherFailureStatus && (run == nullptr || !run->reachedMain);
}

Ending runProcess(const Launch& launch, const HeldSignals& held) {
  std::fflush(nullptr);
  const Keeper keeper(launch, held);
  Ending ending = relaySignals(keeper, held, launch.isLeftAlone);
  const Keeper::Result& result = keeper.result();
  if (result.startError != 0) failTo("run", launch.words[0], result.startError);
  if (!result.isComplete) {
    ending.signal = SIGKILL;  // the keeper was killed, and the program with it
  } else if (WIFSIGNALED(result.waitStatus)) {
    ending.signal = WTERMSIG(result.waitStatus);
  }
  ending.status =
      ending.signal != 0 ? kSignalStatus + ending.signal : WEXITSTATUS(result.waitStatus);
  ending.measurement = {
      .wallTime = static_cast<uint64_t>(result.wallTime.count()),
      .cpuTime = microseconds(result.usage.ru_utime) + microseconds(result.usage.ru_stime),
      .peakMemory = static_cast<uint64_t>(result.usage.ru_maxrss) * 1024};
  return ending;
}

std::filesystem::path breveLauncher() {
  return runtime::Installation::ofLauncher(std::filesystem::read_symlink("/proc/self/exe"))
      .launcher();
}

}  // namespace breve::tools
