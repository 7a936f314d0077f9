#include "runtime/report/recording.h"

#include <fmt/core.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <thread>

#include "jit/engine/compilation.h"
#include "jit/engine/compiled_frames.h"
#include "jit/engine/tier_up.h"
#include "jit/listing/pattern.h"
#include "runtime/report/format/json.h"
#include "runtime/report/recorder.h"
#include "runtime/report/subjects.h"
#include "vm/base/fatal.h"
#include "vm/execution/engine.h"
#include "vm/heap/heap.h"
#include "vm/library/exceptions.h"
#include "vm/threads/safepoint.h"
#include "vm/threads/thread.h"

namespace breve::runtime {
namespace {

struct Recording {
  const ReportRequest& request;
  FILE* file;
  Recorder recorder{request};
};

constinit std::atomic<Recording*> current = nullptr;

void takeSamplesForEver(Recorder& recorder) {
  sigset_t others;
  sigfillset(&others);
  sigdelset(&others, SIGPROF);  // or this thread's time would be laid on another
  pthread_sigmask(SIG_BLOCK, &others, nullptr);
  do {
    std::this_thread::sleep_for(kSampleTakingPeriod);
  } while (recorder.catchUp());
}

void force(Thread& thread, Method& method, Tier tier) {
  if (engine == nullptr || !jit::compile(method, CompileReason::kRequested)) return;
  if (tier == Tier::kOptimizer && settings.topTier == tier &&
      jit::optimizedCode(method) == nullptr) {
    jit::optimizeNow(thread, method);
  }
}

// A method that never ran has no body from which to show its bytecode.
void prepareMethods(Thread& thread, const ReportRequest& request) {
  const std::vector<Method*> methods = methodsMatching(request.methods);
  // Optimizing is a safepoint, so their classes are kept, for the little time that the VM has left.
  for (const Method* method : methods) newGlobalRoot(method->holder->mirror);
  for (Method* method : methods) {
    if (method->kind != MethodKind::kBytecode) continue;
    bodyOf(*method);
    if (request.forcedTier) force(thread, *method, *request.forcedTier);
  }
}

void save(const Recording& recording, report::Run run) {
  const std::string text = report::toJson({.run = std::move(run)}) + '\n';
  const bool isWritten = std::fwrite(text.data(), 1, text.size(), recording.file) == text.size();
  if (std::fclose(recording.file) != 0 || !isWritten) {
    fmt::print(stderr, "breve: cannot write the report {}: {}\n", recording.request.file,
               std::strerror(errno));
  }
}

}  // namespace

void startRecording(const ReportRequest& request) {
  FILE* file = std::fopen(request.file.c_str(), "we");
  if (file == nullptr) {
    refuseToStart(
        fmt::format("cannot write the report {}: {}", request.file, std::strerror(errno)));
  }
  current = new Recording{request, file};
  Recorder& recorder = current.load()->recorder;
  subscribe([&recorder](const Event& event) { recorder.note(event); });
  if (request.detail == ReportDetail::kCode) {
    jit::observeCode({.wants =
                          [&recorder](const Method& method) {
                            // Any method that is being optimized may inline one that is wanted.
                            return recorder.wantsDetailsOf(method) ||
                                   jit::currentCode(method) != nullptr;
                          },
                      .receive = [](const jit::CompiledMethod&) {}});
  }
  if (request.detail == ReportDetail::kTotals) return;
  startSampling();
  std::thread(takeSamplesForEver, std::ref(recorder)).detach();
}

void finishRecording(Thread& thread) {
  Recording* recording = current.exchange(nullptr);
  if (recording == nullptr) return;
  const ReportRequest& request = recording->request;
  recording->recorder.stopClock();
  thread.pendingException = nullptr;
  std::string classFailure;
  guarded(thread, [&] {
    if (!request.classes.empty()) classFailure = prepareClasses(thread, request.classes);
    if (request.methods.empty()) return;
    prepareClasses(thread, jit::classInPattern(request.methods));
    prepareMethods(thread, request);
  });
  const StoppedWorld stopped(thread);
  report::Run run = recording->recorder.finish();
  run.classFailure = classFailure;
  save(*recording, std::move(run));
}

}  // namespace breve::runtime
