#include "tests/harness/process.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <system_error>

namespace breve::test {
namespace {

// Far above any healthy run, even under emulation on a busy machine.
constexpr unsigned kTimeoutSeconds = 240;
constexpr int kSignalStatus = 128;
constexpr int kNotFoundStatus = 127;

[[noreturn]] void throwSystemError(const char* call) {
  throw std::system_error(errno, std::generic_category(), call);
}

void redirect(int descriptor, const std::string& path, int flags) {
  dup2(open(path.c_str(), flags | O_CLOEXEC, S_IRUSR | S_IWUSR), descriptor);
}

[[noreturn]] void becomeChild(Command command, const ScratchFolder& scratch) {
  redirect(STDIN_FILENO, "/dev/null", O_RDONLY);
  redirect(STDOUT_FILENO, scratch / "output", O_WRONLY | O_CREAT);
  redirect(STDERR_FILENO, scratch / "errors", O_WRONLY | O_CREAT);
  for (std::string& variable : command.environment) {
    if (variable.find('=') == std::string::npos) {
      unsetenv(variable.c_str());
    } else {
      putenv(variable.data());
    }
  }
  std::vector<char*> arguments;
  arguments.reserve(command.words.size() + 1);
  for (std::string& word : command.words) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const rlimit noCoreDump{};  // some tests crash on purpose
  setrlimit(RLIMIT_CORE, &noCoreDump);
  alarm(kTimeoutSeconds);
  const std::filesystem::path& folder = command.folder.empty() ? scratch.path() : command.folder;
  if (chdir(folder.c_str()) == 0) execvp(arguments[0], arguments.data());
  perror(arguments[0]);
  _exit(kNotFoundStatus);
}

}  // namespace

ScratchFolder::ScratchFolder() {
  std::string name = std::filesystem::temp_directory_path() / "breve-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throwSystemError("mkdtemp");
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::ostream& operator<<(std::ostream& stream, const Outcome& outcome) {
  stream << "\ncommand:";
  for (const std::string& word : outcome.command.words) stream << ' ' << word;
  stream << "\nstatus: " << outcome.status;
  if (outcome.status == kSignalStatus + SIGALRM) stream << " (timed out)";
  return stream << "\nstandard output:\n"
                << outcome.output << "standard error:\n"
                << outcome.errors;
}

Outcome run(const Command& command) {
  ScratchFolder scratch;
  pid_t child = fork();
  if (child < 0) throwSystemError("fork");
  if (child == 0) becomeChild(command, scratch);
  int status = 0;
  if (waitpid(child, &status, 0) < 0) throwSystemError("waitpid");
  return {.command = command,
          .status = WIFEXITED(status) ? WEXITSTATUS(status) : kSignalStatus + WTERMSIG(status),
          .output = readFile(scratch / "output"),
          .errors = readFile(scratch / "errors")};
}

std::string readFile(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throwSystemError(path.c_str());
  std::ostringstream content;
  content << file.rdbuf();
  return content.str();
}

void writeFile(const std::filesystem::path& path, const std::string& content) {
  std::filesystem::create_directories(path.parent_path());
  if (!(std::ofstream(path, std::ios::binary) << content)) throwSystemError(path.c_str());
}

Words splitLines(const std::string& text) {
  Words lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) {
    if (line.ends_with('\r')) line.pop_back();
    lines.push_back(line);
  }
  return lines;
}

}  // namespace breve::test
