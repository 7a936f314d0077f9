#include "tools/cli/keeper.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fstream>
#include <system_error>

namespace breve::tools {
namespace {

namespace fs = std::filesystem;

// The signal by which the tool gives the keeper orders. Its value is a signal to send to the
// program. It comes without a value when the tool has died.
int orderSignal() { return SIGRTMIN; }

[[noreturn]] void giveUp(Keeper::Result& result) {
  result.startError = errno;
  _exit(1);
}

// Asks for signal `number` when the parent dies. False if the parent is gone already.
bool signalAtDeathOf(pid_t parent, int number) {
  return prctl(PR_SET_PDEATHSIG, number) == 0 && getppid() == parent;
}

bool redirect(int stream, const fs::path& path, int flags) {
  if (path.empty()) return true;
  const int file = open(path.c_str(), flags, 0600);
  return file == stream || (file >= 0 && dup2(file, stream) >= 0 && close(file) == 0);
}

[[noreturn]] void becomeProgram(Launch launch, const HeldSignals& held, pid_t keeper,
                                Keeper::Result& result) {
  std::vector<char*> arguments(launch.words.size() + 1);
  for (size_t i = 0; i < launch.words.size(); ++i) arguments[i] = launch.words[i].data();
  if (signalAtDeathOf(keeper, SIGKILL) && redirect(STDIN_FILENO, launch.input, O_RDONLY) &&
      redirect(STDOUT_FILENO, launch.output, O_WRONLY | O_CREAT | O_TRUNC) &&
      redirect(STDERR_FILENO, launch.errors, O_WRONLY | O_CREAT | O_TRUNC) &&
      (!launch.printsToErrors || dup2(STDERR_FILENO, STDOUT_FILENO) >= 0)) {
    held.release();
    execv(arguments[0], arguments.data());
  }
  giveUp(result);
}

// False if no child was killed: there are none, or they are another user's.
bool killChildren() {
  std::ifstream children("/proc/thread-self/children");
  bool hasKilled = false;
  for (pid_t child = 0; children >> child;) hasKilled |= kill(child, SIGKILL) == 0;
  return hasKilled;
}

// The keeper is a subreaper, so as each child dies, its own children become the keeper's.
void killDescendants() {
  while (killChildren()) wait(nullptr);
}

// Returns whether the program has ended. Also reaps orphans, whose statuses are dropped.
bool reap(pid_t program, Keeper::Result& result) {
  pid_t ended = 0;
  do {
    ended = wait4(-1, &result.waitStatus, WNOHANG, &result.usage);
  } while (ended > 0 && ended != program);
  return ended == program;
}

[[noreturn]] void keep(const Launch& launch, const HeldSignals& held, pid_t tool,
                       Keeper::Result& result) {
  sigset_t awaited;
  sigemptyset(&awaited);
  sigaddset(&awaited, SIGCHLD);
  sigaddset(&awaited, orderSignal());
  prctl(PR_SET_NAME, "breve-keeper");  // so that killing the tool by its name spares this
  if (!signalAtDeathOf(tool, orderSignal()) || prctl(PR_SET_CHILD_SUBREAPER, 1) != 0)
    giveUp(result);
  const pid_t keeper = getpid();
  const auto start = std::chrono::steady_clock::now();
  const pid_t program = fork();
  if (program < 0) giveUp(result);
  if (program == 0) becomeProgram(launch, held, keeper, result);
  bool endsDescendants = !launch.isLeftAlone;
  while (!reap(program, result)) {
    siginfo_t signal{};
    if (sigwaitinfo(&awaited, &signal) != orderSignal()) continue;
    const int number = signal.si_code == SI_QUEUE ? signal.si_value.sival_int : SIGKILL;
    endsDescendants |= number != SIGQUIT;
    kill(program, number);
  }
  result.wallTime =
      duration_cast<std::chrono::microseconds>(std::chrono::steady_clock::now() - start);
  result.isComplete = true;
  // A signal to the whole process group may end the program before the tool's order arrives.
  sigset_t pending;
  sigpending(&pending);
  for (const int number : {SIGTERM, SIGHUP, orderSignal()})
    endsDescendants |= sigismember(&pending, number) == 1;
  if (endsDescendants) killDescendants();
  _exit(0);
}

}  // namespace

Keeper::Keeper(const Launch& launch, const HeldSignals& held)
    : result_(static_cast<Result*>(mmap(nullptr, sizeof(Result), PROT_READ | PROT_WRITE,
                                        MAP_SHARED | MAP_ANONYMOUS, -1, 0))) {
  if (result_ == MAP_FAILED) throw std::system_error(errno, std::generic_category(), "mmap");
  // The keeper starts with the order signal blocked, as an order may come at once. `held` unblocks
  // it again.
  sigset_t order;
  sigemptyset(&order);
  sigaddset(&order, orderSignal());
  sigprocmask(SIG_BLOCK, &order, nullptr);
  const pid_t tool = getpid();
  process_ = fork();
  if (process_ < 0) throw std::system_error(errno, std::generic_category(), "fork");
  if (process_ == 0) keep(launch, held, tool, *result_);
}

Keeper::~Keeper() { munmap(result_, sizeof(Result)); }

void Keeper::signalProgram(int number) const {
  sigqueue(process_, orderSignal(), {.sival_int = number});
}

bool Keeper::hasEnded() const { return waitpid(process_, nullptr, WNOHANG) != 0; }

}  // namespace breve::tools
