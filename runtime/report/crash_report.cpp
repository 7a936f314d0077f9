#include "runtime/report/crash_report.h"

#include <execinfo.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstring>

#include "jit/assembler/decoder.h"
#include "jit/code/code_cache.h"
#include "jit/code/compiled_method.h"
#include "jit/code/stubs.h"
#include "jit/engine/engine.h"
#include "runtime/process/configuration.h"
#include "runtime/process/shell_commands.h"
#include "runtime/report/stack_walk.h"
#include "vm/methods/method_body.h"
#include "vm/model/member.h"
#include "vm/threads/thread.h"

namespace breve::runtime {
namespace {

constexpr int kMostFrames = 64;
constexpr size_t kCodeBytes = 32;

constinit std::atomic<const char*> crashReason = nullptr;
constinit std::atomic<pid_t> reportingThread = 0;

// The console, and perhaps the file of -XX:ErrorFile.
constinit std::array<int, 2> descriptors{STDERR_FILENO, -1};
std::span<const int> outputs() { return std::span(descriptors).first(descriptors[1] < 0 ? 1 : 2); }

template <typename... Values>
void say(fmt::format_string<Values...> format, Values&&... values) {
  fmt::memory_buffer text;
  fmt::format_to(std::back_inserter(text), format, std::forward<Values>(values)...);
  for (const int output : outputs()) {
    [[maybe_unused]] const ssize_t written = write(output, text.data(), text.size());
  }
}

void sayAddresses(std::span<void* const> addresses) {
  for (const int output : outputs()) {
    backtrace_symbols_fd(addresses.data(), static_cast<int>(addresses.size()), output);
  }
}

// The file is added to, so that a service that crashes again keeps its first report.
void chooseOutputs(const CrashActions& actions) {
  if (actions.reportsToStdout) descriptors[0] = STDOUT_FILENO;
  if (actions.reportsToStdout || actions.reportsToStderr || actions.file.empty()) return;
  const int file = open(actions.file.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
  if (file < 0) {
    say("breve: cannot write the report to {}: {}\n", actions.file, std::strerror(errno));
  } else {
    say("breve: this report is also in {}\n", actions.file);
  }
  descriptors[1] = file;
}

void printNativeFrames() {
  std::array<void*, kMostFrames> addresses{};
  say("Native frames:\n");
  sayAddresses(std::span(addresses).first(backtrace(addresses.data(), kMostFrames)));
}

void printPlace(const std::byte* instruction) {
  say("In ");
  if (const jit::CompiledMethod* code = jit::compiledMethodAt(instruction)) {
    say("{} +{}, compiled by the {}\n", code->method->qualifiedName(),
        instruction - code->code.data(),
        code->tier() == Tier::kOptimizer ? "optimizer" : "template JIT");
  } else if (const std::string_view stub = jit::stubNameAt(instruction); !stub.empty()) {
    say("the stub {}\n", stub);
  } else {
    void* address = const_cast<std::byte*>(instruction);
    sayAddresses({&address, 1});
  }
}

// Reads through the kernel, since the address may be the very one that faulted.
std::vector<std::byte> readOwnMemory(const std::byte* start, size_t size) {
  std::vector<std::byte> bytes(size);
  const int memory = open("/proc/self/mem", O_RDONLY | O_CLOEXEC);
  bytes.resize(
      std::max<ssize_t>(pread(memory, bytes.data(), size, reinterpret_cast<off_t>(start)), 0));
  close(memory);
  return bytes;
}

// Where an earlier instruction starts is not known, so those are shown as bytes.
void printCode(const std::byte* instruction) {
  const std::vector<std::byte> before = readOwnMemory(instruction - kCodeBytes, kCodeBytes);
  const std::vector<std::byte> after = readOwnMemory(instruction, kCodeBytes);
  say("Code around {}:\n\t{:02x}\n=>\t{:02x}\n", fmt::ptr(instruction), fmt::join(before, " "),
      fmt::join(after, " "));
  try {
    const auto unnamed = [](uint64_t) { return std::string(); };
    const auto address = reinterpret_cast<uint64_t>(instruction);
    for (const auto& decoded : jit::decode(after, address, jit::Syntax::kIntel, unnamed)) {
      // An instruction in the second half of the bytes may be cut short.
      if (decoded.offset <= kCodeBytes / 2) say("\t+{:<3} {}\n", decoded.offset, decoded.text);
    }
  } catch (const std::runtime_error& error) {
    say("\t{}\n", error.what());
  }
}

void printJavaFrames(const Thread& thread, const void* context) {
  say("Java frames:\n");
  // The exact walk has lines and inlined methods, but cannot start within compiled code.
  if (jit::isInCodeCache(jit::machineStateOf(context).instruction)) {
    std::array<SampledFrame, kMostFrames> frames{};
    for (const SampledFrame& frame :
         std::span(frames).first(walkInterruptedStack(thread, context, frames))) {
      say("\tat {}{}\n", frame.method->qualifiedName(),
          frame.code == nullptr ? "" : fmt::format(" (compiled, +{})", frame.offset));
    }
    return;
  }
  int count = 0;
  forEachFrame(thread, [&](const Frame& frame) {
    say("{}\n", frameLine(frame));
    return ++count < kMostFrames;
  });
}

[[noreturn]] void endProcess(int /*signal*/ = 0) {
  static constinit std::atomic_flag isEnding;
  const CrashActions& actions = configuration().options.onCrash;
  if (!isEnding.test_and_set()) {
    alarm(0);  // a command may take as long as it needs
    runShellCommands(actions.commands);
    if (const auto hook = configuration().abortHook) hook();
  }
  if (!actions.dumpsCore) std::_Exit(1);
  std::signal(SIGABRT, SIG_DFL);
  std::abort();
}

// Only the first thread that crashes reports.
void awaitEndUnlessFirst() {
  pid_t first = 0;
  if (reportingThread.compare_exchange_strong(first, gettid())) return;
  if (first == gettid()) endProcess();
  while (true) pause();
}

// The report may fault in its turn, or wait for a lock that the thread held when it crashed.
void guardReport(unsigned seconds) {
  std::signal(SIGALRM, endProcess);
  sigset_t endings;
  sigemptyset(&endings);
  for (const int number : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGALRM}) {
    sigaddset(&endings, number);
  }
  pthread_sigmask(SIG_UNBLOCK, &endings, nullptr);
  alarm(seconds);
}

// What is likeliest to fail comes last.
void printReport(const siginfo_t& fault, const void* context, const Thread* thread) {
  if (const char* reason = crashReason) say("breve: aborting due to {}\n", reason);
  say("breve: crashed with SIG{}", sigabbrev_np(fault.si_signo));
  if (fault.si_code > 0) say(" at address {}", fault.si_addr);  // from the kernel
  say("\n");
  const std::byte* instruction = jit::machineStateOf(context).instruction;
  printPlace(instruction);
  printCode(instruction);
  // The unwinder reads the faulting instruction, and would fault too if that is unmapped.
  if (!readOwnMemory(instruction, 1).empty()) printNativeFrames();
  if (thread != nullptr) printJavaFrames(*thread, context);
}

}  // namespace

// Little here is async-signal-safe, but the process is lost in any case.
void reportCrash(const siginfo_t& fault, const void* context, const Thread* thread) {
  awaitEndUnlessFirst();
  const CrashActions& actions = configuration().options.onCrash;
  guardReport(actions.reportSeconds);
  if (actions.reports) {
    chooseOutputs(actions);
    printReport(fault, context, thread);
  }
  endProcess();
}

void abortWithoutReport() { endProcess(); }

void crashBecauseOf(const std::string& reason) {
  crashReason = reason.c_str();
  std::abort();
}

std::string frameLine(const Frame& frame) {
  const Method& method = *frame.method;
  if (method.flags.isNative()) return fmt::format("\tat {} (native)", method.qualifiedName());
  return fmt::format("\tat {} (line {}, bci {}{})", method.qualifiedName(),
                     lineNumberAt(method, frame.bci), frame.bci,
                     frame.tier == Tier::kInterpreter ? "" : ", compiled");
}

}  // namespace breve::runtime
