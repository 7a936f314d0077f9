#include "tools/cli/process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <chrono>
#include <csignal>
#include <cstring>

#include "runtime/installation/home.h"

namespace breve::tools {
namespace {

constexpr std::array kStopSignals = {SIGINT, SIGTERM, SIGHUP};

constinit std::atomic<pid_t> child = 0;
constinit std::atomic<bool> interrupted = false;

// While it exists, a request to stop goes to the child, and the tool lives on to tidy up.
class SignalRelay {
 public:
  SignalRelay() {
    struct sigaction action{};
    action.sa_flags = SA_SIGINFO | SA_RESTART;
    action.sa_sigaction = [](int number, siginfo_t* signal, void* /*context*/) {
      interrupted = true;
      // The terminal has signalled the child itself.
      if (child != 0 && signal->si_code != SI_KERNEL) kill(child, number);
    };
    for (size_t i = 0; i < kStopSignals.size(); ++i) {
      sigaction(kStopSignals[i], nullptr, &earlier_[i]);
      if (earlier_[i].sa_handler != SIG_IGN) sigaction(kStopSignals[i], &action, nullptr);
    }
  }
  SignalRelay(const SignalRelay&) = delete;
  SignalRelay& operator=(const SignalRelay&) = delete;
  ~SignalRelay() {
    child = 0;
    for (size_t i = 0; i < kStopSignals.size(); ++i) {
      sigaction(kStopSignals[i], &earlier_[i], nullptr);
    }
  }

 private:
  std::array<struct sigaction, kStopSignals.size()> earlier_{};
};

pid_t spawn(Words words, const Streams& streams) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  const auto redirect = [&](int stream, const std::filesystem::path& path, int flags) {
    if (!path.empty())
      posix_spawn_file_actions_addopen(&actions, stream, path.c_str(), flags, 0600);
  };
  redirect(STDIN_FILENO, streams.input, O_RDONLY);
  redirect(STDOUT_FILENO, streams.output, O_WRONLY | O_CREAT | O_TRUNC);
  redirect(STDERR_FILENO, streams.errors, O_WRONLY | O_CREAT | O_TRUNC);
  std::vector<char*> arguments(words.size() + 1);
  for (size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();
  pid_t started = 0;
  const int error =
      posix_spawn(&started, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    throw std::runtime_error(fmt::format("cannot run {}: {}", words[0], std::strerror(error)));
  }
  return started;
}

uint64_t microseconds(const timeval& time) { return time.tv_sec * 1'000'000 + time.tv_usec; }

}  // namespace

Ending runProcess(const Words& words, const Streams& streams) {
  using Clock = std::chrono::steady_clock;
  std::fflush(nullptr);
  const SignalRelay relay;
  const auto start = Clock::now();
  child = spawn(words, streams);
  int status = 0;
  rusage usage{};
  wait4(child, &status, 0, &usage);
  const auto wallTime = (Clock::now() - start) / std::chrono::microseconds(1);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
          interrupted,
          {.wallTime = static_cast<uint64_t>(wallTime),
           .cpuTime = microseconds(usage.ru_utime) + microseconds(usage.ru_stime),
           .peakMemory = static_cast<uint64_t>(usage.ru_maxrss) * 1024}};
}

std::filesystem::path breveLauncher() {
  return runtime::Installation::ofLauncher(std::filesystem::read_symlink("/proc/self/exe"))
      .launcher();
}

}  // namespace breve::tools
