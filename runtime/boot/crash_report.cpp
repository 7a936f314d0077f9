#include "runtime/boot/crash_report.h"

#include <execinfo.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>

#include "jit/code/code_cache.h"
#include "jit/code/compiled_method.h"
#include "jit/code/stubs.h"
#include "jit/jit.h"
#include "jit/listing/decoder.h"
#include "runtime/boot/configuration.h"
#include "runtime/report/stack_walk.h"
#include "vm/classes/member.h"
#include "vm/threads/thread.h"

namespace breve::runtime {
namespace {

constexpr int kMostFrames = 64;
constexpr size_t kCodeBytes = 32;
constexpr unsigned kMostSeconds = 20;

void printNativeFrames() {
  std::array<void*, kMostFrames> addresses{};
  fmt::print(stderr, "Native frames:\n");
  backtrace_symbols_fd(addresses.data(), backtrace(addresses.data(), kMostFrames), STDERR_FILENO);
}

void printPlace(const std::byte* instruction) {
  fmt::print(stderr, "In ");
  if (const jit::CompiledMethod* code = jit::compiledMethodAt(instruction)) {
    fmt::print(stderr, "{} +{}, compiled by the {}\n", code->method->qualifiedName(),
               instruction - code->code.data(),
               code->tier() == Tier::kOptimizer ? "optimizer" : "template JIT");
  } else if (const std::string_view stub = jit::stubNameAt(instruction); !stub.empty()) {
    fmt::print(stderr, "the stub {}\n", stub);
  } else {
    void* address = const_cast<std::byte*>(instruction);
    backtrace_symbols_fd(&address, 1, STDERR_FILENO);
  }
}

// Through the kernel, since the address may be the very thing that is wrong.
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
  fmt::print(stderr, "Code around {}:\n\t{:02x}\n=>\t{:02x}\n", fmt::ptr(instruction),
             fmt::join(before, " "), fmt::join(after, " "));
  try {
    const auto unnamed = [](uint64_t) { return std::string(); };
    const auto address = reinterpret_cast<uint64_t>(instruction);
    for (const auto& decoded : jit::decode(after, address, jit::Syntax::kIntel, unnamed)) {
      // A later one may be cut short.
      if (decoded.offset <= kCodeBytes / 2)
        fmt::print(stderr, "\t+{:<3} {}\n", decoded.offset, decoded.text);
    }
  } catch (const std::runtime_error& error) {
    fmt::print(stderr, "\t{}\n", error.what());
  }
}

void printJavaFrames(const Thread& thread, const void* context) {
  fmt::print(stderr, "Java frames:\n");
  // The exact walk has lines and inlined methods, but cannot start within compiled code.
  if (jit::isInCodeCache(jit::machineStateOf(context).instruction)) {
    std::array<SampledFrame, kMostFrames> frames{};
    for (const SampledFrame& frame :
         std::span(frames).first(walkInterruptedStack(thread, context, frames))) {
      fmt::print(stderr, "\tat {}{}\n", frame.method->qualifiedName(),
                 frame.code == nullptr ? "" : fmt::format(" (compiled, +{})", frame.offset));
    }
    return;
  }
  int count = 0;
  forEachFrame(thread, [&](const Frame& frame) {
    fmt::print(stderr, "{}\n", frameLine(frame));
    return ++count < kMostFrames;
  });
}

[[noreturn]] void endProcess(int /*signal*/ = 0) {
  if (const auto hook = configuration().abortHook) hook();
  std::abort();
}

// The report may fault in its turn, or wait for a lock that the thread held when it crashed.
void guardReport() {
  std::signal(SIGABRT, SIG_DFL);
  sigset_t endings;
  sigemptyset(&endings);
  for (const int number : {SIGSEGV, SIGBUS, SIGALRM}) {
    std::signal(number, endProcess);
    sigaddset(&endings, number);
  }
  pthread_sigmask(SIG_UNBLOCK, &endings, nullptr);
  alarm(kMostSeconds);
}

}  // namespace

// Not safe in a signal handler, but the process is lost. What is likeliest to fail comes last.
void reportCrash(const siginfo_t& fault, const void* context, const Thread* thread) {
  guardReport();
  fmt::print(stderr, "breve: crashed with SIG{}", sigabbrev_np(fault.si_signo));
  if (fault.si_code > 0) fmt::print(stderr, " at address {}", fault.si_addr);  // from the kernel
  fmt::print(stderr, "\n");
  const std::byte* instruction = jit::machineStateOf(context).instruction;
  printPlace(instruction);
  printCode(instruction);
  // The unwinder reads the instruction.
  if (!readOwnMemory(instruction, 1).empty()) printNativeFrames();
  if (thread != nullptr) printJavaFrames(*thread, context);
  endProcess();
}

std::string frameLine(const Frame& frame) {
  const Method& method = *frame.method;
  if (method.flags.isNative()) return fmt::format("\tat {} (native)", method.qualifiedName());
  return fmt::format("\tat {} (line {}, bci {}{})", method.qualifiedName(),
                     lineNumberAt(method, frame.bci), frame.bci,
                     frame.tier == Tier::kInterpreter ? "" : ", compiled");
}

}  // namespace breve::runtime
